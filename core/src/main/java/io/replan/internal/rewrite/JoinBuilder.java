package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.rewrite.JoinGraph.Task;
import io.replan.internal.rewrite.JoinGraph.Unit;
import io.replan.internal.rewrite.KeyClasses.KeyClass;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;

/** Puts a group of joins together in a given order. */
public final class JoinBuilder {
  private final JoinGraph graph;
  private final List<KeyClass> classes;
  private final List<Column> outputs;

  /** For each column that an implied key has tied to others, all the columns known to equal it. */
  private final Map<Expr, Set<Expr>> equal = new HashMap<>();

  public JoinBuilder(JoinGraph graph) {
    this.graph = graph;
    this.classes = KeyClasses.of(graph);
    this.outputs = graph.top().columns();
  }

  /** The group in this order, with the same columns; refused if the order is not legal. */
  public Op build(Shape shape) {
    equal.clear();
    return assemble(shape);
  }

  /** Why an order cannot be built; empty if it can. */
  public Optional<String> obstacle(Shape shape) {
    return shape.nodes().stream()
        .flatMap(n -> obstacle(n.left().set(), n.right().set()).stream())
        .findFirst();
  }

  /** Why two sets cannot be joined: it would be wrong, or a cross join that the query has not. */
  public Optional<String> obstacle(ImmutableBitSet left, ImmutableBitSet right) {
    Optional<String> illegal = graph.obstacle(left, right);
    if (illegal.isPresent()
        || isLinked(left, right)
        || graph.joinOf(left.union(right)).isPresent()
        || graph.tasks().stream()
            .anyMatch(
                t ->
                    t.key() == null && t.reads().intersects(left) && t.reads().intersects(right))) {
      return illegal;
    }
    for (KeyClass keys : classes) {
      if (keys.impliesKey(left, right)) {
        return Optional.of(
            graph.describe(left)
                + " and "
                + graph.describe(right)
                + " are linked only through another table, and "
                + graph.types().mismatch(keys.members().keySet())
                + ".");
      }
    }
    ImmutableBitSet reached = neighbours(left);
    ImmutableBitSet partners = reached.except(left);
    for (int i = 0; i < graph.inputs().size(); i++) {
      reached = neighbours(reached);
    }
    return !reached.intersects(right)
        ? Optional.empty()
        : Optional.of(
            "no condition links "
                + graph.describe(left)
                + " with "
                + graph.describe(right)
                + ", so that would be a cross join. "
                + graph.describe(left)
                + " joins with: "
                + PlanText.list(partners.toList().stream().map(graph::name).toList())
                + ".");
  }

  /** The set, and the inputs that share a key with it. */
  private ImmutableBitSet neighbours(ImmutableBitSet set) {
    return Stream.concat(
            graph.tasks().stream().filter(t -> t.key() != null).map(Task::reads),
            graph.units().stream()
                .filter(u -> !u.join.keys().isEmpty())
                .map(u -> u.inner.union(u.anchor)))
        .filter(set::intersects)
        .reduce(set, ImmutableBitSet::union);
  }

  /** Whether a key, written or implied, or an outer or semi join links two sets. */
  public boolean isLinked(ImmutableBitSet left, ImmutableBitSet right) {
    return graph.unitBetween(left, right).isPresent()
        || ready(left, right).stream().anyMatch(task -> oriented(task, left, right).isPresent())
        || !implied(left, right).isEmpty();
  }

  private List<KeyClass> implied(ImmutableBitSet left, ImmutableBitSet right) {
    return classes.stream()
        .filter(
            c -> c.impliesKey(left, right) && graph.types().compareExactly(c.members().keySet()))
        .toList();
  }

  private List<Task> ready(ImmutableBitSet left, ImmutableBitSet right) {
    ImmutableBitSet both = left.union(right);
    return graph.tasks().stream()
        .filter(
            t ->
                both.contains(t.needs()) && !left.contains(t.needs()) && !right.contains(t.needs()))
        .collect(Collectors.toCollection(ArrayList::new));
  }

  private Optional<Join.Key> oriented(Task task, ImmutableBitSet left, ImmutableBitSet right) {
    Join.Key key = task.key();
    return key == null
        ? Optional.empty()
        : Stream.of(key, key.swapped())
            .filter(
                k ->
                    left.contains(graph.origin(List.of(k.left())))
                        && right.contains(graph.origin(List.of(k.right()))))
            .findFirst();
  }

  private Op assemble(Shape shape) {
    Op op;
    List<Task> ready;
    if (shape instanceof Shape.Node node) {
      ImmutableBitSet left = node.left().set();
      ImmutableBitSet right = node.right().set();
      Op probe = assemble(node.left());
      Op build = assemble(node.right());
      Optional<String> obstacle = obstacle(left, right);
      if (obstacle.isPresent()) {
        throw new RefusedException(obstacle.get());
      }
      ready = ready(left, right);
      Optional<Unit> unit = graph.unitBetween(left, right);
      op =
          keepChoices(
              unit.isPresent()
                  ? attach(unit.get(), probe, build, right)
                  : inner(probe, build, left, right, ready),
              node);
    } else {
      op = graph.inputs().get(((Shape.Leaf) shape).index());
      ready = graph.tasks().stream().filter(task -> task.needs().equals(shape.set())).toList();
    }
    return Ops.narrow(perform(op, ready), neededAfter(shape.set()));
  }

  private Join attach(Unit unit, Op probe, Op build, ImmutableBitSet right) {
    Join old = unit.join;
    Join.Strategy strategy =
        old.keys().isEmpty() || !old.residual().equals(Expr.TRUE)
            ? Join.Strategy.LOOP
            : Join.Strategy.HASH;
    boolean straight = right.contains(unit.inner);
    Join join =
        new Join(
            Meta.NEW,
            straight ? probe : build,
            straight ? build : probe,
            old.kind(),
            old.keys(),
            old.residual(),
            strategy);
    return straight ? join : Joins.swap(join, graph.types());
  }

  private Join inner(
      Op probe, Op build, ImmutableBitSet left, ImmutableBitSet right, List<Task> ready) {
    List<Join.Key> keys = new ArrayList<>();
    for (Iterator<Task> tasks = ready.iterator(); tasks.hasNext(); ) {
      Optional<Join.Key> key = oriented(tasks.next(), left, right);
      if (key.isPresent()) {
        tasks.remove();
        if (keys.stream().noneMatch(k -> repeats(k, key.get()))) {
          keys.add(key.get());
        }
      }
    }
    for (KeyClass implied : implied(left, right)) {
      Join.Key key =
          new Join.Key(
              present(implied.within(left), probe), present(implied.within(right), build), false);
      keys.add(key);
      Set<Expr> tied = new HashSet<>(equalTo(key.left()));
      tied.addAll(equalTo(key.right()));
      tied.forEach(member -> equal.put(member, tied));
    }
    List<Expr> residual = new ArrayList<>();
    while (keys.isEmpty()
        && !ready.isEmpty()
        && ready.get(0).safe()
        && !ready.get(0).conditions().isEmpty()) {
      residual.addAll(ready.remove(0).conditions());
    }
    return new Join(
        Meta.NEW,
        probe,
        build,
        Join.Kind.INNER,
        keys,
        Exprs.and(residual),
        keys.isEmpty() ? Join.Strategy.LOOP : Join.Strategy.HASH);
  }

  private Set<Expr> equalTo(Expr column) {
    return equal.getOrDefault(column, Set.of(column));
  }

  private boolean repeats(Join.Key first, Join.Key second) {
    return !first.nullSafe()
        && equalTo(first.left()).contains(second.left())
        && equalTo(first.right()).contains(second.right());
  }

  private static Expr present(List<Expr> members, Op input) {
    List<Column> columns = input.columns();
    return members.stream()
        .filter(member -> columns.containsAll(member.columns()))
        .findFirst()
        .orElseThrow();
  }

  /** A join that the plan already had, with the same sides, keeps its estimate and its strategy. */
  private Join keepChoices(Join join, Shape.Node node) {
    boolean existed =
        graph.shape().nodes().stream()
            .anyMatch(
                old ->
                    old.left().set().equals(node.left().set())
                        && old.right().set().equals(node.right().set()));
    return graph
        .joinOf(node.set())
        .filter(
            old ->
                existed
                    && old.kind() == join.kind()
                    && old.keys().isEmpty() == join.keys().isEmpty())
        .map(old -> (Join) join.withStrategy(old.strategy()).withMeta(old.meta()))
        .orElse(join);
  }

  /** Does tasks in their original order. One that can throw gets an operator of its own. */
  private static Op perform(Op input, List<Task> tasks) {
    Op op = input;
    List<Expr> conditions = new ArrayList<>();
    List<Item> items = new ArrayList<>();
    for (Task task : tasks) {
      Set<Column> reads = Exprs.columns(task.expressions());
      if (task.items().isEmpty()
          || items.stream().anyMatch(item -> reads.contains(item.column()))) {
        op = Ops.extend(op, items);
        items.clear();
      }
      Join.Key key = task.key();
      if (task.safe() && task.items().isEmpty()) {
        conditions.addAll(key == null ? task.conditions() : List.of(Exprs.condition(key)));
      } else {
        op = Ops.filter(Ops.filter(op, conditions), task.conditions());
        conditions.clear();
        items.addAll(task.items());
      }
    }
    return Ops.extend(Ops.filter(op, conditions), items);
  }

  private Set<Column> neededAfter(ImmutableBitSet set) {
    Set<Column> needed = new HashSet<>(outputs);
    graph.tasks().stream()
        .filter(task -> !set.contains(task.needs()))
        .forEach(task -> needed.addAll(Exprs.columns(task.expressions())));
    graph.units().stream()
        .filter(unit -> !unit.isJoinedIn(set))
        .forEach(unit -> needed.addAll(Ops.reads(unit.join)));
    return needed;
  }
}
