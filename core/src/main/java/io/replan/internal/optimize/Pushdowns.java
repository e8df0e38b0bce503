package io.replan.internal.optimize;

import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.internal.Exprs;
import io.replan.internal.JoinOrder;
import io.replan.internal.Step;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.JoinGraph;
import io.replan.internal.rewrite.KeyLink;
import io.replan.internal.rewrite.Safety;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.List;

/** Lists the pushdowns that might pay in a plan. The optimizer keeps those that do. */
final class Pushdowns {
  /** A table is worth cutting, or aggregating early, from this many rows. */
  private static final double LARGE = 50_000;

  private Pushdowns() {}

  /** Each is a pushdown, after the join order that makes it possible if it needs one. */
  static List<List<Rewrite>> candidates(Op root, Planner planner, Safety safety) {
    List<List<Rewrite>> candidates =
        new ArrayList<>(single(root, planner, safety).stream().map(List::of).toList());
    for (Rewrite rewrite : planner.result().steps()) {
      if (rewrite instanceof Step step && step.kind() == Step.Kind.JOIN_ORDER) {
        for (JoinOrder order = JoinOrder.parse(step.get("order"));
            order instanceof JoinOrder.Pair pair;
            order = pair.left()) {
          if (pair.left() instanceof JoinOrder.Pair) {
            candidates.add(
                List.of(
                    step,
                    Rewrites.pushAggregate(
                        pair.left().tables().get(0), pair.right().tables().get(0))));
          }
        }
      }
    }
    return candidates;
  }

  private static List<Rewrite> single(Op root, Planner planner, Safety safety) {
    List<Rewrite> candidates = new ArrayList<>();
    for (JoinGraph graph : JoinGraph.all(root, safety)) {
      List<Op> inputs = graph.inputs();
      for (int i = 0; i < inputs.size(); i++) {
        Op input = inputs.get(i);
        int index = i;
        if (input.find(Op.Scan.class).size() == 1 && planner.rows(input) >= LARGE) {
          candidates.add(Rewrites.pushAggregate(Tables.nameOf(input)));
        }
        if (!input.find(Op.Aggregate.class).isEmpty()
            || !input.find(Op.Window.class).isEmpty()
            || graph.units().stream().anyMatch(unit -> unit.inner().get(index))) {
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
