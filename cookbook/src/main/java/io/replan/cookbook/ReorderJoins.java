package io.replan.cookbook;

import static io.replan.Rewrites.joinOrder;

import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;

/** Joins the selective tables first, and checks that the rows stay the same. */
public final class ReorderJoins {
  private ReorderJoins() {}

  public static void main(String[] args) {
    try (Drill drill = Sample.drill()) {
      DrillPlan plan = drill.explain(Sample.query("q05"));
      // In each pair the left side probes and the right side is held in memory.
      DrillPlan mine =
          plan.apply(joinOrder("lineitem (orders (customer (nation region))) supplier"));
      System.out.println(plan.diff(mine));
      System.out.println(drill.compare(plan, mine, 1));
    }
  }
}
