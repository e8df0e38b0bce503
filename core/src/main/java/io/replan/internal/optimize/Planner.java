package io.replan.internal.optimize;

import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Statistic;
import io.replan.internal.Exprs;
import io.replan.internal.Lineage;
import io.replan.internal.OpParts;
import io.replan.internal.Ops;
import io.replan.internal.Step;
import io.replan.internal.Tables;
import io.replan.internal.optimize.CostModel.Flow;
import io.replan.internal.optimize.JoinSearch.Choice;
import io.replan.internal.rewrite.JoinGraph;
import io.replan.internal.rewrite.Relational;
import io.replan.internal.rewrite.Safety;
import io.replan.internal.rewrite.Types;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/** Estimates one logical plan from the bottom up, and chooses how each join and aggregate runs. */
final class Planner {
  /**
   * A join in the order chosen for a group, named by a table on each side and one that it joins
   * next.
   */
  record Chosen(
      JoinGraph graph,
      Rewrite order,
      ImmutableBitSet inputs,
      String probe,
      String build,
      double rows,
      @Nullable String next) {}

  private final Op root;
  private final TableFacts facts;
  private final Catalog catalog;
  private final CostModel costs;
  private final Map<Op, JoinGraph> groups = new IdentityHashMap<>();
  private final Map<Op, Set<Column>> needed = new IdentityHashMap<>();
  private final Map<Op, Planned> estimates = new IdentityHashMap<>();
  private final List<Chosen> chosen = new ArrayList<>();

  /** The top of the group that takes a costlier order than its best, and which one. */
  private final Map<Op, Integer> ranks;

  private final Map<Op, Double> groupCosts = new IdentityHashMap<>();
  private final Map<Column, Double> weights = new HashMap<>();
  private final Lineage lineage;
  private final Planned planned;

  Planner(Op root, TableFacts facts, Catalog catalog, Map<Op, Integer> ranks) {
    this.root = root;
    this.facts = facts;
    this.catalog = catalog;
    this.costs = new CostModel(catalog.threads());
    this.ranks = ranks;
    this.lineage = new Lineage(root);
    JoinGraph.all(root, new Safety(new Types(root, catalog)))
        .forEach(graph -> groups.put(graph.top(), graph));
    for (Op op : root.find(Op.class)) {
      op.inputs()
          .forEach(
              input ->
                  needed.put(
                      input,
                      op instanceof Op.Project || op instanceof Op.Aggregate
                          ? Ops.reads(op)
                          : input.names().keySet()));
    }
    this.planned = plan(root);
  }

  Planned result() {
    return planned;
  }

  /** The top of the group whose joins cost most. */
  Optional<Op> costliestGroup() {
    return root.find(Op.class).stream()
        .filter(groupCosts::containsKey)
        .max(Comparator.comparing(top -> groupCosts.getOrDefault(top, 0.0)));
  }

  boolean canBuildOnPreserved() {
    return catalog.canBuildOnPreserved();
  }

  Observed observed() {
    return facts.observed();
  }

  double noteObserved(String what, double rows) {
    return facts.note("rows of " + what, rows, Statistic.Source.ANALYSIS);
  }

  /** How many plain values it takes as long to move as these columns. */
  double width(Collection<Column> columns) {
    return columns.stream()
        .mapToDouble(
            column ->
                weights.computeIfAbsent(
                    column,
                    c ->
                        lineage.sources(c).stream()
                                .anyMatch(source -> catalog.isText(source.scan(), source.column()))
                            ? CostModel.TEXT_WIDTH
                            : 1))
        .sum();
  }

  /** The columns that an operator's parent reads. */
  Set<Column> needed(Op op) {
    return needed.getOrDefault(op, Set.of());
  }

  /** The rows of an operator that is not inside a group of joins. */
  double rows(Op op) {
    Planned known = estimates.get(op);
    return known != null
        ? known.rows()
        : op instanceof Op.Scan scan ? facts.rows(scan) : Double.POSITIVE_INFINITY;
  }

  /** The cost of the smallest estimated part of this plan outside which another is the same. */
  double costOfChange(Op other) {
    double cost = planned.cost();
    for (Op mine = root, theirs = other; ; ) {
      List<Op> a = mine.inputs();
      List<Op> b = theirs.inputs();
      int[] changed =
          IntStream.range(0, Math.min(a.size(), b.size()))
              .filter(i -> a.get(i) != b.get(i))
              .toArray();
      if (changed.length != 1
          || !mine.expressions().equals(theirs.expressions())
          || a.size() != b.size()) {
        return cost;
      }
      mine = a.get(changed[0]);
      theirs = b.get(changed[0]);
      Planned part = estimates.get(mine);
      cost = part == null ? cost : part.cost();
    }
  }

  List<Chosen> chosen() {
    return chosen;
  }

  private Planned plan(Op op) {
    Planned result = estimate(op);
    result = result.then(Math.max(1, result.rows()), 0);
    estimates.put(op, result);
    return result;
  }

  private static Op.@Nullable Scan table(Op op) {
    return op instanceof Op.Scan scan
        ? scan
        : op instanceof Op.Filter || op instanceof Op.Project ? table(op.inputs().get(0)) : null;
  }

  private Planned estimate(Op op) {
    JoinGraph graph = groups.get(op);
    Op.Scan scan = table(op);
    if (graph != null) {
      return joins(graph);
    } else if (scan != null) {
      Flow all = new Flow(facts.rows(scan), width(scan.outputs()), catalog.isParallel(scan));
      double rows = facts.rowsAfter(op, scan);
      return new Planned(
          rows,
          all.parallel(),
          costs.scan(all) + (rows < all.rows() ? costs.filter(all, rows) : 0),
          0,
          List.of());
    }
    List<Planned> inputs = op.inputs().stream().map(this::plan).toList();
    if (!(op instanceof Op.Unary unary)) {
      double rows =
          op instanceof Op.SetOp set && set.kind() == Op.SetOp.Kind.UNION
              ? inputs.stream().mapToDouble(Planned::rows).sum()
              : inputs.isEmpty() ? op.meta().rows() : inputs.get(0).rows();
      return Planned.all(
          inputs, rows, !inputs.isEmpty() && inputs.stream().allMatch(Planned::parallel));
    }
    Planned input = inputs.get(0);
    Flow flow = new Flow(input.rows(), width(unary.input().columns()), input.parallel());
    if (op instanceof Op.Aggregate aggregate) {
      return aggregate(aggregate, input, flow);
    } else if (op instanceof Op.Filter filter) {
      double rows =
          observed()
              .all()
              .getOrDefault(Observed.Key.of(op), input.rows() * Selectivity.of(filter.condition()));
      return input.then(rows, costs.filter(flow, rows));
    } else if (op instanceof Op.Limit limit) {
      return Planned.all(
          inputs, limit.count() < 0 ? input.rows() : Math.min(limit.count(), input.rows()), false);
    }
    return input.then(
        input.rows(), op instanceof Op.Sort || op instanceof Op.Window ? costs.sort(flow) : 0);
  }

  private Planned aggregate(Op.Aggregate aggregate, Planned input, Flow flow) {
    double rows =
        distinct(
            aggregate.input(), Exprs.columns(aggregate.keys().stream().map(Item::expr).toList()));
    boolean splits =
        aggregate.calls().stream().allMatch(call -> Exprs.merger(call.expr()).isPresent());
    boolean two = splits && costs.aggregate(flow, rows, true) <= costs.aggregate(flow, rows, false);
    List<Rewrite> steps = new ArrayList<>(input.steps());
    List<String> tables = Tables.names(aggregate);
    if (input.parallel() && !tables.isEmpty()) {
      // Named by the table with the fewest aggregates between, which no join order changes.
      ToIntFunction<String> level =
          table -> Relational.aggregatesAbove(aggregate, Tables.scan(aggregate, table)).size();
      String table =
          Collections.min(
              tables, Comparator.comparingInt(level).thenComparing(Comparator.naturalOrder()));
      steps.add(
          0,
          Step.Kind.AGGREGATE_PHASES.of(
              table, two ? 2 : 1, level.applyAsInt(table) == 1 ? null : level.applyAsInt(table)));
    }
    return new Planned(
        rows,
        input.parallel() && !aggregate.keys().isEmpty(),
        input.cost() + costs.aggregate(flow, rows, two),
        input.held() + rows * flow.width(),
        steps);
  }

  private Planned joins(JoinGraph graph) {
    List<Planned> inputs = graph.inputs().stream().map(this::plan).toList();
    GroupProblem problem = new GroupProblem(graph, inputs, this);
    int rank = ranks.getOrDefault(graph.top(), 0);
    List<Choice> choices =
        graph.inputs().stream().anyMatch(input -> Tables.names(input).isEmpty())
            ? List.of()
            : JoinSearch.best(problem, costs, rank + 1);
    Planned below =
        Planned.all(
            inputs, problem.rows(graph.shape().set()), inputs.stream().anyMatch(Planned::parallel));
    if (choices.isEmpty()) {
      return below;
    }
    Choice choice = choices.get(choices.size() - 1);
    groupCosts.put(graph.top(), choice.cost());
    Rewrite order = Rewrites.joinOrder(graph.order(choice.shape()).toString());
    List<Rewrite> steps = Ops.concat(below.steps(), List.of(order));
    double held = describe(choice, graph, order, null, steps);
    return new Planned(
        below.rows(),
        choice.flow().parallel(),
        below.cost() + choice.cost(),
        below.held() + held,
        steps);
  }

  /**
   * Adds the rewrite that fixes each join's distribution, and gives the values that its tables
   * hold.
   */
  private double describe(
      Choice choice, JoinGraph graph, Rewrite order, @Nullable String next, List<Rewrite> steps) {
    Choice probe = choice.probe();
    Choice build = choice.build();
    if (probe == null || build == null) {
      return 0;
    }
    String table = graph.name(build.set().nth(0));
    String probing = graph.name(probe.set().nth(0));
    double held =
        describe(probe, graph, order, table, steps) + describe(build, graph, order, probing, steps);
    chosen.add(new Chosen(graph, order, choice.set(), probing, table, choice.flow().rows(), next));
    String with =
        build.probe() == null && Tables.names(graph.inputs().get(build.set().nth(0))).size() == 1
            ? null
            : probing;
    if (graph
            .joinOf(choice.set())
            .filter(join -> join.strategy().method() == Op.Join.Method.MERGE)
            .isPresent()
        && choice.distribution() != Op.Join.Distribution.AUTO) {
      steps.add(Step.Kind.JOIN_METHOD.of(table, with, Op.Join.Method.HASH));
    }
    if (choice.distribution() != Op.Join.Distribution.AUTO) {
      steps.add(
          (choice.distribution() == Op.Join.Distribution.BROADCAST
                  ? Step.Kind.BROADCAST
                  : Step.Kind.REPARTITION)
              .of(table, with));
    }
    return held
        + build.flow().rows()
            * (build.flow().width() + 1)
            * (choice.distribution() == Op.Join.Distribution.BROADCAST ? costs.threads() : 1);
  }

  /** The distinct combinations of some of an operator's columns. */
  double distinct(Op op, Collection<Column> columns) {
    if (columns.isEmpty()) {
      return 1;
    } else if (op instanceof Op.Scan scan) {
      double all = facts.distinct(scan, columns);
      return Math.min(all, rows(op));
    } else if (op instanceof Op.Filter filter) {
      for (Column column : columns) {
        double values = Selectivity.values(filter.condition(), column);
        if (Double.isFinite(values)) {
          return Math.min(
              rows(op),
              values * distinct(op, columns.stream().filter(other -> other != column).toList()));
        }
      }
    }
    Map<Column, Expr> definitions = Exprs.definitions(OpParts.items(op));
    double beneath = 1;
    if (op instanceof Op.SetOp set) {
      beneath =
          set.branches().stream()
              .mapToDouble(
                  branch ->
                      distinct(
                          branch,
                          columns.stream()
                              .map(column -> branch.columns().get(set.outputs().indexOf(column)))
                              .toList()))
              .max()
              .orElse(1);
    } else if (op instanceof Op.Opaque
        || (!(op instanceof Op.Project) && columns.stream().anyMatch(definitions::containsKey))) {
      beneath = Double.MAX_VALUE;
    } else {
      Set<Column> read =
          Exprs.columns(
              columns.stream()
                  .map(column -> definitions.getOrDefault(column, column.ref()))
                  .toList());
      for (Op input : op.inputs()) {
        beneath *= distinct(input, input.columns().stream().filter(read::contains).toList());
      }
    }
    Op.Scan scan = table(op);
    if (scan != null && estimates.containsKey(op)) {
      // A value survives the filters if any of its rows does.
      double all = Math.max(1, facts.rows(scan));
      beneath *= 1 - Math.pow(1 - Math.min(1, rows(op) / all), all / Math.max(1, beneath));
    }
    return Math.max(1, Math.min(beneath, rows(op)));
  }
}
