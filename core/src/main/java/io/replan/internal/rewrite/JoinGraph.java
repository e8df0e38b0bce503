package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.JoinOrder;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * One group of joins, with the filters and projects between them, taken apart so that it can be put
 * together in another order. Each piece of work records the inputs that must be joined before it.
 */
public final class JoinGraph {
  /**
   * Work that is done as soon as the inputs that it needs are joined: an equality of an inner join,
   * conditions, or computed columns.
   *
   * @param reads the inputs whose columns it reads
   * @param scope the side of an outer join within which it lies
   */
  public record Task(
      ImmutableBitSet needs,
      ImmutableBitSet reads,
      Join.@Nullable Key key,
      List<Expr> conditions,
      List<Item> items,
      boolean safe,
      Object scope) {
    public List<Expr> expressions() {
      return key != null
          ? List.of(key.left(), key.right())
          : Ops.concat(conditions, items.stream().map(Item::expr).toList());
    }
  }

  /** The optional side of an outer, semi or anti join, which joins the rest as a whole. */
  public static final class Unit {
    /** The join, turned so that this unit is on its right, except for the left of a full join. */
    final Join join;

    final ImmutableBitSet inner;
    final ImmutableBitSet anchor;

    /** The inner inputs, and those of later left joins that may join them first. */
    ImmutableBitSet reach;

    Unit(Join join, ImmutableBitSet inner, ImmutableBitSet anchor, ImmutableBitSet reach) {
      this.join = join;
      this.inner = inner;
      this.anchor = anchor;
      this.reach = reach;
    }

    public Join join() {
      return join;
    }

    /** The inputs of the optional side. */
    public ImmutableBitSet inner() {
      return inner;
    }

    /** The inputs that must be on the other side. */
    public ImmutableBitSet anchor() {
      return anchor;
    }

    boolean isJoinedIn(ImmutableBitSet set) {
      return set.contains(inner) && set.contains(anchor);
    }
  }

  private final Op top;
  private final Safety safety;
  private final List<Op> inputs = new ArrayList<>();
  private final List<Task> tasks = new ArrayList<>();
  private final List<Unit> units = new ArrayList<>();
  private final Map<Column, ImmutableBitSet> origins = new HashMap<>();
  private final Map<ImmutableBitSet, Join> joins = new HashMap<>();
  private final Set<Column> tested = new HashSet<>();
  private final Shape shape;

  private JoinGraph(Op top, Safety safety) {
    this.top = top;
    this.safety = safety;
    this.shape = add(top, top);
  }

  /** The group that a join belongs to. */
  public static JoinGraph around(Op root, Join join, Safety safety) {
    if (!isTransparent(join)) {
      throw new RefusedException(
          PlanText.place(join)
              + " calls a function that may not be deterministic, so it stays where it is.");
    }
    List<Op> path = Ops.path(root, join);
    Op top = join;
    for (int i = path.size() - 2; i >= 0 && isTransparent(path.get(i)); i--) {
      top = path.get(i) instanceof Op.Project ? top : path.get(i);
    }
    return new JoinGraph(top, safety);
  }

  /** Every group in a plan, the upper ones first. */
  public static List<JoinGraph> all(Op root, Safety safety) {
    List<JoinGraph> graphs = new ArrayList<>();
    List<Op> below = root.inputs();
    if (!(root instanceof Op.Project) && reachesJoin(root)) {
      graphs.add(new JoinGraph(root, safety));
      below = graphs.get(0).inputs;
    }
    below.forEach(input -> graphs.addAll(all(input, safety)));
    return graphs;
  }

  private static boolean isTransparent(Op op) {
    return (op instanceof Join
            || op instanceof Op.Filter
            || (op instanceof Op.Project project && !Ops.readsBareStar(project)))
        && op.expressions().stream().allMatch(Safety::isDeterministic);
  }

  private static boolean reachesJoin(Op op) {
    return isTransparent(op) && (op instanceof Join || reachesJoin(op.inputs().get(0)));
  }

  private Shape add(Op op, Object scope) {
    if (!reachesJoin(op)) {
      Shape leaf = new Shape.Leaf(inputs.size());
      op.columns().forEach(column -> origins.put(column, leaf.set()));
      inputs.add(op);
      return leaf;
    } else if (op instanceof Op.Project project) {
      return addProject(project, scope);
    }
    tested.addAll(Ops.reads(op));
    if (op instanceof Join join) {
      return addJoin(join, scope);
    }
    Shape below = add(op.inputs().get(0), scope);
    addConditions(((Op.Filter) op).condition(), below.set(), scope);
    return below;
  }

  private Shape addProject(Op.Project project, Object scope) {
    List<Item> computed = project.items().stream().filter(item -> !item.passesThrough()).toList();
    computed.stream()
        .filter(item -> tested.contains(item.column()))
        .forEach(item -> tested.addAll(item.expr().columns()));
    Shape below = add(project.input(), scope);
    for (Item item : computed) {
      ImmutableBitSet reads = origin(List.of(item.expr()));
      boolean early =
          tested.contains(item.column()) && !reads.isEmpty() && safety.isSafe(item.expr());
      ImmutableBitSet needs = early ? close(reads) : below.set();
      origins.put(item.column(), needs);
      tasks.add(new Task(needs, reads, null, List.of(), List.of(item), early, scope));
    }
    return below;
  }

  /** Conditions that can throw wait for everything that was beneath them, and stay together. */
  private void addConditions(Expr condition, ImmutableBitSet beneath, Object scope) {
    List<Expr> risky = new ArrayList<>();
    for (Expr conjunct : Exprs.conjuncts(condition)) {
      if (safety.isSafe(conjunct)) {
        ImmutableBitSet reads = origin(List.of(conjunct));
        tasks.add(
            new Task(
                reads.isEmpty() ? beneath : close(reads),
                reads,
                null,
                List.of(conjunct),
                List.of(),
                true,
                scope));
      } else {
        risky.add(conjunct);
      }
    }
    if (!risky.isEmpty()) {
      tasks.add(new Task(beneath, origin(risky), null, risky, List.of(), false, scope));
    }
  }

  private Shape addJoin(Join join, Object scope) {
    Join.Kind kind = join.kind();
    Shape left = add(join.left(), kind.keepsUnmatchedRight() ? new Object() : scope);
    Shape right =
        add(
            join.right(),
            kind == Join.Kind.INNER || kind == Join.Kind.RIGHT ? scope : new Object());
    Shape both = Shape.join(left, right);
    joins.put(both.set(), join);
    switch (kind) {
      case INNER -> {
        for (Join.Key key : join.keys()) {
          ImmutableBitSet reads = origin(List.of(key.left(), key.right()));
          tasks.add(new Task(close(reads), reads, key, List.of(), List.of(), true, scope));
        }
        addConditions(join.residual(), both.set(), scope);
      }
      case FULL -> {
        units.add(new Unit(join, right.set(), left.set(), right.set()));
        units.add(new Unit(join, left.set(), right.set(), left.set()));
      }
      case RIGHT -> addUnit(Joins.mirror(join), right.set(), left);
      default -> addUnit(join, left.set(), right);
    }
    return both;
  }

  /**
   * {@code (a LEFT b) LEFT c} and {@code a LEFT (b LEFT c)} are the same if c joins b alone, on a
   * key that NULL cannot match. Both become two units, with c within b's reach.
   */
  private void addUnit(Join join, ImmutableBitSet preserved, Shape optional) {
    ImmutableBitSet reads = origin(join.expressions());
    ImmutableBitSet inner = optional.set();
    for (int i = units.size() - 1; i >= 0 && join.kind() == Join.Kind.LEFT; i--) {
      Unit last = units.get(i);
      ImmutableBitSet part = last.reach;
      if (inner.contains(part)
          && inner.contains(last.anchor)
          && isStrictLeft(last.join)
          && !reads.intersects(part)
          && tasks.stream().noneMatch(t -> t.needs().intersects(part) && !part.contains(t.needs()))
          && units.stream()
              .noneMatch(
                  u ->
                      u != last
                          && u.anchor.union(u.inner).intersects(part)
                          && !part.contains(u.inner))) {
        inner = inner.except(part);
      }
    }
    ImmutableBitSet wanted = reads.intersect(preserved);
    boolean free = !wanted.isEmpty() && safety.isSafe(join.residual());
    ImmutableBitSet anchor = free ? close(wanted) : preserved;
    if (free && isStrictLeft(join)) {
      List<Unit> hosts =
          units.stream()
              .filter(u -> u.join.kind() == Join.Kind.LEFT && u.reach.contains(wanted))
              .toList();
      ImmutableBitSet near = close(wanted, hosts);
      if (hosts.stream().allMatch(host -> host.reach.contains(near))) {
        anchor = near;
        hosts.forEach(host -> host.reach = host.reach.union(optional.set()));
      }
    }
    units.add(new Unit(join, inner, anchor, optional.set()));
  }

  private static boolean isStrictLeft(Join join) {
    return join.kind() == Join.Kind.LEFT
        && join.keys().stream().anyMatch(k -> !k.nullSafe() && k.left() instanceof Expr.Ref);
  }

  /** The inputs from which these expressions' columns come. */
  public ImmutableBitSet origin(List<Expr> exprs) {
    ImmutableBitSet set = ImmutableBitSet.of();
    for (Column column : Exprs.columns(exprs)) {
      set = set.union(origins.getOrDefault(column, ImmutableBitSet.of()));
    }
    return set;
  }

  private ImmutableBitSet close(ImmutableBitSet set) {
    return close(set, List.of());
  }

  /** Adds what must be joined before the set's optional columns have been filled with NULL. */
  ImmutableBitSet close(ImmutableBitSet set, List<Unit> except) {
    ImmutableBitSet closed = set;
    for (ImmutableBitSet before = ImmutableBitSet.of(); !before.equals(closed); ) {
      before = closed;
      for (Unit unit : units) {
        if (unit.inner.intersects(closed) && !except.contains(unit)) {
          closed = closed.union(unit.inner).union(unit.anchor);
        }
      }
    }
    return closed;
  }

  /** The outer, semi or anti join that joining these two sets carries out, if any. */
  public Optional<Unit> unitBetween(ImmutableBitSet left, ImmutableBitSet right) {
    ImmutableBitSet both = left.union(right);
    return units.stream()
        .filter(u -> u.isJoinedIn(both) && !u.isJoinedIn(left) && !u.isJoinedIn(right))
        .findFirst();
  }

  /** Why joining two sets, each of them legal, would change the answer; empty if it would not. */
  public Optional<String> obstacle(ImmutableBitSet left, ImmutableBitSet right) {
    ImmutableBitSet both = left.union(right);
    Join carried = null;
    for (Unit unit : units) {
      boolean legal = true;
      if (!unit.isJoinedIn(both)) {
        legal = !unit.inner.intersects(both) || unit.reach.contains(both);
      } else if (!unit.isJoinedIn(left) && !unit.isJoinedIn(right)) {
        legal =
            (carried == null || carried == unit.join)
                && (attaches(unit, left, right) || attaches(unit, right, left));
        carried = unit.join;
      }
      if (!legal) {
        return Optional.of(
            "joining "
                + describe(left)
                + " with "
                + describe(right)
                + " would change the answer of "
                + PlanText.place(unit.join)
                + ". Join "
                + describe(unit.inner)
                + (unit.inner.cardinality() > 1 ? ", as one group," : "")
                + " to an input that already holds "
                + describe(unit.anchor)
                + ".");
      }
    }
    return Optional.empty();
  }

  private static boolean attaches(Unit unit, ImmutableBitSet preserved, ImmutableBitSet optional) {
    return preserved.contains(unit.anchor)
        && optional.contains(unit.inner)
        && unit.reach.contains(optional);
  }

  /** A name for an input that no other input of the group goes by. */
  public String name(int input) {
    return Tables.nameOf(inputs.get(input));
  }

  public String describe(ImmutableBitSet set) {
    String names = set.toList().stream().map(this::name).collect(Collectors.joining(" "));
    return set.cardinality() > 1 ? "(" + names + ")" : names;
  }

  /** An order as users write it. */
  public JoinOrder order(Shape of) {
    return of instanceof Shape.Node node
        ? new JoinOrder.Pair(order(node.left()), order(node.right()))
        : new JoinOrder.Table(name(((Shape.Leaf) of).index()));
  }

  /** The top operator of the group. */
  public Op top() {
    return top;
  }

  /** The order in which the plan joins now. */
  public Shape shape() {
    return shape;
  }

  public List<Op> inputs() {
    return inputs;
  }

  public List<Task> tasks() {
    return tasks;
  }

  public List<Unit> units() {
    return units;
  }

  public Types types() {
    return safety.types();
  }

  /** The plan's own join of exactly these inputs, if it has one. */
  public Optional<Join> joinOf(ImmutableBitSet set) {
    return Optional.ofNullable(joins.get(set));
  }
}
