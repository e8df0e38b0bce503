package io.replan.local;

/** A local Drill could not be fetched, started or cleaned up. The message names the cause. */
public final class LocalDrillException extends RuntimeException {
  private static final long serialVersionUID = 1L;

  LocalDrillException(String message) {
    super(message);
  }

  LocalDrillException(String message, Throwable cause) {
    super(message, cause);
  }
}
