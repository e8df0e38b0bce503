package io.replan.drill.internal.check;

import io.replan.internal.PlanText;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** Checks a physical plan, since Drill itself runs most broken ones and returns wrong rows. */
public final class Checker {
  private static final List<Invariant> INVARIANTS =
      List.of(
          new Selections(),
          new DistinctNames(),
          new KnownColumns(),
          new KnownFunctions(),
          new JoinForms(),
          new BranchForms(),
          new SortedInputs(),
          new RowsMeet(),
          new OrderSurvives(),
          new WholeLimits(),
          new ResultHasProject());

  private Checker() {}

  /** Every problem, in words. {@code functions} tells whether the server has one of that name. */
  public static List<String> problems(Op root, long sliceTarget, Predicate<String> functions) {
    Facts facts = new Facts(root, sliceTarget, functions);
    List<String> problems = new ArrayList<>();
    for (Op op : root.find(Op.class)) {
      for (Invariant invariant : INVARIANTS) {
        invariant
            .check(op, facts)
            .ifPresent(breach -> problems.add(PlanText.place(op) + " " + breach));
      }
    }
    return problems;
  }
}
