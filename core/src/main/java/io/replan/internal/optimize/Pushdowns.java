package io.replan.internal.optimize;

import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.internal.Exprs;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.JoinGraph;
import io.replan.internal.rewrite.KeyLink;
import io.replan.internal.rewrite.Safety;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.List;
import org.apache.calcite.util.ImmutableBitSet;

/** Lists the pushdowns that might pay in a plan. The optimizer keeps those that do. */
final class Pushdowns {
  /** A table is worth cutting, or aggregating early, from this many rows. */
  private static final double LARGE = 50_000;

  /** A join is run a second time only to cut a table of this many times its rows. */
  private static final double MANY_TIMES = 20;

  private Pushdowns() {}

  /** Each is a pushdown, after the join order that makes it possible if it needs one. */
  static List<List<Rewrite>> candidates(Op root, Planner planner, Safety safety) {
    List<List<Rewrite>> candidates =
        new ArrayList<>(single(root, planner, safety).stream().map(List::of).toList());
    for (Planner.Chosen join : planner.chosen()) {
      JoinGraph graph = join.graph();
      if (join.rows() >= LARGE && join.next() != null) {
        candidates.add(List.of(join.order(), Rewrites.pushAggregate(join.probe(), join.next())));
      }
      for (int i : ImmutableBitSet.range(graph.inputs().size()).except(join.inputs())) {
        Op input = graph.inputs().get(i);

        for (Op.Scan to : isClosed(graph, i) ? input.find(Op.Scan.class) : List.<Op.Scan>of()) {
          if (planner.rows(KeyLink.table(input, to)) >= Math.max(LARGE, MANY_TIMES * join.rows())
              && !(join.probe() + join.build()).contains("@")) {
            candidates.add(
                List.of(join.order(), Rewrites.pushJoin(join.probe(), to.name(), join.build())));
          }
        }
      }
    }
    return candidates;
  }

  /** Whether joins cannot be moved into an input. */
  private static boolean isClosed(JoinGraph graph, int index) {
    Op input = graph.inputs().get(index);
    return !input.find(Op.Aggregate.class).isEmpty()
        || !input.find(Op.Window.class).isEmpty()
        || graph.units().stream().anyMatch(unit -> unit.inner().get(index));
  }

  private static List<Rewrite> single(Op root, Planner planner, Safety safety) {
    List<Rewrite> candidates = new ArrayList<>(List.of(Rewrites.mergeAggregates()));
    for (JoinGraph graph : JoinGraph.all(root, safety)) {
      List<Op> inputs = graph.inputs();
      for (int i = 0; i < inputs.size(); i++) {
        Op input = inputs.get(i);

        if (input.find(Op.Scan.class).size() == 1 && planner.rows(input) >= LARGE) {
          candidates.add(Rewrites.pushAggregate(Tables.nameOf(input)));
        }
        if (isClosed(graph, i)) {
          reductions(root, graph, input, planner, candidates);
        }
      }
    }
    root.find(Op.Join.class).stream()
        .filter(
            join ->
                join.keys().isEmpty()
                    && Exprs.conjuncts(join.residual()).stream().anyMatch(c -> c.isCall(Exprs.OR)))
        .forEach(
            join ->
                candidates.add(
                    Rewrites.orToUnion(Tables.nameOf(join.right()), Tables.nameOf(join.left()))));
    return candidates;
  }

  /**
   * Joins cannot be moved into this input, but a smaller table elsewhere in the group may cut it.
   */
  private static void reductions(
      Op root, JoinGraph graph, Op input, Planner planner, List<Rewrite> candidates) {
    for (Op.Scan to : input.find(Op.Scan.class)) {
      double rows = planner.rows(KeyLink.table(input, to));
      for (Op other : graph.inputs()) {
        for (Op.Scan from :
            other == input || rows < LARGE ? List.<Op.Scan>of() : other.find(Op.Scan.class)) {
          if (!from.name().contains("@") && planner.rows(KeyLink.table(other, from)) * 4 < rows) {
            candidates.add(Rewrites.pushJoin(from.name(), to.name()));
          }
        }
      }
    }
  }
}
