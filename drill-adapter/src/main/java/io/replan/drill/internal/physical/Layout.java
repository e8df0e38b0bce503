package io.replan.drill.internal.physical;

import io.replan.model.Op;

/**
 * How a whole plan is spread out.
 *
 * @param sliceTarget Drill's {@code planner.slice_target}: a fragment gets a thread for each so
 *     many rows
 * @param mux whether a node gathers its rows before it hashes them to others
 * @param oneThread whether nothing can run in parallel, so that exchanges gain nothing
 */
public record Layout(long sliceTarget, boolean mux, boolean oneThread) {
  public static final String SLICE_TARGET = "planner.slice_target";
  public static final String WIDTH = "planner.width.max_per_node";
  public static final long DEFAULT_SLICE_TARGET = 100_000;

  public static boolean hasMux(Op root) {
    return root.find(Op.Exchange.class).stream().anyMatch(e -> e.kind() == Op.Exchange.Kind.MUX);
  }

  /** Whether a scan is worth several threads, or cannot do with one. */
  public boolean isParallel(Op.Scan scan) {
    return scan.splits() < 0
        || (scan.splits() != 1 && scan.meta().rows() > sliceTarget && !oneThread);
  }
}
