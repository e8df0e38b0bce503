package io.replan.drill.internal.check;

import io.replan.drill.internal.json.Pops;
import io.replan.internal.PlanText;
import io.replan.model.Op;
import java.util.Optional;

/** Filters, limits and sorts mark rows rather than move them, and few operators read the marks. */
final class Selections implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    Op parent = facts.parent(op);
    boolean marks = Pops.marksRows(op);
    if (parent == null || (!marks && !(op instanceof Op.Sort))) {
      return Optional.empty();
    }
    boolean readsAny =
        parent instanceof Op.Opaque
            || (parent instanceof Op.Passthrough p && p.kind().equals(Pops.REMOVER))
            || (parent instanceof Op.Aggregate aggregate && aggregate.sorted());
    boolean readsMarks =
        parent instanceof Op.Project
            || parent instanceof Op.Limit
            || parent instanceof Op.Passthrough
            || parent instanceof Op.Sort
            || (parent instanceof Op.Exchange exchange && exchange.hash() != null);
    boolean flatten = parent instanceof Op.Opaque opaque && opaque.kind().equals("flatten");
    return Invariant.unless(
        !flatten && (readsAny || (marks && readsMarks)),
        () ->
            "needs a selection vector remover above it, or "
                + PlanText.place(parent)
                + " reads the wrong rows.");
  }
}
