package io.replan.drill;

import io.replan.drill.internal.DrillProbe;
import io.replan.drill.internal.physical.Logical;
import io.replan.internal.rewrite.JoinBuilder;
import io.replan.internal.rewrite.JoinGraph;
import io.replan.internal.rewrite.Safety;
import io.replan.internal.rewrite.Shape;
import io.replan.internal.rewrite.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes join orders to test with. */
final class Orders {
  private Orders() {}

  static List<JoinGraph> groups(DrillPlan plan) {
    Logical logical = plan.state().logical();
    return JoinGraph.all(
        logical.root(),
        new Safety(new Types(logical.root(), new DrillProbe(plan.state(), logical))));
  }

  /** A random bushy order of a group, in which each join is legal and has a key if one can. */
  static String legal(JoinGraph graph, Random random) {
    JoinBuilder builder = new JoinBuilder(graph);
    List<Shape> pieces =
        IntStream.range(0, graph.inputs().size())
            .<Shape>mapToObj(Shape.Leaf::new)
            .collect(Collectors.toCollection(ArrayList::new));
    while (pieces.size() > 1) {
      List<Shape.Node> pairs = new ArrayList<>();
      pieces.forEach(
          a ->
              pieces.stream()
                  .filter(b -> a != b && builder.obstacle(a.set(), b.set()).isEmpty())
                  .forEach(b -> pairs.add(Shape.join(a, b))));
      List<Shape.Node> keyed =
          pairs.stream()
              .filter(pair -> builder.isLinked(pair.left().set(), pair.right().set()))
              .toList();
      if (pairs.isEmpty()) {
        return graph.order(graph.shape()).toString();
      }
      Shape.Node pair = pick(keyed.isEmpty() ? pairs : keyed, random);
      pieces.removeAll(List.of(pair.left(), pair.right()));
      pieces.add(pair);
    }
    return graph.order(pieces.get(0)).toString();
  }

  static <T> T pick(List<T> choices, Random random) {
    return choices.get(random.nextInt(choices.size()));
  }
}
