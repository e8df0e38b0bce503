package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/** Holds back whatever can throw until the other filters and the joins have removed their rows. */
public final class GuardCasts {
  /**
   * An operator with work held back.
   *
   * @param conditions still to be tested, in this order
   * @param values still to be computed
   */
  private record Held(Op op, List<Expr> conditions, Map<Column, Expr> values) {
    static Held of(Op op) {
      return new Held(op, List.of(), Map.of());
    }

    /** The columns that the work held back reads. */
    Set<Column> reads() {
      return Exprs.columns(Ops.concat(conditions, values.values()));
    }

    /**
     * Does the work. Each condition gets a filter, as Drill orders those within one as it likes.
     */
    Op finish(Op original) {
      Op done = op;
      for (Expr condition : conditions) {
        done = Ops.filter(done, List.of(condition));
      }
      if (Ops.hasBareStar(done)
          || (values.isEmpty() && done == op && done.columns().equals(original.columns()))) {
        return done;
      }
      List<Item> items = new ArrayList<>();
      original
          .names()
          .forEach(
              (column, name) ->
                  items.add(new Item(column, values.getOrDefault(column, column.ref()), name)));
      return new Op.Project(
          original instanceof Op.Project ? original.meta() : Meta.NEW, done, items);
    }
  }

  private final Safety safety;

  private GuardCasts(Safety safety) {
    this.safety = safety;
  }

  public static Op apply(Op root, Safety safety) {
    return Outline.unlessSame(root, new GuardCasts(safety).lift(root).op());
  }

  private Op whole(Op op) {
    return lift(op).finish(op);
  }

  private Held lift(Op op) {
    if (op.expressions().stream().allMatch(Safety::isDeterministic)) {
      if (op instanceof Op.Filter filter) {
        return filter(filter);
      } else if (op instanceof Join join) {
        return join(join);
      } else if (op instanceof Op.Project project
          && !Ops.readsBareStar(project)
          && project.items().stream().noneMatch(i -> i.column().isBareStar())) {
        return project(project);
      }
    }
    return Held.of(op.mapInputs(this::whole));
  }

  private Held filter(Op.Filter filter) {
    Held input = lift(filter.input());
    Optional<Expr> condition = Exprs.inline(filter.condition(), input.values());
    if (condition.isEmpty()) {
      return Held.of(filter.withInputs(List.of(input.finish(filter.input()))));
    }
    List<Expr> conjuncts = Exprs.conjuncts(condition.get());
    List<Expr> risky =
        conjuncts.stream()
            .filter(c -> !safety.isSafe(c))
            .sorted(
                Comparator.comparing(
                    c -> Exprs.any(c, e -> e instanceof Expr.Cast || e.isCall("divide"))))
            .toList();
    return new Held(
        Ops.filter(input.op(), conjuncts.stream().filter(c -> !risky.contains(c)).toList()),
        Ops.concat(input.conditions(), risky),
        input.values());
  }

  private Held project(Op.Project project) {
    Held input = lift(project.input());
    Map<Column, Expr> values = new LinkedHashMap<>();
    List<Item> items = new ArrayList<>();
    for (Item item : project.items()) {
      Optional<Expr> expr = Exprs.inline(item.expr(), input.values());
      if (expr.isEmpty()) {
        return Held.of(project.withInputs(List.of(input.finish(project.input()))));
      } else if (safety.isSafe(expr.get())) {
        items.add(item.withExpr(expr.get()));
      } else {
        values.put(item.column(), expr.get());
      }
    }
    Held held = new Held(input.op(), input.conditions(), values);
    held.reads().stream()
        .filter(column -> items.stream().noneMatch(item -> item.column() == column))
        .map(Item::of)
        .toList()
        .forEach(items::add);
    return new Held(
        items.isEmpty() ? input.op() : new Op.Project(project.meta(), input.op(), items),
        input.conditions(),
        values);
  }

  private Held join(Join join) {
    Held left = side(join, join.left(), !join.kind().keepsUnmatchedRight());
    Held right =
        side(join, join.right(), join.kind() == Join.Kind.INNER || join.kind() == Join.Kind.RIGHT);
    Map<Column, Expr> values = new LinkedHashMap<>(left.values());
    values.putAll(right.values());
    return new Held(
        join.withInputs(List.of(left.op(), right.op())),
        Ops.concat(left.conditions(), right.conditions()),
        values);
  }

  /** Work is done before a join that reads its result, or that would fill its columns with NULL. */
  private Held side(Join join, Op input, boolean passes) {
    Held held = lift(input);
    return passes && Collections.disjoint(Ops.reads(join), held.values().keySet())
        ? held
        : Held.of(held.finish(input));
  }
}
