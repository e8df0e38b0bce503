package io.replan.cookbook;

import static io.replan.Rewrites.feedKeys;

import io.replan.pdw.Geometry;
import io.replan.pdw.Pdw;
import io.replan.pdw.PdwPlan;
import java.io.IOException;

/**
 * Gives an external table the other side's keys as an IN list. The keys come from a server, so this
 * takes the JDBC URL of one that has the tables of {@code tables.sql}.
 */
public final class FeedKeysToAnExternalTable {
  private FeedKeysToAnExternalTable() {}

  public static void main(String[] args) throws IOException {
    if (args.length != 1) {
      throw new IllegalArgumentException("Give a JDBC URL, and set REPLAN_PDW_PASSWORD.");
    }
    run(Pdw.at(args[0], System.getenv("REPLAN_PDW_PASSWORD")));
  }

  static void run(Pdw pdw) throws IOException {
    String sql =
        """
        SELECT d.district, COUNT(*) AS n
        FROM ext.dock_events e JOIN dbo.docks d ON e.dock_id = d.dock_id
        WHERE d.district = 'Harbour' GROUP BY d.district
        """;
    PdwPlan fed =
        PdwPlan.ofSql(sql)
            .with(Geometry.parse(Sample.resource("tables.sql")))
            .apply(feedKeys("docks", "dock_events"));
    // This script holds today's keys. pdw.run(fed) fetches them anew at each run.
    System.out.println(pdw.toSql(fed));
  }
}
