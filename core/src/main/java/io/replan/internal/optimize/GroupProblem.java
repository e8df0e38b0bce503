package io.replan.internal.optimize;

import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.JoinBuilder;
import io.replan.internal.rewrite.JoinGraph;
import io.replan.internal.rewrite.KeyClasses;
import io.replan.internal.rewrite.KeyClasses.KeyClass;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.calcite.util.ImmutableBitSet;

/** The search problem of one group of joins in a plan. */
final class GroupProblem implements JoinProblem {
  /** What the rows of a set are multiplied by once it holds these inputs. */
  private record Factor(ImmutableBitSet inputs, double value) {}

  /** A column of a class of equal keys. */
  private record Member(ImmutableBitSet needs, Expr column, double distinct) {}

  /** A column, which an input carries upwards until a set of inputs has been joined. */
  private record Carried(int input, ImmutableBitSet until, double width) {}

  private final JoinGraph graph;
  private final JoinBuilder builder;
  private final List<Planned> inputs;
  private final Planner planner;
  private final List<List<Member>> classes = new ArrayList<>();
  private final List<Factor> factors = new ArrayList<>();
  private final List<Factor> corrections = new ArrayList<>();
  private final List<Carried> carried = new ArrayList<>();
  private final ImmutableBitSet[] neighbours;
  private boolean plain;

  GroupProblem(JoinGraph graph, List<Planned> inputs, Planner planner) {
    this.graph = graph;
    this.builder = new JoinBuilder(graph);
    this.inputs = inputs;
    this.planner = planner;
    this.neighbours = new ImmutableBitSet[inputs.size()];
    Arrays.fill(neighbours, ImmutableBitSet.of());
    plain = graph.units().isEmpty();
    KeyClasses.of(graph).forEach(this::addClass);
    addCompositeKeys();
    graph.tasks().forEach(this::addTask);
    graph.units().forEach(this::addUnit);
    connect();
    addColumns();
    planner.observed().all().forEach(this::addObserved);
  }

  private void link(ImmutableBitSet set) {
    set.forEach((Integer i) -> neighbours[i] = neighbours[i].union(set.clear(i)));
  }

  private double distinct(List<Expr> columns) {
    double product = 1;
    for (int input : graph.origin(columns)) {
      Op op = graph.inputs().get(input);
      List<Column> own = op.columns().stream().filter(Exprs.columns(columns)::contains).toList();
      product *= own.isEmpty() ? inputs.get(input).rows() : planner.distinct(op, own);
    }
    return Math.max(1, product);
  }

  private void addClass(KeyClass keys) {
    classes.add(
        keys.members().entrySet().stream()
            .map(e -> new Member(e.getValue(), e.getKey(), distinct(List.of(e.getKey()))))
            .toList());
    keys.tasks().forEach(task -> link(task.needs()));
    plain &= keys.tasks().stream().allMatch(task -> task.needs().cardinality() == 2);
    if (keys.members().size() > 2 && graph.types().compareExactly(keys.members().keySet())) {
      link(keys.members().values().stream().reduce(ImmutableBitSet.of(), ImmutableBitSet::union));
    }
  }

  /**
   * The columns of one key are seldom independent, so two inputs that share several count them
   * together.
   */
  private void addCompositeKeys() {
    Map<List<ImmutableBitSet>, List<List<Member>>> shared = new LinkedHashMap<>();
    for (List<Member> members : classes) {
      for (Member a : members) {
        members.stream()
            .filter(b -> a.needs().compareTo(b.needs()) < 0)
            .forEach(
                b ->
                    shared
                        .computeIfAbsent(List.of(a.needs(), b.needs()), k -> new ArrayList<>())
                        .add(List.of(a, b)));
      }
    }
    shared.forEach(
        (sides, pairs) -> {
          if (pairs.size() > 1) {
            double apart =
                pairs.stream()
                    .mapToDouble(pair -> Math.max(pair.get(0).distinct(), pair.get(1).distinct()))
                    .reduce(1, (a, b) -> a * b);
            double together =
                Math.max(
                    distinct(pairs.stream().map(pair -> pair.get(0).column()).toList()),
                    distinct(pairs.stream().map(pair -> pair.get(1).column()).toList()));
            factors.add(
                new Factor(sides.get(0).union(sides.get(1)), Math.max(1, apart / together)));
          }
        });
  }

  private void addTask(JoinGraph.Task task) {
    Op.Join.Key key = task.key();
    if (key != null && key.nullSafe()) {
      link(task.needs());
      plain &= task.needs().cardinality() == 2;
      factors.add(
          new Factor(
              task.needs(),
              1 / Math.max(distinct(List.of(key.left())), distinct(List.of(key.right())))));
    } else if (!task.conditions().isEmpty()) {
      factors.add(
          new Factor(task.needs(), Math.max(0.1, Selectivity.of(Exprs.and(task.conditions())))));
    }
  }

  private void addUnit(JoinGraph.Unit unit) {
    Op.Join join = unit.join();
    ImmutableBitSet both = unit.inner().union(unit.anchor());
    link(both);
    double inner = rows(unit.inner());
    double wanted = distinct(join.keys().stream().map(Op.Join.Key::left).toList());
    double offered =
        Math.min(inner, distinct(join.keys().stream().map(Op.Join.Key::right).toList()));
    double matches =
        join.keys().isEmpty()
            ? inner * Selectivity.of(join.residual())
            : inner / Math.max(wanted, offered);
    double share =
        join.kind() == Op.Join.Kind.SEMI ? Math.min(1, offered / wanted) : Math.max(1, matches);
    // A full join has two units, and the first stands for both.
    if (graph.units().stream().filter(other -> other.join() == join).findFirst().orElseThrow()
        == unit) {
      factors.add(new Factor(both, share / inner));
    }
  }

  /** Parts with no key between them are linked by their conditions or, failing that, crossed. */
  private void connect() {
    for (JoinGraph.Task task : graph.tasks()) {
      if (!task.reads().isEmpty() && !reach(task.reads().nth(0)).contains(task.reads())) {
        link(task.reads());
        plain = false;
      }
    }
    for (int i = 1; i < size(); i++) {
      if (!reach(0).get(i)) {
        link(reach(0).union(reach(i)));
        plain = false;
      }
    }
  }

  private ImmutableBitSet reach(int start) {
    ImmutableBitSet reached = ImmutableBitSet.of(start);
    for (ImmutableBitSet fresh = reached; !fresh.isEmpty(); reached = reached.union(fresh)) {
      fresh =
          fresh.toList().stream()
              .map(i -> neighbours[i])
              .reduce(ImmutableBitSet.of(), ImmutableBitSet::union)
              .except(reached);
    }
    return reached;
  }

  private void addColumns() {
    Map<Column, ImmutableBitSet> until = new LinkedHashMap<>();
    graph
        .tasks()
        .forEach(
            task ->
                Exprs.columns(task.expressions())
                    .forEach(column -> until.merge(column, task.needs(), ImmutableBitSet::union)));
    graph
        .units()
        .forEach(
            unit ->
                Ops.reads(unit.join())
                    .forEach(
                        column ->
                            until.merge(
                                column,
                                unit.inner().union(unit.anchor()),
                                ImmutableBitSet::union)));
    planner.needed(graph.top()).forEach(column -> until.put(column, ImmutableBitSet.of(size())));
    until.forEach(
        (column, last) ->
            graph.origin(List.of(column.ref())).toList().stream()
                .limit(1)
                .forEach(
                    input ->
                        carried.add(new Carried(input, last, planner.width(List.of(column))))));
  }

  private void addObserved(Observed.Key key, double seen) {
    List<Integer> members =
        IntStream.range(0, size())
            .filter(i -> key.tables().containsAll(Tables.names(graph.inputs().get(i))))
            .boxed()
            .toList();
    if (members.size() > 1
        && key.equals(Observed.Key.of(members.stream().map(graph.inputs()::get).toList()))) {
      ImmutableBitSet set = ImmutableBitSet.of(members);
      corrections.add(
          new Factor(set, planner.noteObserved(graph.describe(set), seen) / estimate(set)));
      corrections.sort(Comparator.comparingInt(correction -> -correction.inputs().cardinality()));
    }
  }

  private double estimate(ImmutableBitSet set) {
    double rows = 1;
    for (int input : set) {
      rows *= inputs.get(input).rows();
    }
    for (List<Member> members : classes) {
      double fewest = Double.POSITIVE_INFINITY;
      for (Member member : members) {
        if (set.contains(member.needs())) {
          rows /= fewest == Double.POSITIVE_INFINITY ? 1 : Math.max(fewest, member.distinct());
          fewest = Math.min(fewest, member.distinct());
        }
      }
    }
    for (Factor factor : factors) {
      rows *= set.contains(factor.inputs()) ? factor.value() : 1;
    }
    return Math.min(Math.max(1, rows), 1e30);
  }

  @Override
  public double rows(ImmutableBitSet set) {
    double rows = estimate(set);
    ImmutableBitSet rest = set;
    for (Factor correction : corrections) {
      if (rest.contains(correction.inputs())) {
        rows *= correction.value();
        rest = rest.except(correction.inputs());
      }
    }
    return Math.max(1, rows);
  }

  @Override
  public double width(ImmutableBitSet set) {
    double width = 0;
    for (Carried column : carried) {
      width += set.get(column.input()) && !set.contains(column.until()) ? column.width() : 0;
    }
    return Math.max(1, width);
  }

  @Override
  public int size() {
    return inputs.size();
  }

  @Override
  public ImmutableBitSet neighbours(int input) {
    return neighbours[input];
  }

  @Override
  public boolean isParallel(int input) {
    return inputs.get(input).parallel();
  }

  @Override
  public boolean isPlain() {
    return plain;
  }

  @Override
  public Way way(ImmutableBitSet probe, ImmutableBitSet build) {
    if (graph.obstacle(probe, build).isPresent()) {
      return Way.NONE;
    }
    JoinGraph.Unit unit = graph.unitBetween(probe, build).orElse(null);
    if (unit == null) {
      return builder.isLinked(probe, build)
          ? Way.HASH
          : builder.obstacle(probe, build).isEmpty() ? Way.LOOP : Way.NONE;
    }
    Op.Join join = unit.join();
    boolean straight = build.contains(unit.inner());
    if (join.keys().isEmpty() || !join.residual().equals(Expr.TRUE)) {
      return straight ? Way.LOOP : Way.NONE;
    } else if (join.kind() == Op.Join.Kind.SEMI && !straight) {
      return join.keys().stream()
              .allMatch(key -> graph.types().compareExactly(List.of(key.left(), key.right())))
          ? Way.DISTINCT_PROBE
          : Way.NONE;
    }
    if (straight && join.kind() != Op.Join.Kind.FULL) {
      return Way.HASH;
    }
    return planner.canBuildOnPreserved() ? Way.PRESERVING : Way.NONE;
  }
}
