package io.replan.drill.internal.check;

import io.replan.drill.internal.json.Scans;
import io.replan.model.Expr;
import io.replan.model.Op;
import io.replan.model.SortKey;
import java.util.Collection;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * The order of the rows that one thread of an operator gives.
 *
 * @param trusted whether any order may be assumed: there is one row, or the plan does not tell
 */
record Ordering(List<Step> steps, boolean trusted) {
  static final Ordering NONE = new Ordering(List.of(), false);
  private static final Ordering TRUSTED = new Ordering(List.of(), true);

  /** One key of the order, with the columns that hold its value. */
  record Step(Set<Expr> values, boolean descending, boolean nullsFirst) {}

  static Ordering of(Op op, Facts facts) {
    if (op instanceof Op.Sort sort) {
      return of(sort.keys());
    } else if (op instanceof Op.Scan scan) {
      return Scans.readsFiles(scan) ? NONE : TRUSTED;
    } else if (op instanceof Op.Opaque
        || (op instanceof Op.Limit limit && limit.count() >= 0 && limit.count() <= 1)) {
      return TRUSTED;
    } else if (op instanceof Op.Exchange exchange && !facts.isSerial(exchange.input())) {
      return of(exchange.order());
    } else if (op instanceof Op.Aggregate aggregate
        && (aggregate.keys().isEmpty() || !aggregate.sorted())) {
      return aggregate.keys().isEmpty() ? TRUSTED : NONE;
    } else if (op instanceof Op.SetOp
        || (op instanceof Op.Join join && join.strategy().method() != Op.Join.Method.MERGE)) {
      return NONE;
    }
    Ordering input =
        facts.ordering(
            op instanceof Op.Join join && join.kind() == Op.Join.Kind.RIGHT
                ? join.right()
                : op.inputs().get(0));
    return new Ordering(
        input.steps.stream()
            .map(s -> new Step(Facts.withCopies(s.values, op), s.descending, s.nullsFirst))
            .toList(),
        input.trusted);
  }

  private static Ordering of(List<SortKey> keys) {
    return new Ordering(
        keys.stream()
            .map(key -> new Step(Set.of(key.expr()), key.descending(), key.nullsFirst()))
            .toList(),
        false);
  }

  /** Whether equal values of the group lie together, and within each the rows follow the keys. */
  boolean gives(Collection<Expr> group, List<SortKey> keys) {
    Set<Expr> settled = new HashSet<>();
    int next = 0;
    while (next < steps.size()
        && !settled.containsAll(group)
        && group.stream().anyMatch(steps.get(next).values::contains)) {
      settled.addAll(steps.get(next++).values);
    }
    boolean met = settled.containsAll(group);
    for (SortKey key : keys) {
      while (next < steps.size() && !Collections.disjoint(settled, steps.get(next).values)) {
        next++;
      }
      if (!settled.contains(key.expr())) {
        Step step = next < steps.size() ? steps.get(next++) : new Step(Set.of(), false, false);
        met &=
            step.values.contains(key.expr())
                && step.descending == key.descending()
                && step.nullsFirst == key.nullsFirst();
        settled.addAll(step.values);
      }
    }
    return met || trusted;
  }
}
