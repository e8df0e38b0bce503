package io.replan.pdw;

import io.replan.internal.PlanText;
import java.time.Duration;
import java.util.List;
import java.util.Locale;

/**
 * One run, as the server's DMVs recorded it.
 *
 * @param rows how many rows the result had
 * @param time from the first statement to the last row, with staging and fetching keys
 * @param steps the steps of the statement itself
 * @param findings the estimates that are more than 25% off
 */
public record Actuals(
    String requestId, long rows, Duration time, List<Step> steps, List<Finding> findings) {

  /** One step, by the DMV's index and name for it. A row count that is not known is -1. */
  public record Step(int index, String operation, double estimatedRows, long rows, Duration time) {
    @Override
    public String toString() {
      return String.format(
          Locale.ROOT,
          "%3d  %-28s %14s %14s %,10d ms",
          index,
          operation,
          estimatedRows < 0 ? "" : "~" + PlanText.count(estimatedRows),
          rows < 0 ? "" : PlanText.count(rows),
          time.toMillis());
    }
  }

  public Actuals {
    steps = List.copyOf(steps);
    findings = List.copyOf(findings);
  }

  @Override
  public String toString() {
    StringBuilder text =
        new StringBuilder("%s: %d rows in %d ms".formatted(requestId, rows, time.toMillis()));
    text.append("\n%33s %14s %14s".formatted("", "estimated", "actual"));
    steps.forEach(step -> text.append('\n').append(step));
    findings.forEach(finding -> text.append('\n').append(finding));
    return text.toString();
  }
}
