package io.replan.bench;

import io.replan.internal.optimize.CostModel;
import io.replan.internal.optimize.CostModel.Flow;
import io.replan.internal.optimize.JoinSearch;
import io.replan.internal.rewrite.Shape;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.StringJoiner;
import java.util.concurrent.TimeUnit;
import org.apache.calcite.plan.hep.HepMatchOrder;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.core.RelFactories;
import org.apache.calcite.rel.rules.CoreRules;
import org.apache.calcite.rel.rules.DpHyp;
import org.apache.calcite.rel.rules.HyperGraph;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Replan's join search beside Calcite's DPhyp with its cap lifted, on the same graphs. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class SearchBenchmark {
  private static final int TABLES = 12;
  private static final CostModel COSTS = new CostModel(1);

  @Param({"chain", "cycle", "star"})
  public String shape = "chain";

  private JoinGraphs small = new JoinGraphs(shape, TABLES);
  private JoinGraphs large = small;

  @Setup
  public void makeGraphs() {
    small = new JoinGraphs(shape, TABLES);
    large = new JoinGraphs(shape, 100);
  }

  @Benchmark
  public Shape replan12() {
    return JoinSearch.best(small, COSTS, 1).get(0).shape();
  }

  @Benchmark
  public Shape replan100() {
    return JoinSearch.best(large, COSTS, 1).get(0).shape();
  }

  @Benchmark
  public Shape dphyp12() {
    HepPlanner planner =
        new HepPlanner(
            HepProgram.builder()
                .addMatchOrder(HepMatchOrder.BOTTOM_UP)
                .addRuleInstance(CoreRules.JOIN_TO_HYPER_GRAPH)
                .build());
    planner.setRoot(small.toRel());
    HyperGraph graph = (HyperGraph) planner.findBestExp();
    if (graph.getInputs().size() != TABLES) {
      throw new IllegalStateException(
          "DPhyp would see only " + graph.getInputs().size() + " inputs.");
    }
    DpHyp search =
        new DpHyp(
            graph,
            RelFactories.LOGICAL_BUILDER.create(graph.getCluster(), null),
            graph.getCluster().getMetadataQuery(),
            Integer.MAX_VALUE);
    search.startEnumerateJoin();
    return JoinGraphs.shape(Objects.requireNonNull(search.getBestPlan()));
  }

  /** What each search's order costs, by Replan's measure and by Calcite's. */
  static String costs() {
    StringJoiner text = new StringJoiner("\n");
    for (String shape : List.of("chain", "cycle", "star")) {
      SearchBenchmark bench = new SearchBenchmark();
      bench.shape = shape;
      bench.makeGraphs();
      Shape ours = bench.replan12();
      Shape theirs = bench.dphyp12();
      text.add(
          String.format(
              Locale.ROOT,
              "%s: Replan's order over DPhyp's: %.3f in time, %.3f in intermediate rows",
              shape,
              bench.time(ours) / bench.time(theirs),
              bench.small.intermediateRows(ours) / bench.small.intermediateRows(theirs)));
    }
    return text.toString();
  }

  /** DPhyp does not choose build sides, so each join is given the better one. */
  private double time(Shape order) {
    return order.nodes().stream()
        .mapToDouble(
            node -> {
              Flow left = new Flow(small.rows(node.left().set()), 1, false);
              Flow right = new Flow(small.rows(node.right().set()), 1, false);
              return Math.min(
                  COSTS.broadcast(left, right, small.rows(node.set()), 1),
                  COSTS.broadcast(right, left, small.rows(node.set()), 1));
            })
        .sum();
  }
}
