package io.replan.drill.internal.tuning;

import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rewrite;
import io.replan.Statistic;
import io.replan.Statistics;
import io.replan.drill.internal.Rewriter;
import io.replan.drill.internal.State;
import io.replan.drill.internal.physical.Logical;
import io.replan.internal.optimize.Optimizer;
import java.util.List;
import java.util.Optional;

/**
 * A plan that the optimizer chose.
 *
 * @param bytes the estimated memory of its hash tables
 */
public record Optimized(State state, List<Statistic> statistics, double bytes) {
  /** The best plans, each made by replaying its rewrites, so that its recipe reproduces it. */
  public static List<Optimized> best(State start, Statistics given, int count) {
    if (count < 1) {
      throw new ReplanException("Ask for at least one plan, not " + count + ".");
    }
    return start.deep(
        () -> {
          Logical logical = start.logical();
          Optimizer optimizer =
              new Optimizer(logical.root(), new DrillCatalog(start, logical), given);
          List<Optimizer.Proposal> proposals = optimizer.best(count);
          return proposals.stream()
              .map(
                  proposal ->
                      new Optimized(
                          replay(start, proposal.rewrites()),
                          optimizer.statistics(),
                          proposal.bytes()))
              .toList();
        });
  }

  /** A step that is refused is left out, and the plan keeps what it had there. */
  private static State replay(State start, List<Rewrite> rewrites) {
    State state = start;
    for (Rewrite rewrite : rewrites) {
      state = attempt(state, rewrite).orElse(state);
    }
    return state;
  }

  static Optional<State> attempt(State state, Rewrite rewrite) {
    try {
      return Optional.of(Rewriter.apply(state, List.of(rewrite), false));
    } catch (RefusedException e) {
      return Optional.empty();
    }
  }
}
