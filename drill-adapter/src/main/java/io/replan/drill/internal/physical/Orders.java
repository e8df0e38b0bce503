package io.replan.drill.internal.physical;

import io.replan.internal.Ops;
import io.replan.model.Expr;
import io.replan.model.Op;
import io.replan.model.SortKey;
import java.util.List;

/** The orders that operators need of their input, and so give their output. */
final class Orders {
  private Orders() {}

  static List<SortKey> ascending(List<Expr> exprs) {
    return exprs.stream().map(SortKey::ascending).toList();
  }

  static boolean satisfies(List<SortKey> given, List<SortKey> needed) {
    return given.size() >= needed.size() && given.subList(0, needed.size()).equals(needed);
  }

  /** The order in which a streaming aggregate, a merge join or a window gives its rows. */
  static List<SortKey> given(Op op) {
    if (op instanceof Op.Aggregate aggregate && aggregate.sorted()) {
      return ascending(aggregate.keys().stream().<Expr>map(key -> key.column().ref()).toList());
    } else if (op instanceof Op.Join join && join.strategy().method() == Op.Join.Method.MERGE) {
      return ascending(
          join.keys().stream()
              .map(join.kind() == Op.Join.Kind.RIGHT ? Op.Join.Key::right : Op.Join.Key::left)
              .toList());
    } else if (op instanceof Op.Window window) {
      return Ops.concat(ascending(window.partition()), window.order());
    }
    return List.of();
  }
}
