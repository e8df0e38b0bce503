package io.replan.bench;

import io.replan.Recipe;
import io.replan.drill.Drill;
import io.replan.internal.Json;
import io.replan.internal.Ops;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The best session options for a query, found greedily: a change is kept if the query gets faster.
 */
final class Rival {
  private static final double GAIN = 0.97;
  private static final String WIDTH = "planner.width.max_per_node";
  private static final int CORES = Runtime.getRuntime().availableProcessors();

  /**
   * The likeliest first, as the budget may end early. It has every option that Replan's tuner sets.
   */
  private static final List<Map<String, Object>> CHANGES =
      List.of(
          Map.of(WIDTH, CORES),
          Map.of("exec.hashjoin.num_partitions", 1, "exec.hashagg.num_partitions", 1),
          Map.of("planner.statistics.use", true),
          Map.of("planner.slice_target", 1000),
          Map.of("planner.enable_mux_exchange", false),
          Map.of("planner.enable_mergejoin", false),
          Map.of("planner.enable_join_optimization", false),
          Map.of("planner.broadcast_factor", 0.01),
          Map.of("planner.broadcast_threshold", 100_000),
          Map.of("planner.enable_multiphase_agg", false),
          Map.of("planner.enable_semijoin", false),
          Map.of("exec.hashjoin.enable.runtime_filter", true),
          Map.of(WIDTH, 2 * CORES),
          Map.of("planner.enable_hashjoin_swap", false));

  private static final Set<String> READ_WHILE_RUNNING =
      Set.of(WIDTH, "planner.slice_target", "exec.hashjoin.num_partitions");

  private final Results kept;

  Rival(Path file) {
    this.kept = new Results(file);
  }

  /** Computes Drill's statistics for each Parquet table that has none. */
  void analyzeTables(Drill drill, Path workspace) {
    for (File table :
        Objects.requireNonNullElse(workspace.resolve("data").toFile().listFiles(), new File[0])) {
      if (!Files.exists(table.toPath().resolve(".stats.drill"))) {
        // Drill fails on an empty sample, which a table of one small file can give.
        String sample = Objects.requireNonNull(table.list()).length > 1 ? " SAMPLE 10 PERCENT" : "";
        drill
            .option(WIDTH, CORES)
            .run("ANALYZE TABLE `data/" + table.getName() + "` COMPUTE STATISTICS" + sample)
            .close();
      }
    }
  }

  private static Recipe search(Contest contest, double plainSeconds, double budgetSeconds) {
    long end = System.nanoTime() + (long) (budgetSeconds * 1e9);
    Recipe best = Recipe.EMPTY;
    double bestSeconds = plainSeconds;
    String bestPlan = contest.plan(best);
    // A search that may get only a run or two starts with the two surest gains at once.
    Map<String, Object> surest = new HashMap<>(CHANGES.get(0));
    surest.putAll(CHANGES.get(1));
    List<Map<String, Object>> order =
        budgetSeconds < Contest.RUNS_OF_BUDGET * plainSeconds
            ? Ops.concat(List.of(surest), CHANGES.subList(2, CHANGES.size()))
            : CHANGES;
    for (Iterator<Map<String, Object>> changes = order.iterator();
        changes.hasNext() && System.nanoTime() < end; ) {
      Map<String, Object> change = changes.next();
      Recipe changed = best;
      for (Map.Entry<String, Object> option : change.entrySet()) {
        changed = changed.option(option.getKey(), option.getValue());
      }
      // As in AutoSteer, a planner option that leaves the plan as it is gets no run.
      if (Collections.disjoint(change.keySet(), READ_WHILE_RUNNING)
          && contest.plan(changed).equals(bestPlan)) {
        continue;
      }
      // A new plan's first run includes compiling it, so a near miss gets a second.
      double seconds = contest.time(changed, 1.5 * bestSeconds);
      if (seconds >= GAIN * bestSeconds && seconds < 1.15 * bestSeconds) {
        seconds = contest.time(changed, bestSeconds);
      }
      if (seconds < GAIN * bestSeconds) {
        best = changed;
        bestSeconds = seconds;
        bestPlan = contest.plan(best);
      }
    }
    return best;
  }

  /** The options kept for a query; the first time, they are searched for within the budget. */
  Recipe options(String key, Contest contest, double plainSeconds, double budgetSeconds) {
    if (!kept.has(key)) {
      kept.put(
          key, Json.MAPPER.valueToTree(search(contest, plainSeconds, budgetSeconds).options()));
    }
    return new Recipe(
        List.of(),
        kept.all().path(key).properties().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, e -> e.getValue().asText())));
  }
}
