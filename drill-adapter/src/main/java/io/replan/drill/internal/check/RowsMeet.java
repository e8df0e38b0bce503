package io.replan.drill.internal.check;

import io.replan.internal.Exprs;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** In a fragment that can run in parallel, rows that belong together must reach the same thread. */
final class RowsMeet implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    if (op instanceof Op.Exchange exchange) {
      return Invariant.unless(
          facts.isSerial(exchange.input()) || !facts.spread(exchange.input()).copied(),
          "would send broadcast rows once from each thread.");
    } else if (op instanceof Op.Aggregate aggregate) {
      return aggregate(aggregate, facts);
    } else if (facts.isSerial(op)) {
      return Optional.empty();
    } else if (op instanceof Op.Window window) {
      return Invariant.unless(
          facts.spread(window.input()).groups(window.partition()),
          "runs in parallel on rows that are not spread by its partition.");
    } else if (op instanceof Op.Join join) {
      return join(join, facts.spread(join.left()), facts.spread(join.right()));
    } else if (op instanceof Op.SetOp set) {
      List<Spread> inputs =
          set.branches().stream()
              .map(branch -> facts.spread(branch).byPosition(branch, set))
              .toList();
      List<Op.Join.Key> keys =
          set.outputs().stream()
              .map(column -> new Op.Join.Key(column.ref(), column.ref(), true))
              .toList();
      return Invariant.unless(
          set.kind() == Op.SetOp.Kind.UNION
              ? inputs.get(0).copied() == inputs.get(1).copied()
              : inputs.get(1).copied() || inputs.get(0).meets(inputs.get(1), keys),
          "runs in parallel on inputs that are not spread alike.");
    }
    return Optional.empty();
  }

  private static Optional<String> join(Op.Join join, Spread left, Spread right) {
    if (left.copied() == right.copied()) {
      return Invariant.unless(
          left.copied() || left.meets(right, join.keys()),
          "runs in parallel, but its sides are neither hashed alike on its keys nor broadcast, so rows would be lost.");
    }
    boolean repeats =
        right.copied()
            ? join.kind().keepsUnmatchedRight()
            : join.kind().keepsUnmatchedLeft() || !join.kind().outputsRight();
    return Invariant.unless(
        !repeats, "broadcasts a side whose rows it preserves, so every thread would repeat them.");
  }

  private static Optional<String> aggregate(Op.Aggregate aggregate, Facts facts) {
    boolean whole =
        facts.isSerial(aggregate)
            || facts.spread(aggregate.input()).copied()
            || facts
                .spread(aggregate.input())
                .groups(aggregate.keys().stream().map(Item::expr).toList());
    if (whole && (aggregate.sorted() || aggregate.phase() != Op.Aggregate.Phase.PARTIAL)) {
      return Optional.empty();
    }
    Op above =
        facts.above(
            aggregate,
            o ->
                o instanceof Op.Exchange
                    || o instanceof Op.Passthrough
                    || o instanceof Op.Project
                    || o instanceof Op.Sort);
    Map<Column, Expr> partial = Exprs.definitions(aggregate.calls());
    boolean merged =
        above instanceof Op.Aggregate upper
            && upper.calls().stream()
                .allMatch(
                    call ->
                        call.expr().columns().stream()
                            .map(partial::get)
                            .anyMatch(
                                first ->
                                    first != null
                                        && Exprs.merger(first)
                                            .filter(call.expr()::isCall)
                                            .isPresent()));
    return Invariant.unless(
        merged,
        "sees only a part of each group, and no aggregate above merges the parts, so groups would be repeated.");
  }
}
