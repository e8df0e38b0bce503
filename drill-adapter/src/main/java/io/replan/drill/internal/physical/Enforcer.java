package io.replan.drill.internal.physical;

import io.replan.RefusedException;
import io.replan.drill.internal.json.Numbering;
import io.replan.drill.internal.json.ResultProject;
import io.replan.drill.internal.json.SetOps;
import io.replan.internal.Exprs;
import io.replan.internal.OpParts;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Aggregate.Phase;
import io.replan.model.Op.Join;
import io.replan.model.SortKey;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The one pass that makes a logical plan runnable: each operator gets the distribution and the
 * order that it needs, and the plan gets its removers, names, costs and ids.
 */
public final class Enforcer {
  private static final double MOST_ROWS_TO_BROADCAST = 1_000_000;
  private static final int LARGEST_TOP_N = 100_000;

  private final Logical origin;
  private final Layout layout;
  private final boolean lean;
  private final Plumbing plumbing;
  private final RuntimeFilters runtimeFilters = new RuntimeFilters();

  private Enforcer(Logical origin, Layout layout, boolean lean) {
    this.lean = lean;
    this.origin = origin;
    this.layout = layout;
    this.plumbing = new Plumbing(layout);
  }

  /** The physical form of a tree, which is the origin's root or an edit of it. */
  public static Op enforce(Op logical, Logical origin, Layout layout) {
    return Numbering.renumber(new Enforcer(origin, layout, false).place(logical, -1).op());
  }

  /**
   * The same, but a join whose sides both run on one thread gets no exchange, even if it asks for
   * one.
   */
  public static Op enforceLean(Logical origin, Layout layout) {
    return Numbering.renumber(new Enforcer(origin, layout, true).place(origin.root(), -1).op());
  }

  /** {@code top} is how many leading rows a limit above needs, or -1. */
  private Placed place(Op op, long top) {
    if (op instanceof Op.Scan scan) {
      return new Placed(
          scan.withMeta(scan.meta().withRows(Math.max(1, scan.meta().rows()))),
          layout.isParallel(scan),
          List.of(),
          List.of());
    } else if (op instanceof Op.Screen screen) {
      Placed input = fixed(screen.input(), placed -> plumbing.gather(placed, List.of()));
      return input.then(ResultProject.ensure(over(screen, input, 1)));
    } else if (op instanceof Op.Filter filter) {
      Placed input = place(filter.input(), -1);
      return input.then(Plumbing.compacted(over(filter, input, 0.5)));
    } else if (op instanceof Op.Project project) {
      return project(project, place(project.input(), top), false);
    } else if (op instanceof Op.Sort sort) {
      return plumbing.gather(
          Plumbing.sort(place(sort.input(), -1), sort.keys(), top <= LARGEST_TOP_N ? top : -1),
          sort.keys());
    } else if (op instanceof Op.Limit limit) {
      return limit(limit);
    } else if (op instanceof Op.Aggregate aggregate) {
      return aggregate(aggregate);
    } else if (op instanceof Op.Window window) {
      return window(window);
    } else if (op instanceof Join join) {
      return join(join);
    } else if (op instanceof Op.SetOp set) {
      return setOp(set);
    } else if (op instanceof Op.Opaque opaque) {
      return opaque(opaque);
    }
    throw new RefusedException(
        "an edit may not add "
            + PlanText.place(op)
            + ": exchanges and removers are placed afterwards.");
  }

  /** The operator over a new input, with its own estimate or else a share of the input's. */
  private static Op over(Op op, Placed input, double share) {
    return op.withInputs(List.of(input.op())).withMeta(estimated(op, input.rows() * share));
  }

  private static Meta estimated(Op op, double fallback) {
    return op.meta().withRows(op.meta().rows() >= 0 ? op.meta().rows() : Math.max(1, fallback));
  }

  /** An input whose last project fixes names and positions, before a move if that saves work. */
  private Placed fixed(Op input, UnaryOperator<Placed> move) {
    if (!(input instanceof Op.Project project)) {
      return move.apply(place(input, -1));
    }
    Placed below = place(project.input(), -1);
    List<Item> items = project.items();
    boolean saves =
        items.size() < below.op().columns().size() || !items.stream().allMatch(Item::passesThrough);
    boolean repeatable =
        Naming.unique(items, List.of()).equals(items)
            && items.stream().noneMatch(item -> item.column().isStar());
    return !(saves && repeatable)
        ? project(project, move.apply(below), true)
        : move.apply(project(project, below, true));
  }

  private static Placed project(Op.Project project, Placed input, boolean fixed) {
    Op source = input.op();
    List<Item> items = fixed ? project.items() : Naming.unique(project.items(), List.of());
    boolean stars =
        Stream.concat(source.columns().stream(), items.stream().map(Item::column))
            .anyMatch(Column::isStar);
    if (source instanceof Op.Project lower && !stars) {
      Map<Column, Expr> computed = Exprs.definitions(lower.items());
      if (computed.isEmpty()) {
        source = lower.input();
      } else if (!fixed && items.stream().allMatch(Item::passesThrough)) {
        items =
            items.stream()
                .map(item -> item.withExpr(computed.getOrDefault(item.column(), item.expr())))
                .toList();
        source = lower.input();
      }
    }
    // A scan or a join gives its columns in an order of its own.
    boolean idle =
        !fixed
            && !isMergeJoin(source)
            && !Ops.isOpen(source)
            && Set.copyOf(items).equals(Set.copyOf(Ops.passing(source)));
    return input.then(
        idle ? source : new Op.Project(project.meta().withRows(input.rows()), source, items));
  }

  private Placed limit(Op.Limit limit) {
    Placed input = place(limit.input(), limit.end());
    if (limit.count() == 0 && limit.input() instanceof Op.Scan scan && scan.splits() >= 0) {
      input = new Placed(input.op(), false, List.of(), List.of());
    }
    double share = limit.count() < 0 ? 1 : Math.min(1, limit.end() / Math.max(1, input.rows()));
    if (input.parallel() && limit.count() >= 0) {
      // The sender's width follows its largest cost, so the small one here narrows nothing.
      input =
          input.then(
              Plumbing.compacted(
                  over(new Op.Limit(Meta.NEW, input.op(), 0, limit.end()), input, share)));
      share = 1;
    }
    input = plumbing.gather(input, List.of());
    input = limit.count() == 0 ? plumbing.cancellable(input) : input;
    return input.then(Plumbing.compacted(over(limit, input, share)));
  }

  private Placed aggregate(Op.Aggregate logical) {
    Placed input = place(logical.input(), -1);
    List<Item> named = Naming.unique(OpParts.items(logical), List.of());
    List<Item> keys = named.subList(0, logical.keys().size());
    List<Item> calls = named.subList(keys.size(), named.size());
    Meta meta = estimated(logical, keys.isEmpty() ? 1 : input.rows() / 10);
    boolean sorted = logical.sorted() || keys.isEmpty();
    Phase phase = Phase.SINGLE;
    if (logical.phase() == Phase.BOTH
        && !input.groups(exprs(keys))
        && calls.stream().allMatch(call -> Exprs.merger(call.expr()).isPresent())) {
      List<Item> partial =
          calls.stream()
              .map(call -> new Item(new Column(call.name()), call.expr(), call.name()))
              .toList();
      input =
          group(
              new Op.Aggregate(
                  Meta.NEW.withRows(meta.rows()), input.op(), keys, partial, sorted, Phase.PARTIAL),
              input);
      Iterator<Item> first = partial.iterator();
      calls =
          calls.stream()
              .map(
                  call ->
                      call.withExpr(
                          Expr.call(
                              Exprs.merger(call.expr()).orElseThrow(),
                              first.next().column().ref())))
              .toList();
      keys = keys.stream().map(key -> key.withExpr(key.column().ref())).toList();
      phase = Phase.FINAL;
    }
    input = plumbing.group(input, exprs(keys));
    return group(new Op.Aggregate(meta, input.op(), keys, calls, sorted, phase), input);
  }

  private static Placed group(Op.Aggregate aggregate, Placed input) {
    Placed source =
        aggregate.sorted()
            ? Plumbing.sort(input, Orders.ascending(exprs(aggregate.keys())), -1)
            : input;
    List<Set<Expr>> hashed = input.groups(exprs(aggregate.keys())) ? input.hashed() : List.of();
    return new Placed(
        aggregate.withInputs(List.of(source.op())),
        input.parallel(),
        hashed,
        Orders.given(aggregate));
  }

  private static List<Expr> exprs(List<Item> items) {
    return items.stream().map(Item::expr).toList();
  }

  private Placed window(Op.Window window) {
    Placed input = place(window.input(), -1);
    List<SortKey> order = Orders.given(window);
    input =
        window.partition().isEmpty()
            ? plumbing.gather(Plumbing.sort(input, order, -1), order)
            : Plumbing.sort(plumbing.group(input, window.partition()), order, -1);
    List<Item> calls = Naming.unique(window.calls(), input.op().names().values());
    return input.then(
        new Op.Window(
            window.meta().withRows(input.rows()),
            input.op(),
            window.partition(),
            window.order(),
            calls));
  }

  private Placed join(Join join) {
    Placed left = Naming.apart(place(join.left(), -1), List.of());
    Placed right = Naming.apart(place(join.right(), -1), left.op().names().values());
    Meta meta =
        estimated(
            join,
            !join.kind().outputsRight() ? left.rows() / 2 : Math.max(left.rows(), right.rows()));
    Join.Distribution distribution =
        lean && !left.parallel() && !right.parallel()
            ? Join.Distribution.AUTO
            : join.strategy().distribution();
    List<Join.Key> shared = hashedKeys(join.keys(), left, Join.Key::left);
    if (distribution == Join.Distribution.AUTO
        && (left.parallel() || right.parallel())
        && (shared.isEmpty() || !right.isHashedOn(side(shared, Join.Key::right)))) {
      boolean small =
          left.parallel()
              && right.rows() <= MOST_ROWS_TO_BROADCAST
              && (!right.parallel() || right.rows() * 4 <= left.rows());
      boolean broadcast = join.keys().isEmpty() || (small && !join.kind().keepsUnmatchedRight());
      distribution = broadcast ? Join.Distribution.BROADCAST : Join.Distribution.REPARTITION;
    }
    if (distribution == Join.Distribution.BROADCAST) {
      right = plumbing.broadcast(right);
    } else if (distribution == Join.Distribution.REPARTITION) {
      shared = !shared.isEmpty() ? shared : hashedKeys(join.keys(), right, Join.Key::right);
      shared = !shared.isEmpty() ? shared : join.keys();
      left =
          left.isHashedOn(side(shared, Join.Key::left))
              ? left
              : plumbing.hash(left, side(shared, Join.Key::left));
      right =
          right.isHashedOn(side(shared, Join.Key::right))
              ? right
              : plumbing.hash(right, side(shared, Join.Key::right));
    }
    left = plumbing.cancellable(left);
    right = plumbing.cancellable(right);
    if (join.strategy().method() == Join.Method.MERGE) {
      left = Plumbing.sort(left, Orders.ascending(side(join.keys(), Join.Key::left)), -1);
      right = Plumbing.sort(right, Orders.ascending(side(join.keys(), Join.Key::right)), -1);
    }
    Join.Strategy strategy =
        new Join.Strategy(join.strategy().method(), distribution, join.strategy().runtimeFilter());
    Join placed =
        runtimeFilters.attach(
            new Join(
                meta, left.op(), right.op(), join.kind(), join.keys(), join.residual(), strategy));
    Op top =
        isMergeJoin(placed)
            ? new Op.Project(Meta.NEW.withRows(meta.rows()), placed, Ops.passing(placed))
            : placed;
    return new Placed(top, left.parallel(), hashedAfter(join, left, right), Orders.given(placed));
  }

  /**
   * A merge join announces its schema twice, which a hash aggregate rejects and a project absorbs.
   */
  private static boolean isMergeJoin(Op op) {
    return op instanceof Join join && join.strategy().method() == Join.Method.MERGE;
  }

  private static List<Expr> side(List<Join.Key> keys, Function<Join.Key, Expr> side) {
    return keys.stream().map(side).toList();
  }

  /** The keys by which one side is spread already; empty if it is spread by something else. */
  private static List<Join.Key> hashedKeys(
      List<Join.Key> keys, Placed input, Function<Join.Key, Expr> side) {
    List<Join.Key> found =
        input.hashed().stream()
            .flatMap(
                columns -> keys.stream().filter(key -> columns.contains(side.apply(key))).limit(1))
            .toList();
    return found.size() == input.hashed().size() ? found : List.of();
  }

  /** A column that an outer join fills with NULL no longer tells where its row is. */
  private static List<Set<Expr>> hashedAfter(Join join, Placed left, Placed right) {
    if (join.kind() != Join.Kind.INNER || right.hashed().size() != left.hashed().size()) {
      return join.kind() == Join.Kind.FULL
          ? List.of()
          : join.kind() == Join.Kind.RIGHT ? right.hashed() : left.hashed();
    }
    return IntStream.range(0, left.hashed().size())
        .mapToObj(i -> Set.copyOf(Ops.concat(left.hashed().get(i), right.hashed().get(i))))
        .toList();
  }

  private Placed setOp(Op.SetOp set) {
    List<Placed> inputs = new ArrayList<>();
    for (Op branch : set.branches()) {
      Op.Project project =
          branch instanceof Op.Project own ? own : Ops.project(branch, branch.columns());
      Collection<String> names =
          inputs.isEmpty()
              ? Naming.unique(project.items(), List.of()).stream().map(Item::name).toList()
              : inputs.get(0).op().names().values();
      inputs.add(fixed(SetOps.named(project, names), UnaryOperator.identity()));
    }
    boolean union = set.kind() == Op.SetOp.Kind.UNION;
    boolean parallel =
        union
            ? inputs.stream().allMatch(Placed::parallel)
            : inputs.stream().anyMatch(Placed::parallel);
    inputs.replaceAll(
        input ->
            !parallel
                ? plumbing.gather(input, List.of())
                : union
                    ? input
                    : plumbing.hash(
                        input, input.op().columns().stream().<Expr>map(Column::ref).toList()));
    // Drill's set operations take two inputs, and ignore a third.
    Placed result = inputs.get(0);
    for (int i = 1; i < inputs.size(); i++) {
      List<Column> outputs =
          i == inputs.size() - 1
              ? set.outputs()
              : set.outputs().stream().map(column -> new Column(column.name())).toList();
      Meta meta = set.meta().withRows(result.rows() + (union ? inputs.get(i).rows() : 0));
      result =
          new Placed(
              new Op.SetOp(
                  meta, List.of(result.op(), inputs.get(i).op()), set.kind(), set.all(), outputs),
              parallel,
              List.of(),
              List.of());
    }
    return result;
  }

  private Placed opaque(Op.Opaque opaque) {
    boolean rowWise = Logical.isRowWise(opaque);
    List<Placed> inputs =
        opaque.inputs().stream()
            .map(
                input ->
                    fixed(input, placed -> rowWise ? placed : plumbing.gather(placed, List.of())))
            .toList();
    Op whole =
        opaque
            .withInputs(
                Ops.concat(inputs.stream().map(Placed::op).toList(), origin.hiddenInputs(opaque)))
            .withMeta(estimated(opaque, inputs.isEmpty() ? 1 : inputs.get(0).rows()));
    boolean parallel = inputs.isEmpty() ? !origin.ranOnOneThread(opaque) : inputs.get(0).parallel();
    return new Placed(rowWise ? whole : Plumbing.compacted(whole), parallel, List.of(), List.of());
  }
}
