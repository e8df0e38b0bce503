package io.replan.pdw;

import java.util.List;

/**
 * What a change of distribution is expected to do to a plan's movements, if the server keeps its
 * join order. Only a new EXPLAIN can tell.
 *
 * @param uncertain movements that depend on a distribution which is not known
 * @param added the joins and aggregates that would need a new movement, in words
 */
public record Prediction(
    List<Movement> removed, List<Movement> kept, List<Movement> uncertain, List<String> added) {

  public Prediction {
    removed = List.copyOf(removed);
    kept = List.copyOf(kept);
    uncertain = List.copyOf(uncertain);
    added = List.copyOf(added);
  }

  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder("A prediction, for the same join order; no server has confirmed it.");
    removed.forEach(move -> text.append("\n  goes: ").append(move.title()));
    kept.forEach(move -> text.append("\n  stays: ").append(move.title()));
    uncertain.forEach(move -> text.append("\n  not known: ").append(move.title()));
    added.forEach(need -> text.append("\n  comes: a movement for ").append(need));
    return text.toString();
  }
}
