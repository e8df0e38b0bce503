package io.replan;

import io.replan.internal.PlanText;
import java.util.Locale;

/**
 * A number that the optimizer went by.
 *
 * @param what such as {@code rows of orders} or {@code distinct orders.o_custkey}
 */
public record Statistic(String what, double value, Source source) {
  /** Where a number came from. */
  public enum Source {
    USER,
    ANALYSIS,
    METADATA,
    PROBE,
    GUESS
  }

  @Override
  public String toString() {
    return what
        + ": "
        + PlanText.count(value)
        + " ("
        + source.name().toLowerCase(Locale.ROOT)
        + ")";
  }
}
