package io.replan.bench;

import io.replan.internal.optimize.JoinProblem;
import io.replan.internal.rewrite.Shape;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rel.core.JoinRelType;
import org.apache.calcite.rel.core.TableScan;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.schema.SchemaPlus;
import org.apache.calcite.schema.Statistic;
import org.apache.calcite.schema.Statistics;
import org.apache.calcite.schema.impl.AbstractTable;
import org.apache.calcite.sql.type.SqlTypeName;
import org.apache.calcite.tools.Frameworks;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.util.ImmutableBitSet;

/**
 * One join graph for both searches. Each equality keeps the share of pairs that Calcite assumes.
 */
final class JoinGraphs implements JoinProblem {
  private static final double SELECTIVITY = 0.15;

  private final double[] sizes;
  private final ImmutableBitSet[] neighbours;

  JoinGraphs(String shape, int tables) {
    sizes =
        new Random(tables)
            .doubles(tables, 0, 2)
            .map(power -> Math.rint(Math.pow(10, power)))
            .toArray();
    neighbours =
        IntStream.range(0, tables)
            .mapToObj(
                a ->
                    ImmutableBitSet.of(
                        IntStream.range(0, tables)
                            .filter(
                                b ->
                                    a != b
                                        && switch (shape) {
                                          case "chain" -> Math.abs(a - b) == 1;
                                          case "cycle" ->
                                              Math.abs(a - b) == 1 || Math.abs(a - b) == tables - 1;
                                          default -> a == 0 || b == 0;
                                        })
                            .toArray()))
            .toArray(ImmutableBitSet[]::new);
  }

  RelNode toRel() {
    SchemaPlus schema = Frameworks.createRootSchema(false);
    IntStream.range(0, size()).forEach(i -> schema.add("t" + i, table(sizes[i])));
    RelBuilder builder =
        RelBuilder.create(Frameworks.newConfigBuilder().defaultSchema(schema).build()).scan("t0");
    for (int i = 1; i < size(); i++) {
      builder.scan("t" + i);
      List<RexNode> keys = new ArrayList<>();
      for (int other : neighbours[i].intersect(ImmutableBitSet.range(i))) {
        keys.add(builder.equals(builder.field(2, 0, other), builder.field(2, 1, 0)));
      }
      builder.join(JoinRelType.INNER, keys);
    }
    return builder.build();
  }

  private static AbstractTable table(double rows) {
    return new AbstractTable() {
      @Override
      public RelDataType getRowType(RelDataTypeFactory types) {
        return types.builder().add("k", SqlTypeName.INTEGER).build();
      }

      @Override
      public Statistic getStatistic() {
        return Statistics.of(rows, List.of());
      }
    };
  }

  /** The order of a tree that Calcite gave. */
  static Shape shape(RelNode rel) {
    return rel instanceof TableScan scan
        ? new Shape.Leaf(Integer.parseInt(scan.getTable().getQualifiedName().get(0).substring(1)))
        : rel.getInputs().stream().map(JoinGraphs::shape).reduce(Shape::join).orElseThrow();
  }

  /** The sum of the joins' rows, which is what Calcite minimises. */
  double intermediateRows(Shape order) {
    return order.nodes().stream().mapToDouble(node -> rows(node.set())).sum();
  }

  @Override
  public int size() {
    return sizes.length;
  }

  @Override
  public ImmutableBitSet neighbours(int input) {
    return neighbours[input];
  }

  @Override
  public boolean isParallel(int input) {
    return false;
  }

  @Override
  public double rows(ImmutableBitSet set) {
    double rows = 1;
    for (int input : set) {
      rows *=
          sizes[input]
              * Math.pow(SELECTIVITY, neighbours[input].intersect(set).cardinality() / 2.0);
    }
    return Math.max(1, rows);
  }

  @Override
  public double width(ImmutableBitSet set) {
    return 1;
  }

  @Override
  public boolean isPlain() {
    return true;
  }

  @Override
  public Way way(ImmutableBitSet probe, ImmutableBitSet build) {
    return Way.HASH;
  }
}
