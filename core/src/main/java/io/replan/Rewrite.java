package io.replan;

/**
 * A goal for a plan. Applying one gives a plan that meets it, or a {@link RefusedException} that
 * says why not. {@link Rewrites} makes them all; do not implement it.
 */
public interface Rewrite {
  /** Whether this is meant to change the query's outcome, as the repairs of casts are. */
  boolean changesOutcome();
}
