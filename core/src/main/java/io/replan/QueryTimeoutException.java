package io.replan;

import java.time.Duration;

/** A query did not finish in the time allowed, and was cancelled. */
public final class QueryTimeoutException extends ReplanException {
  private static final long serialVersionUID = 1L;

  private final Duration timeout;

  public QueryTimeoutException(String message, Duration timeout) {
    super(message);
    this.timeout = timeout;
  }

  public Duration timeout() {
    return timeout;
  }
}
