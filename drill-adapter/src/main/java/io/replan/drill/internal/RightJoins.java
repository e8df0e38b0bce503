package io.replan.drill.internal;

import io.replan.RefusedException;
import io.replan.drill.internal.physical.Enforcer;
import io.replan.drill.internal.physical.Logical;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.Joins;
import io.replan.internal.rewrite.Probe;
import io.replan.internal.rewrite.Types;
import io.replan.model.Op;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Before Drill 1.22, a thread of a right or full hash join that gets no probe rows drops its build
 * rows too (DRILL-8513). Which threads get none depends on the plan, so no edited plan may have
 * one.
 */
public final class RightJoins {
  private RightJoins() {}

  public static boolean loseRows(@Nullable Session session) {
    return session != null && session.server().rest().version().matches("1\\.2[01]\\b.*");
  }

  private static List<Op.Join> in(Op root) {
    return root.find(Op.Join.class).stream().filter(RightJoins::isOne).toList();
  }

  private static boolean isOne(Op.Join join) {
    return join.kind().keepsUnmatchedRight() && join.strategy().method() == Op.Join.Method.HASH;
  }

  /** The plan with its right joins as left joins, if its server needs that. */
  static State turned(State state) {
    if (!loseRows(state.origin().session())
        || in(state.root()).stream().noneMatch(join -> join.kind() == Op.Join.Kind.RIGHT)) {
      return state;
    }
    Logical logical = state.logical();
    Types types = new Types(logical.root(), Probe.NONE);
    Op left =
        logical
            .root()
            .transform(
                op ->
                    op instanceof Op.Join join && isOne(join) && join.kind() == Op.Join.Kind.RIGHT
                        ? Joins.swap(join, types)
                        : op);
    return state.withRoot(Enforcer.enforce(left, logical, state.layout()));
  }

  /** Refuses an edited plan that could lose rows on this server. */
  static void refuse(Op root, @Nullable Session session) {
    List<Op.Join> joins = in(root);
    if (!joins.isEmpty() && loseRows(session)) {
      throw new RefusedException(
          PlanText.place(joins.get(0))
              + " builds on a preserved side, and Drill before 1.22 can lose its rows. "
              + (joins.get(0).kind() == Op.Join.Kind.FULL
                  ? "A plan with a full join needs 1.22 to be edited."
                  : "Build on " + Tables.nameOf(joins.get(0).left()) + ", or upgrade Drill."));
    }
  }
}
