package io.replan.internal.rewrite;

import io.replan.internal.calcite.Bridge;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.List;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.rules.CoreRules;

/** Copies each limit, with its order, towards the tables. Calcite's rules do the work. */
final class PushLimits {
  private PushLimits() {}

  static Op apply(Op root) {
    return readNothing(root, false)
        .transform(
            op ->
                op instanceof Op.Limit limit && limit.count() > 0 && canSink(limit.input())
                    ? push(limit)
                    : op);
  }

  /** Drill keeps a branch that can have no rows under a limit of 0, for its types, and runs it. */
  private static Op readNothing(Op op, boolean unwanted) {
    if (op instanceof Op.Scan scan) {
      return unwanted ? new Op.Limit(Meta.NEW, scan, 0, 0) : scan;
    }
    boolean none = op instanceof Op.Limit limit && limit.count() == 0;
    return none && op.inputs().get(0) instanceof Op.Scan
        ? op
        : op.mapInputs(
            input -> readNothing(input, (unwanted || none) && !(op instanceof Op.Opaque)));
  }

  private static Op push(Op.Limit limit) {
    List<RelOptRule> rules =
        List.of(
            CoreRules.SORT_PROJECT_TRANSPOSE,
            CoreRules.LIMIT_MERGE,
            CoreRules.SORT_UNION_TRANSPOSE,
            CoreRules.SORT_JOIN_TRANSPOSE);
    // Only the end of the range may sink; rows are skipped once, at the top.
    Op whole = new Op.Limit(Meta.NEW, limit.input(), 0, limit.end());
    Op pushed = Bridge.apply(whole, PushLimits::isPassable, Bridge.program(rules));
    return pushed.find(Op.Limit.class).size() <= whole.find(Op.Limit.class).size()
        ? limit
        : limit.offset() == 0 ? pushed : limit.withInputs(List.of(pushed));
  }

  private static boolean canSink(Op op) {
    return isPassable(op) && (!(op instanceof Op.Unary unary) || canSink(unary.input()));
  }

  private static boolean isPassable(Op op) {
    return op instanceof Op.Limit
        || op instanceof Op.Sort
        || op instanceof Op.Project
        || (op instanceof Op.SetOp set && set.kind() == Op.SetOp.Kind.UNION)
        || (op instanceof Op.Join join
            && (join.kind() == Op.Join.Kind.LEFT || join.kind() == Op.Join.Kind.RIGHT));
  }
}
