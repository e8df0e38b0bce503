package io.replan.drill.internal.check;

import io.replan.drill.internal.physical.Widths;
import io.replan.internal.Names;
import io.replan.internal.OpParts;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What the invariants know of the plan around an operator. */
final class Facts {
  private final Map<Op, Op> parents = new IdentityHashMap<>();
  private final Map<Op, Spread> spreads = new IdentityHashMap<>();
  private final Map<Op, Ordering> orderings = new IdentityHashMap<>();
  private final Names names = new Names();
  private final Widths widths;
  private final Predicate<String> functions;

  Facts(Op root, long sliceTarget, Predicate<String> functions) {
    this.widths = new Widths(root, sliceTarget);
    this.functions = functions;
    List<Op> ops = root.find(Op.class);
    for (int i = ops.size() - 1; i >= 0; i--) {
      Op op = ops.get(i);
      op.inputs().forEach(input -> parents.put(input, op));
      spreads.put(op, Spread.of(op, this));
      orderings.put(op, Ordering.of(op, this));
    }
  }

  @Nullable Op parent(Op op) {
    return parents.get(op);
  }

  /** The first operator above that is not one of those to pass. */
  @Nullable Op above(Op op, Predicate<Op> pass) {
    Op above = parent(op);
    while (above != null && pass.test(above)) {
      above = parent(above);
    }
    return above;
  }

  Names names() {
    return names;
  }

  boolean isSerial(Op op) {
    return widths.isSerial(op);
  }

  Spread spread(Op op) {
    return spreads.getOrDefault(op, Spread.ANY);
  }

  Ordering ordering(Op op) {
    return orderings.getOrDefault(op, Ordering.NONE);
  }

  boolean hasFunction(String name) {
    return functions.test(name);
  }

  /** The values, and the columns of an operator that are copies of one of them. */
  static Set<Expr> withCopies(Set<Expr> values, Op op) {
    if (op instanceof Op.Unary && OpParts.items(op).isEmpty()) {
      return values;
    }
    Set<Expr> all = new HashSet<>(values);
    OpParts.items(op).stream()
        .filter(item -> values.contains(item.expr()))
        .forEach(item -> all.add(item.column().ref()));
    if (op instanceof Op.Join join && join.kind() == Op.Join.Kind.INNER) {
      join.keys().stream()
          .filter(key -> values.contains(key.left()) || values.contains(key.right()))
          .forEach(key -> all.addAll(List.of(key.left(), key.right())));
    }
    return all;
  }
}
