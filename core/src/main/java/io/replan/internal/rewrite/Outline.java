package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.internal.PlanText;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** Tells whether a rewrite achieved anything, or only rebuilt what was there. */
public final class Outline {
  private Outline() {}

  /** The new tree, or the old one if they differ only in projects that compute nothing. */
  public static Op unlessSame(Op before, Op after) {
    return of(before).equals(of(after)) ? before : after;
  }

  private static List<Object> of(Op root) {
    List<Object> lines = new ArrayList<>();
    for (Op op : root.find(Op.class)) {
      if (op instanceof Op.Filter filter) {
        lines.add(Set.copyOf(Exprs.conjuncts(filter.condition())));
      } else if (op instanceof Op.Project project) {
        lines.addAll(
            Exprs.definitions(project.items()).values().stream()
                .map(Expr::toString)
                .sorted()
                .toList());
      } else {
        lines.add(PlanText.describe(op));
      }
    }
    return lines;
  }
}
