package io.replan.internal.optimize;

import org.apache.calcite.util.ImmutableBitSet;

/** A group of joins as the search sees it: numbered inputs, and what any set of them amounts to. */
public interface JoinProblem {
  /** How two sets may be joined, with the first probing and the second building. */
  enum Way {
    /** Not at all, or not this way round. */
    NONE,
    HASH,
    /** A hash join that preserves its build side, which therefore cannot be broadcast. */
    PRESERVING,
    /** A semi join turned round, which probes with the distinct keys of the first set. */
    DISTINCT_PROBE,
    LOOP
  }

  int size();

  /** The inputs that one may be joined with directly. */
  ImmutableBitSet neighbours(int input);

  boolean isParallel(int input);

  /** The rows that joining a set gives, which is the same in any order. */
  double rows(ImmutableBitSet set);

  /** The columns that a set carries upwards. */
  double width(ImmutableBitSet set);

  /**
   * Whether any two neighbouring sets can be hash joined either way round, so that none need be
   * asked about.
   */
  boolean isPlain();

  Way way(ImmutableBitSet probe, ImmutableBitSet build);
}
