package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.Rows;
import io.replan.internal.Exprs;
import io.replan.internal.JoinOrder;
import io.replan.internal.Ops;
import io.replan.internal.Step;
import io.replan.internal.rewrite.JoinBuilder;
import io.replan.internal.rewrite.JoinGraph;
import io.replan.internal.rewrite.Probe;
import io.replan.internal.rewrite.ReorderJoins;
import io.replan.internal.rewrite.Safety;
import io.replan.internal.rewrite.Shape;
import io.replan.internal.rewrite.Types;
import io.replan.model.Expr;
import io.replan.model.Op;
import io.replan.model.Op.Join.Kind;
import io.replan.pdw.internal.edit.FromClause.Input;
import io.replan.pdw.internal.edit.FromClause.Join;
import io.replan.pdw.internal.edit.FromClause.Part;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Risk;
import io.replan.pdw.internal.sql.Span;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Writes a FROM clause in another order. Core decides what is legal and where conditions go. */
final class Reorder implements JoinModel.Style, Probe {
  /** A part of the new clause, and conditions on it that no ON has taken yet. */
  private record Lowered(Part part, List<Span> pending) {}

  private final Draft draft;
  private final Inputs inputs;
  private final Block block;
  private final JoinModel model;
  private final Conditions conditions;
  private final Map<Relation, String> names = new HashMap<>();

  /** The text of each lifted condition; for a key, under the set of its two columns. */
  private final Map<Object, Span> written = new HashMap<>();

  private final List<Set<String>> groups = new ArrayList<>();
  private final List<Joined> keptHints = new ArrayList<>();

  private Reorder(Draft draft, Block block) {
    this.draft = draft;
    this.inputs = draft.inputs();
    this.block = block;
    model = new JoinModel(draft.tree());
    conditions = new Conditions(draft.tree(), block);
    for (Relation relation : block.relations()) {
      String name = inputs.name(relation);
      while (names.containsValue(name)) {
        name += "'";
      }
      names.put(relation, name);
    }
  }

  static Draft apply(Draft draft, Step step) {
    JoinOrder order = JoinOrder.parse(step.get("order"));
    List<Relation> named = draft.inputs().meet(order.tables());
    Reorder reorder = new Reorder(draft, named.get(0).block());
    Draft ordered = reorder.write(reorder.rename(order, named.iterator()));
    return JoinHints.noteFixedOrder(Options.FORCE_ORDER.set(ordered, "FORCE ORDER"))
        .request(step, reorder.groups);
  }

  /** Joins all inputs of one FROM clause from left to right. */
  static Draft inLine(Draft draft, List<Relation> order) {
    Reorder reorder = new Reorder(draft, order.get(0).block());
    return reorder.write(
        order.stream().map(reorder::table).reduce(JoinOrder.Pair::new).orElseThrow());
  }

  private JoinOrder table(Relation relation) {
    return new JoinOrder.Table(Objects.requireNonNull(names.get(relation)));
  }

  private JoinOrder rename(JoinOrder order, Iterator<Relation> relations) {
    return order instanceof JoinOrder.Pair pair
        ? new JoinOrder.Pair(rename(pair.left(), relations), rename(pair.right(), relations))
        : table(relations.next());
  }

  private Draft write(JoinOrder order) {
    for (Joined join : block.joins()) {
      if (Risk.variesByRow(join.isApply() ? ((Relation) join.right()).span() : join.on())) {
        throw new RefusedException(
            "the join with %s calls a function that may not be deterministic, so it stays where it is."
                .formatted(inputs.describe(join.right())));
      }
    }
    Op root = model.lift(Objects.requireNonNull(block.from()), conditions, this);
    JoinGraph graph = JoinGraph.around(root, (Op.Join) root, new Safety(new Types(root, this)));
    Shape shape;
    try {
      shape = ReorderJoins.complete(graph, ReorderJoins.shapeOf(root, graph, order));
    } catch (RefusedException e) {
      throw new RefusedException(
          String.valueOf(e.getMessage()).replace("the hash ", "the ")
              + inputs.unbound(block.fromClause()));
    }
    shape.nodes().forEach(node -> groups.add(inputs.tables(relations(node))));
    if (shape.equals(graph.shape())) {
      return draft;
    }
    Lowered top = lower(new JoinBuilder(graph).build(straight(graph, shape)), shape);
    Draft result =
        draft.with(
            new FromClause(draft, block)
                .write(top.part(), Ops.concat(conditions.rest(), top.pending())));
    for (Joined join : block.joins()) {
      if (!join.hint().isEmpty() && !keptHints.contains(join)) {
        result =
            result.note(
                "The new order has no join with %s on its right, so that %s hint is gone."
                    .formatted(inputs.describe(join.right()), join.hint()));
      }
    }
    return result;
  }

  private List<Relation> relations(Shape shape) {
    return shape.set().toList().stream().map(block.relations()::get).toList();
  }

  /** The order with every optional side on the right, where core builds any outer join. */
  private static Shape straight(JoinGraph graph, Shape shape) {
    if (!(shape instanceof Shape.Node node)) {
      return shape;
    }
    Shape left = straight(graph, node.left());
    Shape right = straight(graph, node.right());
    return graph
            .unitBetween(left.set(), right.set())
            .filter(u -> left.set().contains(u.inner()))
            .isPresent()
        ? Shape.join(right, left)
        : Shape.join(left, right);
  }

  private Lowered lower(Op op, Shape shape) {
    if (op instanceof Op.Join join) {
      return lowerJoin(join, (Shape.Node) shape);
    } else if (op instanceof Op.Scan) {
      return new Lowered(new Input(relations(shape).get(0)), List.of());
    }
    Lowered below = lower(op.inputs().get(0), shape);
    List<Span> more = op instanceof Op.Filter filter ? spans(filter.condition()) : List.of();
    if (below.part() instanceof Join join && join.kind() == Kind.INNER && !isApply(join.right())) {
      List<Span> all = Ops.concat(join.written(), more);
      return new Lowered(
          join(join.left(), join.right(), Kind.INNER, all, join.implied()), List.of());
    }
    return new Lowered(below.part(), Ops.concat(below.pending(), more));
  }

  private Lowered lowerJoin(Op.Join join, Shape.Node node) {
    String first = join.left().find(Op.Scan.class).get(0).name();
    boolean turned = relations(node.right()).stream().anyMatch(r -> first.equals(names.get(r)));
    Lowered left = lower(turned ? join.right() : join.left(), node.left());
    Lowered right = lower(turned ? join.left() : join.right(), node.right());
    Kind kind = turned && join.kind() == Kind.LEFT ? Kind.RIGHT : join.kind();
    List<Span> on = new ArrayList<>();
    List<String> implied = new ArrayList<>();
    for (Op.Join.Key key : join.keys()) {
      Span span = written.get(Set.of(key.left(), key.right()));
      if (span == null) {
        implied.add(model.bound(key.left()).sql() + " = " + model.bound(key.right()).sql());
      } else {
        on.add(span);
      }
    }
    on.addAll(spans(join.residual()));
    Optional<Joined> apply =
        block.joins().stream()
            .filter(j -> j.isApply() && on.contains(((Relation) j.right()).span()))
            .findFirst();
    if (apply.isPresent()) {
      if (!right.part().relations().equals(apply.get().right().relations())) {
        throw new RefusedException(
            inputs.describe(apply.get().right())
                + " is an APPLY, so it must come by itself, after the tables that it reads.");
      }
      Join applied =
          new Join(left.part(), right.part(), apply.get().kind(), "", List.of(), List.of());
      return new Lowered(applied, Ops.concat(left.pending(), right.pending()));
    }
    List<Span> pending = new ArrayList<>();
    (kind.keepsUnmatchedLeft() ? pending : on).addAll(left.pending());
    (kind.keepsUnmatchedRight() ? pending : on).addAll(right.pending());
    if (kind == Kind.FULL && !pending.isEmpty()) {
      throw new RefusedException(
          "in this order no ON beneath the FULL join can test " + pending.get(0) + ".");
    }
    return new Lowered(join(left.part(), right.part(), kind, on, implied), pending);
  }

  private static boolean isApply(Part part) {
    return part instanceof Input input && FromClause.applyOf(input.relation()) != null;
  }

  /** A join keeps the hint of the old one with the same right side, if that hint still fits. */
  private Join join(Part left, Part right, Kind kind, List<Span> on, List<String> implied) {
    for (Joined old : block.joins()) {
      if (!old.hint().isEmpty()
          && old.kind() == kind
          && Set.copyOf(old.right().relations()).equals(Set.copyOf(right.relations()))) {
        keptHints.remove(old);
        boolean fits =
            old.hint().equals("REPLICATE") && !draft.target().replicatesLeft()
                ? !on.isEmpty() || !implied.isEmpty()
                : implied.isEmpty() && Set.copyOf(on).equals(Set.copyOf(conditions.of(old)));
        if (fits) {
          keptHints.add(old);
          return new Join(left, right, kind, old.hint(), on, implied);
        }
      }
    }
    return new Join(left, right, kind, "", on, implied);
  }

  private List<Span> spans(Expr condition) {
    return Exprs.conjuncts(condition).stream()
        .map(part -> written.get(part.isCall("equal") ? Set.copyOf(part.operands()) : part))
        .map(Objects::requireNonNull)
        .toList();
  }

  @Override
  public Op input(Relation relation) {
    return model.scan(relation, Objects.requireNonNull(names.get(relation)));
  }

  /** Core judges a condition by its function: {@code if} cannot fail, and {@code divide} can. */
  @Override
  public Expr condition(Span condition) {
    Expr text = model.opaque(Risk.isSafe(condition) ? "if" : "divide", condition);
    Expr.Call call = (Expr.Call) text;
    Expr unique =
        new Expr.Call(call.name(), Ops.concat(call.args(), List.of(Expr.of(condition.from()))));
    written.put(unique, condition);
    return unique;
  }

  /** An APPLY may move wherever a left join may that tests the columns which it reads. */
  @Override
  public Op join(Joined join, Op.Join lifted) {
    conditions
        .keys(join)
        .forEach(
            key -> written.put(Set.of(model.key(key).left(), model.key(key).right()), key.span()));
    return join.isApply()
        ? new Op.Join(
            lifted.meta(),
            lifted.left(),
            lifted.right(),
            Kind.LEFT,
            List.of(),
            condition(((Relation) join.right()).span()),
            lifted.strategy())
        : lifted;
  }

  @Override
  public Optional<String> type(Op.Scan scan, Expr.Ref column) {
    return draft.tree().type(model.bound(column));
  }

  @Override
  public Rows run(Op query) {
    return Probe.NONE.run(query);
  }
}
