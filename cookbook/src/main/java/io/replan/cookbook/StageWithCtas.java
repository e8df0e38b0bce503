package io.replan.cookbook;

import static io.replan.Rewrites.stage;

import io.replan.Rewrites.Staging;
import io.replan.pdw.Geometry;
import io.replan.pdw.PdwPlan;
import java.io.IOException;

/** Copies a table into a temp table that is hashed on its join key. */
public final class StageWithCtas {
  private StageWithCtas() {}

  public static void main(String[] args) throws IOException {
    PdwPlan plan =
        PdwPlan.parse(Sample.resource("trips.xml"))
            .with(Geometry.parse(Sample.resource("tables.sql")));
    System.out.println(plan.apply(stage("trips", Staging.HASH, "rider_id")).toSql());
  }
}
