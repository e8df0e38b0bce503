package io.replan;

import io.replan.internal.Workbench;

/** A query engine whose plans a {@code Tuner} can try out. */
public interface Engine {
  /** Prepares to tune one statement; refuses one that is not read-only. For the tuner's use. */
  Workbench workbench(String sql);
}
