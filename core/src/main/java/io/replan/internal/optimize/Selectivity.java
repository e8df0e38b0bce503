package io.replan.internal.optimize;

import io.replan.internal.Exprs;
import io.replan.model.Column;
import io.replan.model.Expr;
import java.util.List;
import java.util.stream.DoubleStream;

/** Guesses the share of rows that meet a condition that cannot be probed. */
final class Selectivity {
  private Selectivity() {}

  static double of(Expr condition) {
    String name = condition instanceof Expr.Call call ? call.name() : "";
    List<Expr> args = condition.operands();
    return switch (name) {
      case Exprs.AND -> args.stream().mapToDouble(Selectivity::of).reduce(1, (a, b) -> a * b);
      case Exprs.OR -> 1 - args.stream().mapToDouble(arg -> 1 - of(arg)).reduce(1, (a, b) -> a * b);
      case "not", "isnottrue" -> 1 - of(args.get(0));
      case "equal", "like" -> 0.15;
      case "not_equal", "isnotnull" -> 0.9;
      case "" -> condition.equals(Expr.TRUE) ? 1 : 0.5;
      default -> 0.4;
    };
  }

  /** The most values that a column can have in the rows that meet a condition. */
  static double values(Expr condition, Column column) {
    DoubleStream parts = condition.operands().stream().mapToDouble(part -> values(part, column));
    if (condition.isCall(Exprs.AND)) {
      return parts.min().orElseThrow();
    } else if (condition.isCall(Exprs.OR)) {
      return parts.sum();
    }
    boolean pinned =
        condition.isCall("equal")
            && condition.operands().contains(column.ref())
            && condition.operands().stream().anyMatch(operand -> operand.columns().isEmpty());
    return pinned ? 1 : Double.POSITIVE_INFINITY;
  }
}
