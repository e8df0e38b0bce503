package io.replan.drill.internal.check;

import io.replan.drill.internal.json.SetOps;
import io.replan.model.Op;
import java.util.Optional;

/** A set operation reads two inputs, and matches their columns by position. */
final class BranchForms implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    if (!(op instanceof Op.SetOp set)) {
      return Optional.empty();
    } else if (set.branches().size() != 2) {
      return Optional.of(
          "has " + set.branches().size() + " inputs, and Drill reads exactly two. Nest them.");
    }
    Op second = set.branches().get(1);
    return Invariant.unless(
            set.branches().stream()
                .allMatch(branch -> branch.columns().size() == set.outputs().size()),
            "has inputs with different numbers of columns.")
        .or(
            () ->
                Invariant.unless(
                    !SetOps.crossesNames(set, second),
                    "matches columns by position, but its inputs have "
                        + set.names().values()
                        + " and "
                        + second.names().values()
                        + ". Reorder them, or rename them if that is meant."));
  }
}
