package io.replan.drill;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Comparison;
import io.replan.ReplanException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.data.Tpch;
import io.replan.drill.internal.ResultOrders;
import io.replan.internal.compare.Snapshot;
import io.replan.local.LocalDrill;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * The real Drills that the tests share. They start on first use and end with the JVM. To save the
 * start, {@code -Dreplan.test.url} names a running one that has TPC-H 0.01 as {@code dfs.tpch}.
 */
final class Drills {
  static final Path TPCH = Path.of("target", "tpch").toAbsolutePath();

  private static final Map<Integer, Drill> STARTED = new HashMap<>();

  private Drills() {}

  /** One node with default options. */
  static Drill single() {
    return of(1);
  }

  /** Three nodes with default options. */
  static Drill cluster() {
    return of(3);
  }

  /** Three nodes, on which even small tables run in parallel. */
  static Drill parallel() {
    // Six threads that each set up 32 partitions would take longer than the queries.
    return cluster()
        .option("planner.slice_target", 100)
        .option("planner.width.max_per_node", 2)
        .option("exec.hashjoin.num_partitions", 2)
        .option("exec.hashagg.num_partitions", 2);
  }

  private static synchronized Drill of(int nodes) {
    return STARTED.computeIfAbsent(
        nodes,
        n -> {
          Tpch.write(TPCH, 0.01);
          String url = System.getProperty("replan.test.url");
          return Drill.at(
                  url != null
                      ? url
                      : LocalDrill.builder().nodes(n).workspace("tpch", TPCH).start().url())
              .schema("dfs.tpch")
              .timeout(Duration.ofMinutes(2));
        });
  }

  static Path resource(String name) {
    try {
      return Path.of(Drills.class.getResource("/" + name).toURI());
    } catch (URISyntaxException e) {
      throw new IllegalArgumentException(name, e);
    }
  }

  static List<List<Object>> values(Rows rows) {
    return rows.stream().map(Row::values).toList();
  }

  /** Fails, and shows the plan, unless it gives the rows, names and types that its SQL gives. */
  static void assertSameAnswer(Drill drill, DrillPlan plan) {
    Comparison comparison;
    try {
      comparison = drill.compare(plan.sql().orElseThrow(), plan.snapshot(), 0);
    } catch (ReplanException e) {
      throw new AssertionError(e.getMessage() + "\n" + plan, e);
    }
    assertTrue(
        comparison.sameRows(), () -> comparison + "\n" + plan.sql().orElseThrow() + "\n" + plan);
  }

  /** The SQL's rows, to hold many plans against. */
  static Snapshot answer(Drill drill, DrillPlan plan) {
    return Snapshot.of(drill.run(plan.sql().orElseThrow()), ResultOrders.of(plan.state()));
  }

  static void assertGives(Snapshot answer, Drill drill, DrillPlan plan) {
    Supplier<String> story =
        () -> plan.sql().orElse("") + "\n" + plan.state().history() + "\n" + plan;
    try {
      answer
          .match(drill.run(plan.snapshot()))
          .difference()
          .ifPresent(
              difference -> {
                throw new AssertionError(difference + "\n" + story.get());
              });
    } catch (ReplanException e) {
      throw new AssertionError(e.getMessage() + "\n" + story.get(), e);
    }
  }

  /** Whether this is a release on which an edited plan may have no right or full hash join. */
  static boolean isBefore122() {
    return String.valueOf(cluster().run("select version from sys.version").toList().get(0).get(0))
            .compareTo("1.22")
        < 0;
  }
}
