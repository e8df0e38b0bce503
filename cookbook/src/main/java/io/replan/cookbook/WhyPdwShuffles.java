package io.replan.cookbook;

import io.replan.pdw.Distribution;
import io.replan.pdw.Geometry;
import io.replan.pdw.PdwPlan;
import java.io.IOException;

/** Says why each step of a saved EXPLAIN moves data, and predicts another distribution's effect. */
public final class WhyPdwShuffles {
  private WhyPdwShuffles() {}

  public static void main(String[] args) throws IOException {
    PdwPlan plan =
        PdwPlan.parse(Sample.resource("trips.xml"))
            .with(Geometry.parse(Sample.resource("tables.sql")));
    plan.movements().forEach(System.out::println);
    System.out.println(plan.predict("trips", Distribution.hash("rider_id")));
  }
}
