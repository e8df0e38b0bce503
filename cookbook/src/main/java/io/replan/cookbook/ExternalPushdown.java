package io.replan.cookbook;

import static io.replan.Rewrites.externalPushdown;

import io.replan.Rewrites.Pushdown;
import io.replan.pdw.Geometry;
import io.replan.pdw.PdwPlan;
import io.replan.pdw.Product;
import java.io.IOException;

/** Writes a query with pushdown to its external table forced, and with it disabled. */
public final class ExternalPushdown {
  private ExternalPushdown() {}

  public static void main(String[] args) throws IOException {
    PdwPlan plan =
        PdwPlan.ofSql(
                "SELECT dock_id, COUNT(*) AS n FROM ext.dock_events WHERE bikes = 0 GROUP BY dock_id")
            .with(Geometry.parse(Sample.resource("tables.sql")))
            .with(Product.APS);
    for (Pushdown mode : Pushdown.values()) {
      PdwPlan hinted = plan.apply(externalPushdown(mode));
      System.out.println(hinted.toSql());
      hinted.notes().forEach(note -> System.out.println("-- " + note));
    }
  }
}
