package io.replan.drill.internal.check;

import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import io.replan.model.SortKey;
import java.util.List;
import java.util.Optional;

/** Operators that rely on an order do not test it: they lose rows or split groups. */
final class SortedInputs implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    if (op instanceof Op.Join join && join.strategy().method() == Op.Join.Method.MERGE) {
      return needs(
              facts,
              join.left(),
              List.of(),
              join.keys().stream().map(key -> SortKey.ascending(key.left())).toList())
          .or(
              () ->
                  needs(
                      facts,
                      join.right(),
                      List.of(),
                      join.keys().stream().map(key -> SortKey.ascending(key.right())).toList()));
    } else if (op instanceof Op.Aggregate aggregate && aggregate.sorted()) {
      return needs(
          facts, aggregate.input(), aggregate.keys().stream().map(Item::expr).toList(), List.of());
    } else if (op instanceof Op.Window window) {
      return needs(facts, window.input(), window.partition(), window.order());
    }
    return op instanceof Op.Exchange exchange
        ? needs(facts, exchange.input(), List.of(), exchange.order())
        : Optional.empty();
  }

  private static Optional<String> needs(
      Facts facts, Op input, List<Expr> group, List<SortKey> keys) {
    return facts.ordering(input).gives(group, keys)
        ? Optional.empty()
        : Optional.of(
            "needs its input sorted by " + PlanText.list(Ops.<Object>concat(group, keys)) + ".");
  }
}
