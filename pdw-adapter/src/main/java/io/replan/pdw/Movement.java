package io.replan.pdw;

import io.replan.internal.PlanText;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * A step that moves data, and why it does.
 *
 * @param tables the base tables behind its rows, through any earlier steps
 * @param key the table columns behind the shuffle columns, such as {@code orders.o_custkey}
 * @param costShare its part of all movements' cost, from 0 to 1
 * @param consumer the step that reads its rows
 * @param neededBy the join or GROUP BY there that needs them, in words
 * @param atOdds the tables whose known distribution does not suit that
 * @param unknown the tables whose distribution bears on it and is not known
 * @param reasons how each table's rows lie, in words
 */
public record Movement(
    PdwStep step,
    Kind kind,
    List<String> tables,
    List<String> key,
    double costShare,
    Optional<PdwStep> consumer,
    String neededBy,
    List<String> atOdds,
    List<String> unknown,
    List<String> reasons) {

  /** {@code PARTITION} gathers rows on the control node; {@code TRIM} thins out a replica. */
  public enum Kind {
    SHUFFLE,
    BROADCAST,
    PARTITION,
    TRIM,
    EXTERNAL,
    OTHER
  }

  public Movement {
    tables = List.copyOf(tables);
    key = List.copyOf(key);
    atOdds = List.copyOf(atOdds);
    unknown = List.copyOf(unknown);
    reasons = List.copyOf(reasons);
  }

  /** What moves, in one line. */
  public String title() {
    return "step %d, %s move of %s%s"
        .formatted(
            step.number(),
            kind == Kind.OTHER ? step.type() : kind.name().toLowerCase(Locale.ROOT),
            tables.isEmpty() ? "tables that are not known" : PlanText.list(tables),
            key.isEmpty() ? "" : " on " + PlanText.list(key));
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(title());
    if (step.bytes() >= 0) {
      text.append(
          "\n  ~%s rows, ~%s bytes, %d%% of the cost"
              .formatted(
                  PlanText.count(step.rows()),
                  PlanText.count(step.bytes()),
                  Math.round(100 * costShare)));
    }
    text.append("\n  needed by ").append(neededBy);
    reasons.forEach(reason -> text.append("\n  ").append(reason));
    return text.toString();
  }
}
