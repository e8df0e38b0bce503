package io.replan.tune;

import com.google.common.math.Quantiles;
import io.replan.Recipe;
import io.replan.internal.Units;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** The original or a candidate, with its runs so far. Times are in seconds. */
final class Entrant {
  /** A run that finished or was cut off. The time and the cost of the latter are lower bounds. */
  record Run(Trial trial, double cost) {
    boolean finished() {
      return trial.status() == Trial.Status.FINISHED;
    }

    double time() {
      return Units.seconds(trial.time());
    }
  }

  private final Recipe recipe;
  private final List<Run> runs = new ArrayList<>();
  private boolean disqualified;

  Entrant(Recipe recipe) {
    this.recipe = recipe;
  }

  Recipe recipe() {
    return recipe;
  }

  List<Run> runs() {
    return runs;
  }

  void disqualify() {
    disqualified = true;
  }

  /** Whether any run failed or gave other rows. */
  boolean disqualified() {
    return disqualified;
  }

  boolean hasFinished() {
    return runs.stream().anyMatch(Run::finished);
  }

  boolean hasFinishedWarm() {
    return runs.stream().skip(1).anyMatch(Run::finished);
  }

  /** The shortest time, or infinity if it never finished. */
  double time() {
    return runs.stream()
        .filter(Run::finished)
        .mapToDouble(Run::time)
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }

  /** The lowest cost, or infinity if it never finished. */
  double cost() {
    return runs.stream()
        .filter(Run::finished)
        .mapToDouble(Run::cost)
        .min()
        .orElse(Double.POSITIVE_INFINITY);
  }

  /** The longest that any run was allowed to take without finishing. */
  double longestCutOff() {
    return runs.stream().filter(run -> !run.finished()).mapToDouble(Run::time).max().orElse(0);
  }

  /** The median of the finished runs. The first run counts only if no other finished. */
  Optional<Double> typicalTime() {
    double[] times =
        runs.stream()
            .skip(hasFinishedWarm() ? 1 : 0)
            .filter(Run::finished)
            .mapToDouble(Run::time)
            .toArray();
    return times.length == 0 ? Optional.empty() : Optional.of(Quantiles.median().compute(times));
  }
}
