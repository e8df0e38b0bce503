package io.replan.internal.calcite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.Joins;
import io.replan.internal.rewrite.Probe;
import io.replan.internal.rewrite.Safety;
import io.replan.internal.rewrite.Types;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import io.replan.model.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.Aggregate;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.Filter;
import org.apache.calcite.rel.core.Project;
import org.apache.calcite.rel.core.SetOp;
import org.apache.calcite.rel.core.Sort;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.sql.SqlKind;
import org.jspecify.annotations.Nullable;

/** Lowers Calcite's operators to the model's, and refuses what an engine could not run. */
final class Lowerer {
  /** An operator, and the column for each of the relation's fields. */
  private record Lowered(Op op, List<Column> fields) {
    /** The operator with exactly its fields, under the names that another has. */
    Op namedLike(Op other) {
      Iterator<String> names = other.names().values().iterator();
      return Ops.hasBareStar(op)
          ? op
          : new Op.Project(
              other instanceof Op.Project ? other.meta() : Meta.NEW,
              op,
              fields.stream().map(c -> new Item(c, c.ref(), names.next())).toList());
    }
  }

  private final Op original;
  private final Set<Op> used = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Set<String> tables;

  Lowerer(Op original) {
    this.original = original;
    this.tables = new HashSet<>(Tables.names(original));
  }

  /** A replacement for the original subtree, which gives the very same columns. */
  Op lowerInPlace(RelNode rel) {
    Lowered result = lower(rel);
    if (original instanceof Op.Screen) {
      return result.op();
    }
    List<Column> wanted = original.columns();
    Map<Column, Column> renames = new HashMap<>();
    for (int i = 0; i < wanted.size(); i++) {
      if (result.fields().get(i) != wanted.get(i)) {
        renames.put(result.fields().get(i), wanted.get(i));
        renames.putIfAbsent(wanted.get(i), new Column(wanted.get(i).name()));
      }
    }
    return result
        .namedLike(original)
        .transform(op -> Ops.rename(op, column -> renames.getOrDefault(column, column)));
  }

  private Lowered lower(RelNode rel) {
    List<Lowered> inputs = rel.getInputs().stream().map(this::lower).toList();
    List<Column> fields = inputs.stream().flatMap(input -> input.fields().stream()).toList();
    Function<RexNode, Expr> expr =
        rex -> Rexes.lower(rex, fields, rel.getCluster().getRexBuilder());
    if (rel instanceof Foreign foreign) {
      return foreign(foreign.op(), inputs);
    } else if (rel instanceof Filter filter) {
      return new Lowered(
          Ops.filter(inputs.get(0).op(), Exprs.conjuncts(expr.apply(filter.getCondition()))),
          fields);
    } else if (rel instanceof Project project) {
      return project(project, inputs.get(0).op(), expr);
    } else if (rel instanceof org.apache.calcite.rel.core.Join join) {
      return join(join, inputs.get(0), inputs.get(1), expr);
    } else if (rel instanceof Sort sort) {
      return new Lowered(sort(sort, inputs.get(0).op(), fields), fields);
    } else if (fields.stream().noneMatch(Column::isStar) && rel instanceof SetOp set) {
      return setOp(set, inputs);
    } else if (rel instanceof Aggregate aggregate
        && aggregate.getGroupType() == Aggregate.Group.SIMPLE) {
      return aggregate(aggregate, inputs.get(0).op(), fields);
    }
    throw new RefusedException(
        "the rules gave a " + rel.getRelTypeName() + " that cannot be lowered.");
  }

  private Lowered foreign(Op op, List<Lowered> inputs) {
    boolean again = !used.add(op);
    if (again && !Safety.isRepeatable(op)) {
      throw new RefusedException(
          "the rules read "
              + PlanText.place(op)
              + " twice, and it might give other rows the second time.");
    }
    Map<Column, Column> columns = new HashMap<>();
    Op rebuilt = again ? Ops.copy(op, tables, columns) : op;
    if (!inputs.isEmpty()) {
      columns.clear();
      List<Op> fixed = new ArrayList<>();
      for (int i = 0; i < inputs.size(); i++) {
        Iterator<Column> fields = inputs.get(i).fields().iterator();
        op.inputs().get(i).columns().forEach(column -> columns.put(column, fields.next()));
        fixed.add(inputs.get(i).namedLike(op.inputs().get(i)));
      }
      rebuilt =
          Ops.rename(
                  op,
                  column ->
                      columns.computeIfAbsent(column, own -> again ? new Column(own.name()) : own))
              .withInputs(fixed);
    }
    return new Lowered(
        rebuilt,
        op.columns().stream().map(column -> columns.getOrDefault(column, column)).toList());
  }

  private static Lowered project(Project project, Op input, Function<RexNode, Expr> expr) {
    List<Item> items = new ArrayList<>();
    Set<Column> passed = new HashSet<>();
    for (RexNode rex : project.getProjects()) {
      Expr value = expr.apply(rex);
      Column source = value.asColumn();
      if (source != null && passed.add(source)) {
        items.add(Item.of(source));
      } else if (source != null && source.isStar()) {
        throw new RefusedException("the rules repeat a star, which cannot be lowered.");
      } else {
        items.add(
            Item.of(
                new Column(
                    project.getRowType().getFieldNames().get(items.size()).replace("**", "")),
                value));
      }
    }
    // An operator cannot give no columns at all.
    Op op =
        items.isEmpty() || Ops.hasBareStar(input) && items.stream().allMatch(Item::passesThrough)
            ? input
            : new Op.Project(Meta.NEW, input, items);
    return new Lowered(op, items.stream().map(Item::column).toList());
  }

  private Lowered join(
      org.apache.calcite.rel.core.Join rel,
      Lowered left,
      Lowered right,
      Function<RexNode, Expr> expr) {
    Join.Kind kind =
        Stream.of(Join.Kind.values())
            .filter(k -> k.name().equals(rel.getJoinType().name()))
            .findFirst()
            .orElse(Join.Kind.ANTI);
    List<Join.Key> keys = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    for (RexNode part : RelOptUtil.conjunctions(rel.getCondition())) {
      boolean nullSafe = part.isA(SqlKind.IS_NOT_DISTINCT_FROM);
      Expr equality =
          nullSafe
              ? new Expr.Call("equal", ((RexCall) part).getOperands().stream().map(expr).toList())
              : expr.apply(part);
      Exprs.key(equality, left.fields(), right.fields())
          .ifPresentOrElse(
              key -> keys.add(new Join.Key(key.left(), key.right(), nullSafe)),
              () -> rest.add(expr.apply(part)));
    }
    List<Column> fields =
        kind.outputsRight() ? Ops.concat(left.fields(), right.fields()) : left.fields();
    Join join =
        new Join(Meta.NEW, left.op(), right.op(), kind, keys, Expr.TRUE, Join.Strategy.HASH);
    if (kind != Join.Kind.ANTI && !keys.isEmpty() && (rest.isEmpty() || kind == Join.Kind.INNER)) {
      return new Lowered(Ops.filter(asBefore(join), rest), fields);
    } else if (kind == Join.Kind.FULL || !kind.outputsRight()) {
      throw new RefusedException(
          "the rules gave a " + rel.getJoinType() + " join that no join method runs.");
    }
    Join general =
        new Join(Meta.NEW, left.op(), right.op(), kind, keys, Exprs.and(rest), Join.Strategy.HASH);
    return new Lowered(
        Joins.method(general, Join.Method.NESTED_LOOP, new Types(general, Probe.NONE)), fields);
  }

  /** A join between the same tables as before keeps its strategy and its estimate. */
  private Op asBefore(Join join) {
    return original.find(Join.class).stream()
        .filter(
            old ->
                old.kind() == join.kind()
                    && !old.keys().isEmpty()
                    && Tables.names(old.left()).equals(Tables.names(join.left()))
                    && Tables.names(old.right()).equals(Tables.names(join.right())))
        .findFirst()
        .map(old -> join.withStrategy(old.strategy()).withMeta(old.meta()))
        .orElse(join);
  }

  private static Op sort(Sort sort, Op input, List<Column> fields) {
    List<SortKey> keys =
        sort.getCollation().getFieldCollations().stream()
            .map(
                key ->
                    new SortKey(
                        fields.get(key.getFieldIndex()).ref(),
                        key.direction.isDescending(),
                        key.nullDirection == RelFieldCollation.NullDirection.UNSPECIFIED
                            ? key.direction.isDescending()
                            : key.nullDirection == RelFieldCollation.NullDirection.FIRST))
            .toList();
    Op sorted = keys.isEmpty() ? input : new Op.Sort(Meta.NEW, input, keys, -1);
    return sort.offset == null && sort.fetch == null
        ? sorted
        : new Op.Limit(Meta.NEW, sorted, number(sort.offset, 0), number(sort.fetch, -1));
  }

  private static long number(@Nullable RexNode rex, long absent) {
    return rex == null ? absent : Objects.requireNonNull(((RexLiteral) rex).getValueAs(Long.class));
  }

  private static Lowered setOp(SetOp set, List<Lowered> inputs) {
    List<Column> outputs = set.getRowType().getFieldNames().stream().map(Column::new).toList();
    Op.SetOp.Kind kind = Op.SetOp.Kind.valueOf(set.kind.name());
    boolean union = kind == Op.SetOp.Kind.UNION;
    Op op =
        new Op.SetOp(
            Meta.NEW,
            inputs.stream().<Op>map(input -> Ops.project(input.op(), input.fields())).toList(),
            kind,
            set.all || union,
            outputs);
    return new Lowered(union && !set.all ? Ops.distinct(op, outputs) : op, outputs);
  }

  private static Lowered aggregate(Aggregate aggregate, Op input, List<Column> fields) {
    List<Item> keys =
        aggregate.getGroupSet().toList().stream().map(i -> Item.of(fields.get(i))).toList();
    List<Item> calls = new ArrayList<>();
    for (AggregateCall call : aggregate.getAggCallList()) {
      String function = call.getAggregation().getName().toLowerCase(Locale.ROOT);
      if (!Lifter.AGGREGATES.containsKey(function)
          || call.isDistinct()
          || call.hasFilter()
          || call.getArgList().size() > 1) {
        throw new RefusedException(
            "the aggregate " + call + " cannot be lowered; plain count, sum, min and max can.");
      }
      Expr argument =
          call.getArgList().isEmpty() ? Expr.of(1) : fields.get(call.getArgList().get(0)).ref();
      calls.add(
          Item.of(
              new Column(aggregate.getRowType().getFieldNames().get(keys.size() + calls.size())),
              Expr.call(function, argument)));
    }
    if (keys.stream().anyMatch(key -> key.column().isStar())
        || (keys.isEmpty() && calls.isEmpty())) {
      throw new RefusedException(
          "the rules gave an aggregate on a star or on nothing, which cannot be lowered.");
    }
    Op op = new Op.Aggregate(Meta.NEW, input, keys, calls, keys.isEmpty(), Op.Aggregate.Phase.BOTH);
    return new Lowered(op, op.columns());
  }
}
