package io.replan.cookbook;

import static io.replan.Rewrites.castKey;

import io.replan.QueryFailedException;
import io.replan.Rewrites.BadValues;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import java.io.IOException;

/** Joins a CSV column of text, not all of it numbers, to a column of numbers. */
public final class FixACastingError {
  private FixACastingError() {}

  public static void main(String[] args) throws IOException {
    Sample.write("visits.csvh", "nation,guests\n7,2\n007,3\nunknown,9\n12,4\n");
    String sql =
        """
        select n.n_name, sum(cast(v.guests as int)) as guests
        from dfs.scratch.`visits.csvh` v join nation n on v.nation = n.n_nationkey
        group by n.n_name order by n.n_name
        """;
    try (Drill drill = Sample.drill()) {
      DrillPlan plan = drill.explain(sql);
      try {
        System.out.println(drill.run(plan));
      } catch (QueryFailedException e) {
        System.out.println("As planned: " + e.getMessage());
      }

      // A key that is no number becomes NULL, and so matches nothing.
      DrillPlan fixed = plan.apply(castKey("visits.nation", "BIGINT", BadValues.NULL));
      System.out.println(drill.run(fixed));
    }
  }
}
