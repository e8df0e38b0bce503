package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.JoinOrder;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Step;
import io.replan.internal.Tables;
import io.replan.model.Item;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;

/** Carries out the stock rewrites that need no knowledge of an engine's operators. */
public final class Relational {
  private Relational() {}

  /** The rewritten tree, which is the same object if the goal was met already. */
  public static Op apply(Op root, Step step, Probe probe) {
    Types types = new Types(root, probe);
    Safety safety = new Safety(types);
    return switch (step.kind()) {
      case JOIN_ORDER -> ReorderJoins.apply(root, JoinOrder.parse(step.get("order")), safety);
      case BUILD_ON -> atJoin(root, step, side -> Joins.buildOn(side, types));
      case BROADCAST -> atJoin(root, step, side -> Joins.broadcast(root, side, types));
      case REPARTITION -> atJoin(root, step, side -> Joins.repartition(side.join()));
      case JOIN_METHOD ->
          atJoin(
              root,
              step,
              side -> Joins.method(side.join(), Op.Join.Method.valueOf(step.get("method")), types));
      case PUSH_SEMI_JOIN -> ReorderJoins.pushSemiJoin(root, step.get("table"), safety);
      case OR_TO_UNION -> OrToUnion.apply(root, side(root, step).join(), safety);
      case AGGREGATE_PHASES -> phases(root, step);
      case PUSH_FILTERS -> PushFilters.apply(root, safety);
      case DROP_UNUSED_COLUMNS -> DropUnusedColumns.apply(root);
      case DROP_EMPTY_BRANCHES -> DropEmptyBranches.apply(root, types);
      case MERGE_AGGREGATES -> MergeAggregates.apply(root, safety, probe);
      case PUSH_LIMITS -> PushLimits.apply(root);
      case PUSH_AGGREGATE -> PushAggregate.apply(root, side(root, step), safety);
      case PUSH_JOIN ->
          PushJoin.apply(root, step.get("from"), step.get("to"), step.find("with"), types);
      case CAST_KEY -> casts(root, step, types).castKey();
      case CAST_COLUMN -> casts(root, step, types).castColumn();
      case GUARD_CASTS -> GuardCasts.apply(root, safety);
      default -> throw new RefusedException("this rewrite is for another engine.");
    };
  }

  public static Tables.Side side(Op root, Step step) {
    return Tables.join(root, step.get("table"), step.find("with"));
  }

  /** Edits the join that a step names. */
  public static Op atJoin(Op root, Step step, Function<Tables.Side, Op> edit) {
    Tables.Side side = side(root, step);
    return Ops.replace(root, side.join(), edit.apply(side));
  }

  private static Casts casts(Op root, Step step, Types types) {
    return new Casts(
        root, step.get("column"), step.get("type"), step.get("badValues").equals("NULL"), types);
  }

  /** The aggregates above a table, the nearest first. */
  public static List<Op.Aggregate> aggregatesAbove(Op root, Op.Scan scan) {
    List<Op.Aggregate> found = new ArrayList<>();
    Ops.path(root, scan).stream()
        .filter(Op.Aggregate.class::isInstance)
        .forEach(op -> found.add(0, (Op.Aggregate) op));
    return found;
  }

  private static Op phases(Op root, Step step) {
    List<Op.Aggregate> above = aggregatesAbove(root, Tables.scan(root, step.get("table")));
    int level = Integer.parseInt(Objects.requireNonNullElse(step.find("level"), "1"));
    if (level > above.size()) {
      throw new RefusedException(
          step.get("table")
              + " has "
              + (above.isEmpty() ? "no aggregate" : "only " + above.size())
              + " above it.");
    }
    Op.Aggregate aggregate = above.get(level - 1);
    Op.Aggregate.Phase phase =
        step.get("phases").equals("2") ? Op.Aggregate.Phase.BOTH : Op.Aggregate.Phase.SINGLE;
    for (Item call : aggregate.calls()) {
      if (phase == Op.Aggregate.Phase.BOTH && Exprs.merger(call.expr()).isEmpty()) {
        throw new RefusedException(
            call.expr()
                + " in "
                + PlanText.place(aggregate)
                + " cannot be computed in parts; count, sum, min and max can.");
      }
    }
    return aggregate.phase() == phase
        ? root
        : Ops.replace(root, aggregate, aggregate.withPhase(phase));
  }
}
