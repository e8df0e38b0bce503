package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Aggregates one side of a join first. The aggregate above then merges the partial results. */
public final class PushAggregate {
  private final Op.Aggregate aggregate;
  private final Op side;

  /** The projects, filters and joins between the two, from the top down. */
  private final List<Op> between;

  private final Safety safety;

  private PushAggregate(Op.Aggregate aggregate, Op side, List<Op> between, Safety safety) {
    this.aggregate = aggregate;
    this.side = side;
    this.between = between;
    this.safety = safety;
  }

  public static Op apply(Op root, Tables.Side side, Safety safety) {
    List<Op> path = Ops.path(root, side.input());
    for (int i = path.size() - 2; i >= 0; i--) {
      Op op = path.get(i);
      if (op instanceof Op.Aggregate aggregate) {
        return Ops.replace(
            root,
            aggregate,
            new PushAggregate(aggregate, side.input(), path.subList(i + 1, path.size() - 1), safety)
                .push());
      } else if (op instanceof Op.Join join
          && !join.kind().outputsRight()
          && join.right() == path.get(i + 1)) {
        throw new RefusedException(
            PlanText.place(join) + " only looks rows up in " + Tables.nameOf(side.input()) + ".");
      } else if (!(op instanceof Op.Join || op instanceof Op.Filter || op instanceof Op.Project)
          || !op.expressions().stream().allMatch(Safety::isDeterministic)) {
        throw new RefusedException(
            "no aggregate lies between the join and "
                + PlanText.place(op)
                + ", which none can move across.");
      }
    }
    throw new RefusedException("there is no aggregate above the join.");
  }

  private Op push() {
    Set<Column> own = side.names().keySet();
    List<Item> partial = new ArrayList<>();
    List<Item> calls = new ArrayList<>();
    List<Expr> kept =
        new ArrayList<>(aggregate.keys().stream().map(key -> inline(key.expr(), 0)).toList());
    for (Item call : aggregate.calls()) {
      Expr whole = inline(call.expr(), 0);
      if (own.containsAll(whole.columns())) {
        calls.add(call.withExpr(split(whole, call.name(), partial)));
      } else if (whole.isCall("min") || whole.isCall("max")) {
        calls.add(call);
        kept.add(whole);
      } else {
        throw new RefusedException(
            whole
                + " in "
                + PlanText.place(aggregate)
                + " reads the other side of the join, whose rows it would count too few times.");
      }
    }
    for (int i = 0; i < between.size(); i++) {
      int next = i + 1;
      if (!(between.get(i) instanceof Op.Project)) {
        between.get(i).expressions().forEach(expr -> kept.add(inline(expr, next)));
      }
    }
    List<Item> keys = Exprs.columns(kept).stream().filter(own::contains).map(Item::of).toList();
    if (keys.isEmpty()
        || kept.stream()
            .anyMatch(
                expr ->
                    Exprs.any(
                        expr,
                        e ->
                            e instanceof Expr.Ref ref
                                && own.contains(ref.column())
                                && (ref.column().isStar() || !ref.path().isEmpty())))) {
      throw new RefusedException(
          "the rows of "
              + Tables.nameOf(side)
              + " have no plain columns to be grouped by before the join.");
    }
    return isGroupedBy(side, keys) ? aggregate : rebuild(keys, partial, calls);
  }

  private static boolean isGroupedBy(Op op, List<Item> keys) {
    return op instanceof Op.Project project
        ? isGroupedBy(project.input(), keys)
        : op instanceof Op.Aggregate lower
            && lower.keys().stream()
                .allMatch(key -> keys.stream().anyMatch(k -> k.column() == key.column()));
  }

  /** Adds the call's first half to the partial results, and gives its second half. */
  private Expr split(Expr call, String name, List<Item> partial) {
    String merger =
        Exprs.merger(call)
            .orElseThrow(
                () ->
                    new RefusedException(
                        call + " cannot be computed in parts; count, sum, min and max can."));
    Expr argument = call.operands().isEmpty() ? Expr.of(1) : call.operands().get(0);
    boolean countsRows =
        call.isCall("count") && argument instanceof Expr.Literal && !argument.equals(Expr.NULL);
    if (isOptional() && !(argument instanceof Expr.Ref || countsRows)) {
      throw new RefusedException(
          argument
              + " would no longer be computed for the rows that the outer join fills with NULL.");
    } else if (!safety.isSafeAggregate(call)) {
      throw new RefusedException(call + " can throw, and would see rows that the join removes.");
    }
    Column result = new Column(name);
    partial.add(Item.of(result, call));
    // A row that an outer join fills with NULL counts once.
    return Expr.call(
        merger,
        countsRows && isOptional()
            ? Expr.call(
                "if",
                Expr.call("isnull", result.ref()),
                new Expr.Cast(Expr.of(1), "BIGINT"),
                result.ref())
            : result.ref());
  }

  private boolean isOptional() {
    for (int i = 0; i < between.size(); i++) {
      Op next = i + 1 < between.size() ? between.get(i + 1) : side;
      if (between.get(i) instanceof Op.Join join
          && (join.left() == next
              ? join.kind().keepsUnmatchedRight()
              : join.kind().keepsUnmatchedLeft())) {
        return true;
      }
    }
    return false;
  }

  /** An expression in terms of the columns beneath all projects from a position on. */
  private Expr inline(Expr expr, int from) {
    Expr inlined = expr;
    for (Op op : between.subList(from, between.size())) {
      inlined =
          Exprs.inline(inlined, op)
              .orElseThrow(() -> new RefusedException(expr + " reads into a computed value."));
    }
    return inlined;
  }

  private Op rebuild(List<Item> keys, List<Item> partial, List<Item> calls) {
    Op current = grouped(Meta.NEW, side, keys, partial, Op.Aggregate.Phase.BOTH);
    Op replaced = side;
    for (int i = between.size() - 1; i >= 0; i--) {
      Op op = between.get(i);
      if (op instanceof Op.Project project) {
        Set<Column> available = current.names().keySet();
        List<Item> items =
            project.items().stream()
                .filter(item -> available.containsAll(item.expr().columns()))
                .toList();
        current =
            new Op.Project(
                Meta.NEW,
                current,
                Ops.concat(items, partial.stream().map(item -> Item.of(item.column())).toList()));
      } else {
        current = Ops.replace(op, replaced, current).withMeta(op.meta().withRows(-1));
      }
      replaced = op;
    }
    return grouped(aggregate.meta(), current, aggregate.keys(), calls, aggregate.phase());
  }

  /** An aggregate whose arguments are computed by a project beneath it. */
  private Op grouped(
      Meta meta, Op input, List<Item> keys, List<Item> calls, Op.Aggregate.Phase phase) {
    List<Item> computed = new ArrayList<>();
    List<Item> plain =
        calls.stream()
            .map(
                call ->
                    call.withExpr(
                        call.expr()
                            .mapOperands(
                                argument -> {
                                  if (argument.asColumn() != null
                                      || argument instanceof Expr.Literal) {
                                    return argument;
                                  }
                                  computed.add(Item.of(new Column("$f"), argument));
                                  return computed.get(computed.size() - 1).column().ref();
                                })))
            .toList();
    Op.Aggregate grouped =
        new Op.Aggregate(
            meta,
            Ops.extend(input, computed),
            keys,
            plain,
            aggregate.sorted() && !aggregate.keys().isEmpty(),
            phase);
    return grouped.withInputs(List.of(Ops.narrow(grouped.input(), Ops.reads(grouped))));
  }
}
