package io.replan.pdw.internal.steps;

import io.replan.pdw.Movement;
import io.replan.pdw.PdwStep;
import io.replan.pdw.Prediction;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Query;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Tree;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Predicts a plan's movements under other distributions, by leaving each one out in turn. */
public final class Predictor {
  private Predictor() {}

  public static Prediction predict(
      StepGraph graph, List<Movement> movements, Catalog now, Catalog proposed) {
    Set<Block> partial = new HashSet<>();
    for (Movement movement : movements) {
      if (Need.of(graph, movement.step())
          .filter(need -> need.kind() == Need.Kind.AGGREGATE)
          .isPresent()) {
        graph
            .tree(movement.step())
            .map(Tree::top)
            .flatMap(Predictor::lastAggregate)
            .ifPresent(partial::add);
      }
    }
    List<Movement> removed = new ArrayList<>();
    List<Movement> kept = new ArrayList<>();
    List<Movement> uncertain = new ArrayList<>();
    Set<Integer> omitted = new HashSet<>();
    Placement current = new Placement(graph, proposed, Set.of(), partial);
    for (Movement movement : movements) {
      PdwStep step = movement.step();
      omitted.add(step.number());
      Placement trial = new Placement(graph, proposed, Set.copyOf(omitted), partial);
      Optional<Need> need = Need.of(graph, step).filter(n -> n.kind() != Need.Kind.OTHER);
      boolean needed =
          movement.kind() == Movement.Kind.EXTERNAL
              || !current.conflicts.keySet().containsAll(trial.conflicts.keySet())
              || need.map(n -> trial.conflicts.containsKey(n.place()))
                  .orElse(trial.before(step) == Placement.Kind.SPREAD && !trial.isInPlace(step));
      boolean doubtful =
          trial.before(step) == Placement.Kind.UNKNOWN
              || !current.doubts.containsAll(trial.doubts)
              || (!trial.isInPlace(step)
                  && trial.before(step) != Placement.Kind.EVERYWHERE
                  && need.filter(n -> trial.doubts.contains(n.place())).isPresent());
      if (needed || doubtful) {
        (needed ? kept : uncertain).add(movement);
        omitted.remove(step.number());
      } else {
        removed.add(movement);
        current = trial;
      }
    }
    Placement actual = new Placement(graph, now, Set.of(), partial);
    List<String> added =
        current.conflicts.entrySet().stream()
            .filter(conflict -> !actual.conflicts.containsKey(conflict.getKey()))
            .map(Map.Entry::getValue)
            .toList();
    return new Prediction(removed, kept, uncertain, added);
  }

  /** The aggregate whose rows a query passes on with no join in between. */
  private static Optional<Block> lastAggregate(Query query) {
    if (!(query instanceof Block block)) {
      return Optional.empty();
    } else if (block.isAggregate() || block.isDistinct()) {
      return Optional.of(block);
    }
    return block.from() instanceof Relation only
        ? Optional.ofNullable(only.query()).flatMap(Predictor::lastAggregate)
        : Optional.empty();
  }
}
