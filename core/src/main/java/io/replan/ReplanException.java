package io.replan;

import org.jspecify.annotations.Nullable;

/** Any failure that Replan reports. The message names the cause and holds no secret. */
public class ReplanException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  public ReplanException(String message) {
    super(message);
  }

  public ReplanException(String message, @Nullable Throwable cause) {
    super(message, cause);
  }
}
