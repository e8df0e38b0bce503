package io.replan;

import io.replan.internal.PlanText;
import io.replan.internal.Units;
import io.replan.model.Op;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;

/**
 * What happened when a plan ran. It prints as a tree with the measurements beside the estimates.
 *
 * @param elapsed the time of the whole run
 * @param actuals the measurements by operator id; an operator may have none
 * @param findings what looks wrong, the most important first
 */
public record Analysis(
    Plan plan, Duration elapsed, Map<String, Actual> actuals, List<Finding> findings) {

  public Analysis {
    actuals = Collections.unmodifiableMap(new TreeMap<>(actuals));
    findings = List.copyOf(findings);
  }

  /**
   * The measurements of one operator.
   *
   * @param rows the rows that it gave, over all workers
   * @param time the time spent in the operator itself
   * @param spills how often it wrote to disk for lack of memory
   * @param skew the busiest worker's rows over the mean: 1 if all had the same
   */
  public record Actual(
      long rows, Duration time, long peakMemoryBytes, long spills, double skew, int workers) {
    @Override
    public String toString() {
      StringJoiner text = new StringJoiner(", ");
      text.add(PlanText.count(rows) + " rows").add(Units.time(time));
      if (peakMemoryBytes > 0) {
        text.add(Units.bytes(peakMemoryBytes));
      }
      if (spills > 0) {
        text.add(spills + (spills == 1 ? " spill" : " spills"));
      }
      if (workers > 1) {
        text.add(String.format(Locale.ROOT, "%d workers, skew %.1f", workers, skew));
      }
      return text.toString();
    }
  }

  /** A problem at one operator, and the rewrite that addresses it if there is one. */
  public record Finding(String operatorId, String text, Optional<Rewrite> fix) {
    @Override
    public String toString() {
      return (operatorId + "  " + text).strip() + fix.map(f -> "  Try " + f + ".").orElse("");
    }
  }

  /** The measurements of an operator of the plan. */
  public Optional<Actual> actual(Op op) {
    return Optional.ofNullable(actuals.get(op.id()));
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n");
    text.add(PlanText.tree(plan.root(), this::remark));
    text.add(
        "Ran in " + Units.time(elapsed) + (findings.isEmpty() ? ". No findings." : ". Findings:"));
    findings.forEach(finding -> text.add("  " + finding));
    return text.toString();
  }

  private String remark(Op op) {
    StringJoiner text = new StringJoiner("; ");
    if (op.meta().rows() >= 0) {
      text.add("~" + PlanText.count(op.meta().rows()) + " rows");
    }
    actual(op).ifPresent(actual -> text.add("actual " + actual));
    return text.toString();
  }
}
