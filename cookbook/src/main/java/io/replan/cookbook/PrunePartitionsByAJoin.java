package io.replan.cookbook;

import static io.replan.Rewrites.feedKeys;

import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import java.io.IOException;

/** Reads only the directories that the other side of a join can match. */
public final class PrunePartitionsByAJoin {
  private PrunePartitionsByAJoin() {}

  public static void main(String[] args) throws IOException {
    for (int year = 2020; year <= 2025; year++) {
      Sample.write("readings/" + year + "/part.json", "{\"amount\": " + year % 100 + "}");
    }
    Sample.write("audits.csvh", "yr,state\n2021,open\n2022,closed\n2024,open\n");
    String sql =
        """
        select r.dir0 as yr, sum(r.amount) as total
        from dfs.scratch.readings r join dfs.scratch.`audits.csvh` a on r.dir0 = a.yr
        where a.state = 'open' group by r.dir0
        """;
    try (Drill drill = Sample.drill()) {
      DrillPlan fed = drill.explain(sql).apply(feedKeys("audits", "readings"));

      // The keys are fetched at each run. A snapshot shows what today's keys leave to read.
      for (var file : fed.snapshot().table("readings").meta().fields().reveal().path("files")) {
        System.out.println("Reads " + file.asText());
      }
      System.out.println(drill.compare(sql, fed, 1));
    }
  }
}
