package io.replan.drill.internal;

import io.replan.internal.Exprs;
import io.replan.internal.OpParts;
import io.replan.internal.compare.ResultOrder;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;

/** Reads off a plan what its query promises about the order and the choice of its rows. */
public final class ResultOrders {
  private ResultOrders() {}

  public static ResultOrder of(State state) {
    Statement statement = state.origin().statement();
    Op op = state.logical().root().inputs().get(0);
    List<Column> result = op.columns();
    List<Expr> values = new ArrayList<>(result.stream().<Expr>map(Column::ref).toList());
    OptionalLong limit = OptionalLong.empty();
    boolean offset = false;
    for (;
        op instanceof Op.Project || op instanceof Op.Limit || op instanceof Op.Filter;
        op = op.inputs().get(0)) {
      Map<Column, Expr> definitions = Exprs.definitions(OpParts.items(op));
      values.replaceAll(value -> Exprs.inline(value, definitions).orElse(value));
      if (op instanceof Op.Limit cut) {
        limit = limit.isEmpty() && cut.count() >= 0 ? OptionalLong.of(cut.count()) : limit;
        offset |= cut.offset() > 0;
      }
    }
    if (!(op instanceof Op.Sort sort) || (statement != null && !statement.hasOrderBy())) {
      return new ResultOrder(List.of(), false, limit, offset);
    }
    // A star stands for an unknown number of columns, so no position from it on is known.
    int known = (int) result.stream().takeWhile(column -> !column.isStar()).count();
    List<Integer> keys =
        sort.keys().stream()
            .map(key -> values.subList(0, known).indexOf(key.expr()))
            .takeWhile(position -> position >= 0)
            .toList();
    return new ResultOrder(keys, keys.size() < sort.keys().size(), limit, offset);
  }
}
