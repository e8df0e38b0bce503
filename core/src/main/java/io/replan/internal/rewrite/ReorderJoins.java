package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.JoinOrder;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;

/** Turns a full or partial join order, written in table names, into a new tree. */
public final class ReorderJoins {
  private ReorderJoins() {}

  public static Op apply(Op root, JoinOrder order, Safety safety) {
    JoinGraph graph = groupOf(root, order, safety);
    return rebuild(root, graph, complete(graph, shapeOf(root, graph, order)));
  }

  /** Moves the semi join that looks up a table onto the inputs that it tests. */
  public static Op pushSemiJoin(Op root, String table, Safety safety) {
    List<Op> path = Ops.path(root, Tables.scan(root, table));
    for (int i = path.size() - 2; i >= 0; i--) {
      if (path.get(i) instanceof Op.Join join
          && !join.kind().outputsRight()
          && join.right() == path.get(i + 1)) {
        JoinGraph graph = JoinGraph.around(root, join, safety);
        JoinGraph.Unit unit =
            graph.units().stream().filter(u -> u.join() == join).findFirst().orElseThrow();
        Shape.Node now =
            graph.shape().nodes().stream()
                .filter(n -> n.right().set().equals(unit.inner()))
                .findFirst()
                .orElseThrow();
        Shape tested =
            Stream.concat(
                    unit.anchor().cardinality() == 1
                        ? Stream.of(new Shape.Leaf(unit.anchor().nth(0)))
                        : Stream.empty(),
                    now.left().nodes().stream())
                .filter(shape -> shape.set().contains(unit.anchor()))
                .findFirst()
                .orElseThrow();
        return rebuild(root, graph, complete(graph, Shape.join(tested, now.right())));
      }
    }
    List<String> choices =
        root.find(Op.Join.class).stream()
            .filter(j -> !j.kind().outputsRight())
            .map(j -> Tables.nameOf(j.right()))
            .toList();
    throw new RefusedException(
        "no semi join looks up "
            + table
            + ". "
            + (choices.isEmpty()
                ? "The plan has none."
                : "Tables that one looks up: " + PlanText.list(choices) + "."));
  }

  private static Op rebuild(Op root, JoinGraph graph, Shape shape) {
    return shape.equals(graph.shape())
        ? root
        : Ops.replace(root, graph.top(), new JoinBuilder(graph).build(shape));
  }

  /** The group of joins in which the named tables meet. */
  public static JoinGraph groupOf(Op root, JoinOrder order, Safety safety) {
    List<List<Op>> paths =
        order.tables().stream().map(name -> Ops.path(root, Tables.scan(root, name))).toList();
    int fork = paths.stream().mapToInt(path -> Tables.fork(paths.get(0), path)).min().orElseThrow();
    Op meeting = paths.get(0).get(fork);
    if (meeting instanceof Op.Join join) {
      return JoinGraph.around(root, join, safety);
    }
    throw new RefusedException(
        (meeting instanceof Op.Scan scan
                ? scan.name() + " is named twice. "
                : "these tables meet at " + PlanText.place(meeting) + ", not at a join. ")
            + groups(root, safety));
  }

  private static String groups(Op root, Safety safety) {
    return "Orders in the plan now: "
        + JoinGraph.all(root, safety).stream()
            .map(g -> '"' + g.order(g.shape()).toString() + '"')
            .collect(Collectors.joining("; "))
        + ".";
  }

  /** The order with each name replaced by the input that holds the table. */
  public static Shape shapeOf(Op root, JoinGraph graph, JoinOrder order) {
    return shapeOf(root, graph, order, new HashMap<>());
  }

  private static Shape shapeOf(
      Op root, JoinGraph graph, JoinOrder order, Map<Integer, String> named) {
    if (order instanceof JoinOrder.Pair pair) {
      return Shape.join(
          shapeOf(root, graph, pair.left(), named), shapeOf(root, graph, pair.right(), named));
    }
    Op.Scan scan = Tables.scan(root, ((JoinOrder.Table) order).name());
    int index =
        IntStream.range(0, graph.inputs().size())
            .filter(i -> Ops.contains(graph.inputs().get(i), scan))
            .findFirst()
            .orElseThrow();
    String earlier = named.put(index, scan.name());
    if (earlier == null) {
      return new Shape.Leaf(index);
    }
    String why =
        earlier.equals(scan.name())
            ? earlier + " is named twice."
            : earlier
                + " and "
                + scan.name()
                + " are one input here, as both lie beneath "
                + PlanText.place(graph.inputs().get(index))
                + ". Name one of them, and order their own joins apart.";
    throw new RefusedException(
        why + " This group's order now: \"" + graph.order(graph.shape()) + "\".");
  }

  /** A full order that holds a partial one, and keeps as much of the present order as it can. */
  public static Shape complete(JoinGraph graph, Shape part) {
    if (graph.shape().nodes().contains(part)) {
      return graph.shape();
    }
    JoinBuilder builder = new JoinBuilder(graph);
    builder
        .obstacle(part)
        .ifPresent(
            why -> {
              throw new RefusedException(why);
            });
    for (int place : part.set()) {
      Shape grafted =
          graph
              .shape()
              .flatMap(
                  leaf ->
                      leaf.index() == place
                          ? Optional.of(part)
                          : part.set().get(leaf.index()) ? Optional.empty() : Optional.of(leaf))
              .orElseThrow();
      if (builder.obstacle(grafted).isEmpty()
          && grafted.nodes().stream().allMatch(n -> isPlain(graph, builder, n, part))) {
        return grafted;
      }
    }
    List<Shape> pieces = new ArrayList<>(List.of(part));
    graph
        .shape()
        .set()
        .except(part.set())
        .forEach((Integer index) -> pieces.add(new Shape.Leaf(index)));
    while (pieces.size() > 1) {
      if (!joinTwo(graph, pieces, (a, b) -> builder.isLinked(a, b))
          && !joinTwo(graph, pieces, (a, b) -> builder.obstacle(a, b).isEmpty())) {
        throw new RefusedException(
            "the other tables cannot be joined to this order. Give a full one; the order now is \""
                + graph.order(graph.shape())
                + "\".");
      }
    }
    return pieces.get(0);
  }

  /** Whether a join that the user did not ask for is one that the plan had, or has a key. */
  private static boolean isPlain(
      JoinGraph graph, JoinBuilder builder, Shape.Node node, Shape part) {
    return part.set().contains(node.set())
        || graph.joinOf(node.set()).isPresent()
        || builder.isLinked(node.left().set(), node.right().set());
  }

  private static boolean joinTwo(
      JoinGraph graph, List<Shape> pieces, BiPredicate<ImmutableBitSet, ImmutableBitSet> wanted) {
    for (int i = 0; i < pieces.size(); i++) {
      for (int j = i + 1; j < pieces.size(); j++) {
        Shape a = pieces.get(i);
        Shape b = pieces.get(j);
        if (graph.obstacle(a.set(), b.set()).isEmpty() && wanted.test(a.set(), b.set())) {
          boolean turn =
              graph
                  .unitBetween(a.set(), b.set())
                  .filter(u -> a.set().contains(u.inner()))
                  .isPresent();
          pieces.set(i, turn ? Shape.join(b, a) : Shape.join(a, b));
          pieces.remove(j);
          return true;
        }
      }
    }
    return false;
  }
}
