package io.replan.cli;

import static io.replan.Rewrites.joinOrder;

import io.replan.Comparison;
import io.replan.data.Tpch;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import io.replan.local.LocalDrill;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.concurrent.Callable;
import org.apache.commons.io.file.PathUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
    name = "demo",
    description = "Starts a Drill, makes TPC-H data and speeds up a query with a poor join order.")
final class DemoCommand implements Callable<Integer> {
  private static final String QUERY = "q05";

  private final Console console;

  @Option(names = "--scale", description = "TPC-H's scale factor. Default: ${DEFAULT-VALUE}.")
  private double scale = 0.5;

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
    String sql = Objects.requireNonNull(Tpch.queries().get(QUERY));
    console.print("The query:\n" + sql.strip().indent(2) + "\n");
    DrillPlan before = drill.explain(sql);
    DrillPlan after =
        before.apply(joinOrder("lineitem (orders (customer (nation region))) supplier"));
    Comparison comparison = drill.compare(before, after);
    console.print("Drill's plan:\n" + before + "\n\n");
    console.print("Replan's plan:\n" + after + "\n\n");
    console.print(comparison);
    return comparison.sameRows();
  }
}
