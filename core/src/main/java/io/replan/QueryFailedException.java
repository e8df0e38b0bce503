package io.replan;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The engine took a query and did not give its whole result. The message holds the cause. */
public final class QueryFailedException extends ReplanException {
  private static final long serialVersionUID = 1L;

  private final @Nullable String queryId;
  private final boolean outOfMemory;
  private final boolean rowsArrived;

  public QueryFailedException(
      String message, @Nullable String queryId, boolean outOfMemory, boolean rowsArrived) {
    super(message);
    this.queryId = queryId;
    this.outOfMemory = outOfMemory;
    this.rowsArrived = rowsArrived;
  }

  /** The engine's id for the query, if it had given one. */
  public Optional<String> queryId() {
    return Optional.ofNullable(queryId);
  }

  /** Whether the engine gave lack of memory as the cause. */
  public boolean outOfMemory() {
    return outOfMemory;
  }

  /** Whether any row had reached the client before the failure. */
  public boolean rowsArrived() {
    return rowsArrived;
  }
}
