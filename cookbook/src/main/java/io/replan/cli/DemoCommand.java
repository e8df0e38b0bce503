package io.replan.cli;

import io.replan.Comparison;
import io.replan.data.Tpch;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import io.replan.local.LocalDrill;
import io.replan.tune.Tuner;
import io.replan.tune.Tuning;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Starts a Drill, makes TPC-H data and speeds up a query with a poor join order.")
final class DemoCommand implements Callable<Integer> {
  /** Drill joins each line item to all four offers of its part before it drops 99% of them. */
  private static final String QUERY =
      """
      select l_shipmode, count(*) as offers, avg(ps_supplycost) as cost
      from lineitem, partsupp, orders, customer
      where l_partkey = ps_partkey and l_orderkey = o_orderkey and o_custkey = c_custkey
        and ps_availqty > 0 and c_acctbal > 9900
      group by l_shipmode order by l_shipmode
      """;

  private final Console console;

  @Option(names = "--scale", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}.")
  private double scale = 0.3;

  @Option(
      names = "--budget",
      paramLabel = "TIME",
      converter = Times.class,
      description = "The time for tuning. Default: 30s.")
  private Duration budget = Duration.ofSeconds(30);

  DemoCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws IOException {
    Path data = Files.createTempDirectory("replan-demo");
    try {
      console.progress("Writing TPC-H at scale " + scale);
      Tpch.write(data, scale);
      try (LocalDrill local = LocalDrill.builder().workspace("tpch", data).start();
          Drill drill = Drill.at(local.url()).schema("dfs.tpch")) {
        return show(drill) ? 0 : 1;
      }
    } finally {
      PathUtils.deleteDirectory(data);
    }
  }

  private boolean show(Drill drill) {
    console.print("The query:\n" + QUERY.indent(2) + "\n");
    // This run also warms Drill up, so that the tuner times plans and not a cold JVM.
    console.print(drill.run(QUERY));
    console.progress("\nTuning for " + budget.toSeconds() + " s");
    Tuning best =
        Tuner.on(drill)
            .budget(budget)
            .listener(trial -> console.progress(trial.toString()))
            .tune(QUERY);
    DrillPlan before = drill.explain(QUERY);
    DrillPlan after = drill.explain(QUERY, best.recipe());
    console.progress("Comparing the two plans");
    Comparison comparison = drill.compare(before, after, 1);
    console.print("\nDrill's plan:\n" + before + "\n\n");
    console.print("Replan's plan:\n" + after + "\n\n");
    console.print(best.summary() + " The recipe:\n" + best.recipe() + "\n\n");
    console.print("Drill's plan (first) against Replan's (second):\n" + comparison);
    return comparison.sameRows();
  }
}
