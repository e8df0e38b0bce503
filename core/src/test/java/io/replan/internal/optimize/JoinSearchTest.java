package io.replan.internal.optimize;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.replan.internal.optimize.CostModel.Flow;
import io.replan.internal.rewrite.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.calcite.util.ImmutableBitSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JoinSearchTest {
  private static final CostModel COSTS = new CostModel(1);

  /**
   * A random connected graph of tables that run on one thread, so that a set's best plan is all
   * that matters.
   */
  private record Graph(double[] sizes, double[][] shares) implements JoinProblem {
    static Graph of(int size, Random random) {
      double[][] shares = new double[size][size];
      double[] sizes = random.doubles(size, 1, 6).map(power -> Math.pow(10, power)).toArray();
      for (int edge = 1; edge < size + random.nextInt(size); edge++) {
        int a = edge < size ? edge : 1 + random.nextInt(size - 1);
        int b = random.nextInt(a);
        shares[a][b] = 1 / Math.max(sizes[a], sizes[b]);
      }
      return new Graph(sizes, shares);
    }

    @Override
    public int size() {
      return sizes.length;
    }

    @Override
    public ImmutableBitSet neighbours(int input) {
      return ImmutableBitSet.of(
          IntStream.range(0, size())
              .filter(other -> shares[input][other] + shares[other][input] > 0)
              .toArray());
    }

    @Override
    public boolean isParallel(int input) {
      return false;
    }

    @Override
    public double rows(ImmutableBitSet set) {
      double rows = 1;
      for (int a : set) {
        rows *= sizes[a];
        for (int b : set) {
          rows *= shares[a][b] > 0 ? shares[a][b] : 1;
        }
      }
      return Math.max(1, rows);
    }

    @Override
    public double width(ImmutableBitSet set) {
      return set.cardinality();
    }

    @Override
    public boolean isPlain() {
      return true;
    }

    @Override
    public Way way(ImmutableBitSet probe, ImmutableBitSet build) {
      return Way.HASH;
    }

    /** The cost of every bushy order of a set that has no cross join. */
    List<Double> everyOrder(ImmutableBitSet set) {
      List<Double> costs = new ArrayList<>(set.cardinality() == 1 ? List.of(0.0) : List.of());
      for (ImmutableBitSet left : set.powerSet()) {
        ImmutableBitSet right = set.except(left);
        if (left.toList().stream().anyMatch(input -> neighbours(input).intersects(right))) {
          double own =
              COSTS.broadcast(
                  new Flow(rows(left), width(left), false),
                  new Flow(rows(right), width(right), false),
                  rows(set),
                  width(set));
          List<Double> rights = everyOrder(right);
          everyOrder(left).forEach(l -> rights.forEach(r -> costs.add(l + r + own)));
        }
      }
      return costs;
    }
  }

  @Test
  void itFindsTheSameBestPlansAsTryingEveryOrder() {
    Random random = new Random(11);
    for (int i = 0; i < 60; i++) {
      Graph graph = Graph.of(2 + random.nextInt(5), random);
      List<Double> expected =
          graph.everyOrder(ImmutableBitSet.range(graph.size())).stream().sorted().limit(4).toList();
      assertEquals(
          expected,
          JoinSearch.best(graph, COSTS, 4).stream().map(JoinSearch.Choice::cost).toList());
    }
  }

  @ParameterizedTest
  @ValueSource(ints = {28, 100})
  void aLargeGraphGetsAnOrderOfAllItsTables(int size) {
    Shape order = JoinSearch.best(Graph.of(size, new Random(size)), COSTS, 1).get(0).shape();
    assertEquals(ImmutableBitSet.range(size), order.set());
    assertEquals(size - 1, order.nodes().size());
  }
}
