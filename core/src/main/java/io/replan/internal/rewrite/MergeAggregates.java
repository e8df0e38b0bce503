package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * Computes joined aggregates that have no keys from one read of their tables. Each gives exactly
 * one row, so its values are constants, which any other such aggregate can supply in its place.
 */
public final class MergeAggregates {
  private final Safety safety;
  private final Probe probe;
  private final Map<Op, Optional<Totals>> totals = new IdentityHashMap<>();

  private MergeAggregates(Safety safety, Probe probe) {
    this.safety = safety;
    this.probe = probe;
  }

  public static Op apply(Op root, Safety safety, Probe probe) {
    MergeAggregates pass = new MergeAggregates(safety, probe);
    Op merged = root.transform(op -> op instanceof Op.Join join ? pass.merge(join) : op);
    return merged.transform(pass::built);
  }

  /** Until the end, a merged aggregate only lists its calls, and keeps its first input. */
  private Op built(Op op) {
    return totals
        .getOrDefault(op, Optional.empty())
        .filter(found -> found.parts().size() > 1)
        .<Op>map(found -> found.build((Op.Aggregate) op, probe))
        .orElse(op);
  }

  private Op merge(Op.Join join) {
    if (!join.keys().isEmpty() || !join.kind().outputsRight() || Ops.isOpen(join)) {
      return join;
    }
    return absorb(join, join.left(), join.right())
        .or(() -> absorb(join, join.right(), join.left()))
        .orElse(join);
  }

  /** The join's rows, with one or more aggregates of a side of one row moved to the other side. */
  private Optional<Op> absorb(Op.Join join, Op host, Op guest) {
    if (!isOneRow(guest) || !fillsNoNulls(join, guest) || !fillsNoNulls(join, host)) {
      return Optional.empty();
    }
    List<Op> steps = new ArrayList<>();
    inOrder(guest, steps);
    Op result = host;
    boolean gained = false;
    for (Op step : steps) {
      if (step instanceof Op.Aggregate aggregate) {
        Optional<Op> merged = into(result, aggregate);
        gained |= merged.isPresent();
        result = merged.orElse(product(result, aggregate));
      } else if (step instanceof Op.Project project) {
        result = extend(result, project.items().stream().filter(i -> !i.passesThrough()).toList());
      }
    }
    return gained
        ? Optional.of(Ops.filter(result, Exprs.conjuncts(join.residual())))
        : Optional.empty();
  }

  /** Spares a project for each subquery, as each would hold a batch of every column. */
  private static Op extend(Op op, List<Item> more) {
    return op instanceof Op.Project project
            && project
                .input()
                .columns()
                .containsAll(Exprs.columns(more.stream().map(Item::expr).toList()))
        ? new Op.Project(project.meta(), project.input(), Ops.concat(project.items(), more))
        : Ops.extend(op, more);
  }

  private static Op product(Op left, Op right) {
    return new Op.Join(
        Meta.NEW, left, right, Op.Join.Kind.INNER, List.of(), Expr.TRUE, Op.Join.Strategy.LOOP);
  }

  private static void inOrder(Op op, List<Op> steps) {
    if (!(op instanceof Op.Aggregate)) {
      op.inputs().forEach(input -> inOrder(input, steps));
    }
    steps.add(op);
  }

  /** Whether an operator gives exactly one row, which may as well be computed for each use. */
  private static boolean isOneRow(Op op) {
    if (op instanceof Op.Aggregate aggregate) {
      return aggregate.keys().isEmpty();
    }
    boolean keeps =
        op instanceof Op.Join join
            ? isProduct(join) && join.kind().outputsRight()
            : op instanceof Op.Project
                && op.expressions().stream().allMatch(Safety::isDeterministic);
    return keeps && op.inputs().stream().allMatch(MergeAggregates::isOneRow);
  }

  private static boolean isProduct(Op.Join join) {
    return join.keys().isEmpty() && join.residual().equals(Expr.TRUE);
  }

  /** Whether every row of a join has a row of this side. */
  private static boolean fillsNoNulls(Op.Join join, Op side) {
    boolean padded =
        side == join.left() ? join.kind().keepsUnmatchedRight() : join.kind().keepsUnmatchedLeft();
    return (side == join.left() || join.kind().outputsRight())
        && (!padded || (isProduct(join) && isOneRow(side)));
  }

  /** The operator with the guest's columns too, computed by an aggregate beneath it. */
  private Optional<Op> into(Op op, Op.Aggregate guest) {
    if (op instanceof Op.Aggregate host) {
      return together(host, guest);
    } else if (op instanceof Op.Project project && !Ops.readsBareStar(project)) {
      List<Item> items = Ops.concat(project.items(), Ops.passing(guest));
      return into(project.input(), guest).map(in -> new Op.Project(project.meta(), in, items));
    }
    for (Op input : op.inputs()) {
      boolean passes =
          op instanceof Op.Filter || (op instanceof Op.Join join && fillsNoNulls(join, input));
      Optional<Op> merged = passes ? into(input, guest) : Optional.empty();
      if (merged.isPresent()) {
        return Optional.of(op.mapInputs(other -> other == input ? merged.get() : other));
      }
    }
    return Optional.empty();
  }

  private Optional<Op> together(Op.Aggregate host, Op.Aggregate guest) {
    Optional<Totals> both =
        totals(host).flatMap(first -> totals(guest).flatMap(other -> first.with(other, probe)));
    if (both.isEmpty()) {
      return Optional.empty();
    }
    List<Item> calls = Ops.concat(host.calls(), guest.calls());
    Op merged =
        new Op.Aggregate(host.meta(), host.input(), List.of(), calls, host.sorted(), host.phase());
    totals.put(merged, both);
    return Optional.of(merged);
  }

  private Optional<Totals> totals(Op.Aggregate aggregate) {
    return totals.computeIfAbsent(aggregate, key -> Totals.of(aggregate, safety));
  }
}
