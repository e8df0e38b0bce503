package io.replan.internal.optimize;

import io.replan.Rewrite;
import java.util.List;

/**
 * The cheapest way found to run a subtree.
 *
 * @param cost nanoseconds of elapsed time, the inputs' included
 * @param held the values that its hash tables hold
 * @param steps the rewrites that bring it about
 */
record Planned(double rows, boolean parallel, double cost, double held, List<Rewrite> steps) {
  /** An operator above this one. */
  Planned then(double outRows, double moreCost) {
    return new Planned(outRows, parallel, cost + moreCost, held, steps);
  }

  /** Several inputs side by side. */
  static Planned all(List<Planned> parts, double rows, boolean parallel) {
    return new Planned(
        rows,
        parallel,
        parts.stream().mapToDouble(Planned::cost).sum(),
        parts.stream().mapToDouble(Planned::held).sum(),
        parts.stream().flatMap(part -> part.steps().stream()).toList());
  }
}
