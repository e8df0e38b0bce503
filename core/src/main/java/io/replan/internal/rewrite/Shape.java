package io.replan.internal.rewrite;

import io.replan.internal.Ops;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.calcite.util.ImmutableBitSet;

/** A join order over the numbered inputs of a {@link JoinGraph}. */
public sealed interface Shape {
  /** The inputs that this joins. */
  ImmutableBitSet set();

  /** One input. */
  record Leaf(int index) implements Shape {
    @Override
    public ImmutableBitSet set() {
      return ImmutableBitSet.of(index);
    }
  }

  /** One join: left probes and right builds. */
  record Node(Shape left, Shape right, ImmutableBitSet set) implements Shape {}

  static Node join(Shape left, Shape right) {
    return new Node(left, right, left.set().union(right.set()));
  }

  /** Every join in this order, inputs first. */
  default List<Node> nodes() {
    return this instanceof Node node
        ? Ops.concat(Ops.concat(node.left().nodes(), node.right().nodes()), List.of(node))
        : List.of();
  }

  /** This order with each input replaced by an order, or by nothing. */
  default Optional<Shape> flatMap(Function<Leaf, Optional<Shape>> edit) {
    if (!(this instanceof Node node)) {
      return edit.apply((Leaf) this);
    }
    return Stream.of(node.left(), node.right())
        .flatMap(side -> side.flatMap(edit).stream())
        .reduce(Shape::join);
  }
}
