package io.replan;

/** An edit or a plan that Replan will not carry out, with the reason and the valid choices. */
public final class RefusedException extends ReplanException {
  private static final long serialVersionUID = 1L;

  public RefusedException(String reason) {
    super(reason);
  }
}
