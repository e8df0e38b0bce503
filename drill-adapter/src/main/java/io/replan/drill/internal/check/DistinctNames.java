package io.replan.drill.internal.check;

import io.replan.internal.OpParts;
import io.replan.model.Item;
import io.replan.model.Op;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Drill finds columns by name, in any case. Only the result may repeat one. */
final class DistinctNames implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    if (!(op instanceof Op.Join
            || op instanceof Op.Project
            || op instanceof Op.Aggregate
            || op instanceof Op.Window)
        || facts.parent(op) instanceof Op.Screen
        || (op instanceof Op.Join join && !join.kind().outputsRight())) {
      return Optional.empty();
    }
    Stream<String> inputs =
        op instanceof Op.Join || op instanceof Op.Window
            ? op.inputs().stream().flatMap(input -> facts.names().of(input).values().stream())
            : Stream.empty();
    Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    return Stream.concat(inputs, OpParts.items(op).stream().map(Item::name))
        .filter(name -> !seen.add(name))
        .findFirst()
        .map(name -> "has two columns named " + name + ".");
  }
}
