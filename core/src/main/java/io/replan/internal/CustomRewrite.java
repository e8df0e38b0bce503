package io.replan.internal;

import io.replan.Rewrite;
import io.replan.model.Op;
import java.util.function.UnaryOperator;

/** A user's own edit of a plan without its exchanges. No recipe can hold it. */
public record CustomRewrite(String name, UnaryOperator<Op> edit) implements Rewrite {
  @Override
  public boolean changesOutcome() {
    return false;
  }

  @Override
  public String toString() {
    return name;
  }
}
