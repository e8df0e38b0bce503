package io.replan.cookbook;

import static io.replan.Rewrites.joinOrder;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Recipe;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import io.replan.model.Op;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An example: guards a plan's shape, so that a change of query, data or Drill fails the build. */
class PlanShapeTest {
  @Test
  void theLargestTableIsNeverHeldInMemory() {
    Recipe recipe = Recipe.of(joinOrder("lineitem (orders customer)"));
    try (Drill drill = Sample.drill()) {
      DrillPlan plan = drill.explain(Sample.query("q03"), recipe);

      assertEquals(List.of("lineitem", "orders", "customer"), plan.tables(), plan::toString);
      for (Op.Join join : plan.find(Op.Join.class)) {
        assertEquals(Op.Join.Method.HASH, join.strategy().method(), plan::toString);
        assertTrue(
            join.right().find(Op.Scan.class).stream().noneMatch(s -> s.table().equals("lineitem")),
            plan::toString);
      }
    }
  }
}
