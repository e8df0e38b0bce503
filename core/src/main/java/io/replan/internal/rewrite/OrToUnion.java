package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One hash join for each alternative of an OR. Each leaves out the pairs that an earlier one gives.
 */
public final class OrToUnion {
  private OrToUnion() {}

  public static Op apply(Op root, Join join, Safety safety) {
    Expr or =
        Exprs.conjuncts(join.residual()).stream()
            .filter(conjunct -> conjunct.isCall(Exprs.OR))
            .findFirst()
            .orElse(null);
    if (or == null && !join.keys().isEmpty()) {
      return root;
    } else if (or == null || join.kind() != Join.Kind.INNER) {
      throw new RefusedException(PlanText.place(join) + " is not an inner join on an OR.");
    } else if (!safety.isSafe(or) || !Safety.isRepeatable(join)) {
      throw new RefusedException(
          PlanText.place(join)
              + " has a condition that can throw, or an input that might give other rows when read again.");
    } else if (join.columns().stream().anyMatch(Column::isStar)) {
      throw new RefusedException(
          "a union cannot carry the columns of a star. Name the columns in the SQL.");
    }
    List<Expr> rest =
        Exprs.conjuncts(join.residual()).stream().filter(conjunct -> conjunct != or).toList();
    Set<String> taken = new HashSet<>(Tables.names(root));
    List<Op> branches = new ArrayList<>();
    List<Expr> earlier = new ArrayList<>();
    for (Expr alternative : Exprs.disjuncts(or)) {
      Join single =
          new Join(
              Meta.NEW,
              join.left(),
              join.right(),
              Join.Kind.INNER,
              join.keys(),
              alternative,
              Join.Strategy.LOOP);
      Op hashed = Joins.method(single, Join.Method.HASH, safety.types());
      Op branch = Ops.project(Ops.filter(Ops.filter(hashed, earlier), rest), join.columns());
      branches.add(
          branches.isEmpty()
              ? Ops.withNewColumns(branch, new HashMap<>())
              : Ops.copy(branch, taken, new HashMap<>()));
      earlier.add(Expr.call("isnottrue", alternative));
    }
    return Ops.replace(
        root, join, new Op.SetOp(Meta.NEW, branches, Op.SetOp.Kind.UNION, true, join.columns()));
  }
}
