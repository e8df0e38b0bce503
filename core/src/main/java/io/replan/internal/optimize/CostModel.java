package io.replan.internal.optimize;

/**
 * Nanoseconds of one thread for each row, or for each value in it. Most are least-squares fits to
 * the operator times in Drill's profiles; the benchmark's {@code fit} step prints them.
 *
 * @param threads how many threads a parallel part runs on
 */
public record CostModel(int threads) {
  /** A text counts as this many values. */
  static final double TEXT_WIDTH = 3;

  private static final double SCAN_VALUE = 20;
  private static final double FILTER_ROW = 5;
  private static final double COPY_VALUE = 7;
  private static final double PROBE_ROW = 21;
  private static final double PROBE_MISS = 166;
  private static final double BUILD_ROW = 97;
  private static final double JOINED_VALUE = 21;
  private static final double GROUPED_VALUE = 41;
  private static final double GROUP = 48;
  private static final double SORTED_ROW = 60;

  // Set by hand: a profile does not separate their work from their waiting.
  private static final double LOOP_PAIR = 10;
  private static final double HASHED_ROW = 50;
  private static final double SENT_VALUE = 20;
  private static final double FRAGMENT = 4e6;

  /** The rows from which a hash table no longer fits the processor's caches. */
  public static final double CACHED_ROWS = 500_000;

  /** Rows of some width, on one thread or on all. */
  public record Flow(double rows, double width, boolean parallel) {}

  private double spread(double work, boolean parallel) {
    return parallel ? work / threads : work;
  }

  double scan(Flow out) {
    return spread(out.rows * out.width * SCAN_VALUE, out.parallel);
  }

  double filter(Flow in, double kept) {
    return spread(in.rows * FILTER_ROW + kept * in.width * COPY_VALUE, in.parallel);
  }

  double sort(Flow in) {
    return spread(
        in.rows * (SORTED_ROW * Math.log(in.rows + 2) + in.width * COPY_VALUE), in.parallel);
  }

  private static double shuffle(Flow in) {
    return in.rows * (HASHED_ROW + in.width * SENT_VALUE);
  }

  private static double grouping(double rows, double width, double groups) {
    return rows * (width * GROUPED_VALUE + miss(groups)) + groups * GROUP;
  }

  private static double miss(double entries) {
    return PROBE_MISS * entries / (entries + CACHED_ROWS);
  }

  /** An aggregate in one phase or in two. */
  double aggregate(Flow in, double groups, boolean twoPhases) {
    if (!in.parallel) {
      return grouping(in.rows, in.width, groups);
    }
    double moved = twoPhases ? Math.min(in.rows, groups * threads) : in.rows;
    return FRAGMENT
        + spread(
            (twoPhases ? grouping(in.rows, in.width, moved) : 0)
                + shuffle(new Flow(moved, in.width, true))
                + grouping(moved, in.width, groups),
            true);
  }

  private static double probing(Flow probe, Flow build, double rows, double width) {
    return probe.rows * (PROBE_ROW + miss(build.rows)) + rows * width * JOINED_VALUE;
  }

  private static double building(Flow build) {
    return build.rows * (BUILD_ROW + build.width * COPY_VALUE);
  }

  /** A hash join in which each thread builds on all the rows of the build side. */
  public double broadcast(Flow probe, Flow build, double rows, double width) {
    double sending =
        probe.parallel || build.parallel ? FRAGMENT + build.rows * build.width * SENT_VALUE : 0;
    return spread(probing(probe, build, rows, width), probe.parallel) + building(build) + sending;
  }

  /** A hash join with both sides spread by their keys. */
  public double repartition(Flow probe, Flow build, double rows, double width) {
    return 2 * FRAGMENT
        + spread(shuffle(probe), probe.parallel)
        + spread(shuffle(build), build.parallel)
        + spread(probing(probe, build, rows, width) + building(build), true);
  }

  public double loop(Flow probe, Flow build, double rows, double width) {
    return spread(probe.rows * build.rows * LOOP_PAIR + rows * width * JOINED_VALUE, probe.parallel)
        + build.rows * build.width * SENT_VALUE;
  }
}
