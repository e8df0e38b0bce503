package io.replan.cookbook;

import static io.replan.Rewrites.calcite;

import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import org.apache.calcite.rel.rules.CoreRules;

/** Aggregates each branch of a union before the union, with one of Calcite's stock rules. */
public final class ApplyACalciteRule {
  private ApplyACalciteRule() {}

  public static void main(String[] args) {
    String sql =
        """
        select nation, count(*) as n
        from (select c_nationkey as nation from customer union all select s_nationkey from supplier)
        group by nation
        """;
    try (Drill drill = Sample.drill()) {
      DrillPlan plan = drill.explain(sql);
      DrillPlan mine = plan.apply(calcite(CoreRules.AGGREGATE_UNION_TRANSPOSE));
      System.out.println(plan.diff(mine));
      System.out.println(drill.compare(plan, mine, 1));
    }
  }
}
