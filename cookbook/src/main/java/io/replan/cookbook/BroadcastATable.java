package io.replan.cookbook;

import static io.replan.Rewrites.broadcast;

import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;

/** Sends a small table to every worker, so that the large one need not move. */
public final class BroadcastATable {
  private BroadcastATable() {}

  public static void main(String[] args) {
    // These options make Drill spread even the tiny sample over two threads, by hashing both sides.
    try (Drill drill =
        Sample.drill()
            .option("planner.slice_target", 1000)
            .option("planner.width.max_per_node", 2)
            .option("planner.enable_broadcast_join", false)) {
      DrillPlan plan =
          drill.explain(
              """
            select c_mktsegment, count(*) as n
            from orders join customer on o_custkey = c_custkey
            group by c_mktsegment
            """);
      DrillPlan mine = plan.apply(broadcast("customer"));
      System.out.println(plan.diff(mine));
      System.out.println(drill.compare(plan, mine, 1));
    }
  }
}
