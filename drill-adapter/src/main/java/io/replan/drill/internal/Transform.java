package io.replan.drill.internal;

import io.replan.Rewrite;
import io.replan.model.Op;
import java.util.function.UnaryOperator;

/** A user's edit of the physical tree as it is. Only the ids are restored afterwards. */
public record Transform(UnaryOperator<Op> edit) implements Rewrite {
  @Override
  public boolean changesOutcome() {
    return false;
  }

  @Override
  public String toString() {
    return "transform(...)";
  }
}
