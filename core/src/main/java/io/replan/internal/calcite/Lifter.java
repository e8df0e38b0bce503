package io.replan.internal.calcite;

import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.rel.RelCollations;
import org.apache.calcite.rel.RelFieldCollation;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.AggregateCall;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.logical.LogicalAggregate;
import org.apache.calcite.rel.logical.LogicalFilter;
import org.apache.calcite.rel.logical.LogicalIntersect;
import org.apache.calcite.rel.logical.LogicalJoin;
import org.apache.calcite.rel.logical.LogicalMinus;
import org.apache.calcite.rel.logical.LogicalProject;
import org.apache.calcite.rel.logical.LogicalSort;
import org.apache.calcite.rel.logical.LogicalUnion;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlAggFunction;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.validate.SqlValidatorUtil;
import org.apache.calcite.util.ImmutableBitSet;

/** Lifts operators to Calcite's, field for column. Types are ANY, and a star is one column. */
final class Lifter {
  static final Map<String, SqlAggFunction> AGGREGATES =
      Map.of(
          "count",
          SqlStdOperatorTable.COUNT,
          "sum",
          SqlStdOperatorTable.SUM,
          "$sum0",
          SqlStdOperatorTable.SUM0,
          "min",
          SqlStdOperatorTable.MIN,
          "max",
          SqlStdOperatorTable.MAX);

  private final RelOptCluster cluster;
  private final Predicate<Op> visible;
  private final Rexes rexes;
  private int foreign;

  Lifter(RelOptCluster cluster, Predicate<Op> visible) {
    this.cluster = cluster;
    this.visible = visible;
    this.rexes = new Rexes(cluster.getRexBuilder());
  }

  RelNode lift(Op op) {
    if (!visible.test(op)) {
      return foreign(op, List.of());
    }
    List<RelNode> inputs = op.inputs().stream().map(this::lift).toList();
    Map<Column, RexNode> fields = new HashMap<>();
    for (int i = 0; i < inputs.size(); i++) {
      List<Column> columns = op.inputs().get(i).columns();
      for (int j = 0; j < columns.size(); j++) {
        fields.put(
            columns.get(j),
            new RexInputRef(
                fields.size(), inputs.get(i).getRowType().getFieldList().get(j).getType()));
      }
    }
    if (op instanceof Op.Filter filter) {
      return LogicalFilter.create(inputs.get(0), rexes.condition(filter.condition(), fields));
    } else if (op instanceof Op.Project project
        && project.items().stream().noneMatch(Lifter::reshapesStar)) {
      return project(
          inputs.get(0),
          project.items().stream().map(item -> rexes.value(item.expr(), fields)).toList(),
          op);
    } else if (op instanceof Op.Join join) {
      List<RexNode> parts =
          Ops.concat(
              join.keys().stream().map(key -> rexes.key(key, fields)).toList(),
              List.of(rexes.condition(join.residual(), fields)));
      return LogicalJoin.create(
          inputs.get(0),
          inputs.get(1),
          List.of(),
          RexUtil.composeConjunction(cluster.getRexBuilder(), parts),
          Set.of(),
          JoinRelType.valueOf(join.kind().name()));
    } else if (op instanceof Op.Aggregate aggregate && isPlain(aggregate)) {
      return aggregate(aggregate, inputs.get(0));
    } else if (op instanceof Op.Sort sort
        && sort.keys().stream().allMatch(key -> key.expr().asColumn() != null)) {
      return sort(sort, inputs.get(0));
    } else if (op instanceof Op.Limit limit) {
      return limit(limit, inputs.get(0));
    } else if (op instanceof Op.SetOp set) {
      return switch (set.kind()) {
        case UNION -> LogicalUnion.create(inputs, set.all());
        case INTERSECT -> LogicalIntersect.create(inputs, set.all());
        case EXCEPT -> LogicalMinus.create(inputs, set.all());
      };
    }
    return foreign(op, inputs);
  }

  private static boolean reshapesStar(Item item) {
    return item.expr().columns().stream().anyMatch(Column::isBareStar)
        || (item.column().isStar() && !item.passesThrough());
  }

  private static List<String> fieldNames(Op op) {
    return SqlValidatorUtil.uniquify(List.copyOf(op.names().values()), false);
  }

  private RelNode foreign(Op op, List<RelNode> inputs) {
    RelDataTypeFactory.Builder type = cluster.getTypeFactory().builder();
    fieldNames(op).forEach(name -> type.add(name, rexes.any()));
    return new Foreign(cluster, op, ++foreign, type.build(), inputs);
  }

  private static RelNode project(RelNode input, List<? extends RexNode> values, Op op) {
    return LogicalProject.create(input, List.of(), values, fieldNames(op), Set.of());
  }

  private static boolean isPlain(Op.Aggregate aggregate) {
    return aggregate.keys().stream().allMatch(Item::passesThrough)
        && aggregate.calls().stream()
            .map(Item::expr)
            .allMatch(
                call ->
                    Exprs.merger(call).isPresent()
                        && call.operands().stream()
                            .allMatch(
                                argument ->
                                    argument.asColumn() != null
                                        || (call.isCall("count") && argument.equals(Expr.of(1)))));
  }

  /** Calcite lists the keys in the order of the input, so a project restores the plan's. */
  private RelNode aggregate(Op.Aggregate aggregate, RelNode input) {
    List<Column> columns = aggregate.input().columns();
    ImmutableBitSet keys =
        ImmutableBitSet.of(
            aggregate.keys().stream().map(key -> columns.indexOf(key.column())).toList());
    List<AggregateCall> calls = new ArrayList<>();
    for (Item call : aggregate.calls()) {
      SqlAggFunction function =
          Objects.requireNonNull(
              AGGREGATES.get(((Expr.Call) call.expr()).name().toLowerCase(Locale.ROOT)));
      List<Integer> args = call.expr().columns().stream().map(columns::indexOf).toList();
      calls.add(
          AggregateCall.create(
              function,
              false,
              false,
              false,
              List.of(),
              args,
              -1,
              null,
              RelCollations.EMPTY,
              keys.isEmpty(),
              input,
              null,
              call.name()));
    }
    RelNode grouped = LogicalAggregate.create(input, List.of(), keys, null, calls);
    List<Integer> order =
        new ArrayList<>(
            aggregate.keys().stream()
                .map(key -> keys.indexOf(columns.indexOf(key.column())))
                .toList());
    IntStream.range(0, calls.size()).forEach(i -> order.add(keys.cardinality() + i));
    return order.equals(order.stream().sorted().toList())
        ? grouped
        : project(
            grouped,
            order.stream().map(i -> RexInputRef.of(i, grouped.getRowType())).toList(),
            aggregate);
  }

  private static RelNode sort(Op.Sort sort, RelNode input) {
    List<Column> columns = sort.columns();
    return LogicalSort.create(
        input,
        RelCollations.of(
            sort.keys().stream()
                .map(
                    key ->
                        new RelFieldCollation(
                            columns.indexOf(key.expr().asColumn()),
                            key.descending()
                                ? RelFieldCollation.Direction.DESCENDING
                                : RelFieldCollation.Direction.ASCENDING,
                            key.nullsFirst()
                                ? RelFieldCollation.NullDirection.FIRST
                                : RelFieldCollation.NullDirection.LAST))
                .toList()),
        null,
        null);
  }

  /** Calcite's limit is a sort. It joins the sort beneath it, or it would not keep that order. */
  private RelNode limit(Op.Limit limit, RelNode input) {
    if (input instanceof LogicalProject project && isOrdered(project.getInput())) {
      return project.copy(project.getTraitSet(), List.of(limit(limit, project.getInput())));
    }
    RexNode offset = limit.offset() == 0 ? null : number(limit.offset());
    RexNode count = limit.count() < 0 ? null : number(limit.count());
    if (input instanceof LogicalSort sort) {
      return LogicalSort.create(
          sort.fetch == null && sort.offset == null ? sort.getInput() : sort,
          sort.getCollation(),
          offset,
          count);
    }
    return LogicalSort.create(input, RelCollations.EMPTY, offset, count);
  }

  private static boolean isOrdered(RelNode rel) {
    return rel instanceof LogicalSort
        || (rel instanceof LogicalProject project && isOrdered(project.getInput()));
  }

  private RexNode number(long value) {
    return cluster.getRexBuilder().makeExactLiteral(BigDecimal.valueOf(value));
  }
}
