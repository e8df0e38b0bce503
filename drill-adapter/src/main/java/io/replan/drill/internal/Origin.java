package io.replan.drill.internal;

import io.replan.RefusedException;
import io.replan.drill.internal.json.Loaded;
import org.jspecify.annotations.Nullable;

/**
 * Where a plan came from. It stays the same through every rewrite.
 *
 * @param session the client that explained or loaded it, with the options that it was planned under
 * @param statement its query, if it came from an EXPLAIN
 * @param soundAt a slice target at which the plan as read has passed the checker, or -1
 */
public record Origin(
    Loaded loaded, @Nullable Session session, @Nullable Statement statement, long soundAt) {
  public Origin(Loaded loaded, @Nullable Session session, @Nullable Statement statement) {
    this(loaded, session, statement, -1);
  }

  Origin soundAt(long sliceTarget) {
    return new Origin(loaded, session, statement, sliceTarget);
  }

  /** The session, for work that cannot be done without one. */
  public Session server(String work) {
    if (session == null) {
      throw new RefusedException(
          work + " needs a server. Load the plan with drill.load(...), or give --drill.");
    }
    return session;
  }
}
