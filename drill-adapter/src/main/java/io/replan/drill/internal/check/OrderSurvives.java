package io.replan.drill.internal.check;

import io.replan.internal.PlanText;
import io.replan.model.Op;
import java.util.Optional;
import java.util.function.Predicate;

/** A parallel sort's order reaches the result only through an exchange that merges. */
final class OrderSurvives implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    if (!(op instanceof Op.Sort) || facts.isSerial(op)) {
      return Optional.empty();
    }
    Predicate<Op> keeps =
        o ->
            o instanceof Op.Passthrough
                || o instanceof Op.Project
                || o instanceof Op.Filter
                || (o instanceof Op.Limit && !facts.isSerial(o));
    Op lost =
        facts.above(
            op,
            keeps.or(
                o ->
                    o instanceof Op.Exchange exchange
                        && exchange.kind() == Op.Exchange.Kind.ORDERED_MUX));
    if (!(lost instanceof Op.Exchange exchange) || !exchange.order().isEmpty()) {
      return Optional.empty();
    }
    Op consumer = facts.above(lost, keeps.or(o -> o instanceof Op.Exchange));
    return Invariant.unless(
        !(consumer instanceof Op.Screen || consumer instanceof Op.Limit),
        () -> "loses its order in " + PlanText.place(lost) + ", which does not merge.");
  }
}
