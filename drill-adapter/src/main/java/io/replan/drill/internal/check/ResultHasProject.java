package io.replan.drill.internal.check;

import io.replan.drill.internal.json.ResultProject;
import io.replan.model.Op;
import java.util.Optional;

/** The REST server miscounts rows that come to the screen straight from an exchange. */
final class ResultHasProject implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    return Invariant.unless(
        !(op instanceof Op.Screen && ResultProject.isMissing(op)),
        "needs a project between it and the exchange, or rows are lost over REST.");
  }
}
