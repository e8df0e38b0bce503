package io.replan.drill.internal.check;

import io.replan.internal.Exprs;
import io.replan.internal.PlanText;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Drill reads a column that is not there as NULL, and says nothing. */
final class KnownColumns implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    Optional<String> sides =
        op instanceof Op.Join join
            ? missing(
                    join.keys().stream().map(Op.Join.Key::left).toList(),
                    facts.names().of(join.left()),
                    "its left input")
                .or(
                    () ->
                        missing(
                            join.keys().stream().map(Op.Join.Key::right).toList(),
                            facts.names().of(join.right()),
                            "its right input"))
            : Optional.empty();
    return sides.or(() -> missing(op.expressions(), facts.names().of(op.inputs()), "its input"));
  }

  private static Optional<String> missing(
      List<Expr> exprs, Map<Column, String> available, String where) {
    return Optional.ofNullable(
            Exprs.first(
                exprs, e -> e instanceof Expr.Ref ref && !available.containsKey(ref.column())))
        .map(ref -> ((Expr.Ref) ref).column())
        .map(
            column ->
                "reads "
                    + column
                    + ", which "
                    + where
                    + " does not give. It gives: "
                    + PlanText.list(available.values())
                    + ".");
  }
}
