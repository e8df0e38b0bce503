package io.replan.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.QueryFailedException;
import io.replan.QueryTimeoutException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.Statement;
import io.replan.internal.Json;
import io.replan.internal.compare.Snapshot;
import io.replan.model.Op;
import io.replan.tune.Tuner;
import io.replan.tune.Tuning;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import okhttp3.OkHttpClient;

/** Times one query as plain SQL, under the rival's options, tuned, and only optimized. */
final class Contest {
  static final int RUNS_OF_BUDGET = 10;
  private static final Set<String> AS_SQL = Set.of("A", "B");

  private final Drill drill;
  private final Session bare;
  private final String sql;
  private final double cap;

  private final double longestSearch;

  /** {@code bare} sends SQL as it is, where a client may explain it first to avoid a fault. */
  Contest(Drill drill, Session bare, String sql, Duration cap, Duration longestSearch) {
    this.bare = bare;
    this.drill = drill.timeout(cap);
    this.longestSearch = longestSearch.toMillis() / 1e3;
    this.sql = sql;
    this.cap = cap.toMillis() / 1e3;
  }

  private static Duration duration(double seconds) {
    return Duration.ofNanos((long) (seconds * 1e9));
  }

  static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** A run of the SQL under some options; infinite if it fails or passes the limit. */
  double time(Recipe options, double limit) {
    return time(() -> drain(asSql(options, limit)));
  }

  private Rows asSql(Recipe options, double limit) {
    return bare.withOptions(options.options())
        .withTimeout(duration(Math.min(limit, cap)))
        .sql(Statement.of(sql).sql());
  }

  private static void drain(Rows rows) {
    rows.forEach(row -> {});
  }

  private static double time(Runnable run) {
    try {
      return seconds(run);
    } catch (QueryTimeoutException | QueryFailedException | RefusedException e) {
      return Double.POSITIVE_INFINITY;
    }
  }

  /** The text of the plan under some options; empty if Drill cannot plan it so. */
  String plan(Recipe options) {
    try {
      return String.valueOf(
          bare.withOptions(options.options())
              .sql("EXPLAIN PLAN FOR " + Statement.of(sql).sql())
              .toList()
              .get(0)
              .get("text"));
    } catch (QueryTimeoutException | QueryFailedException | RefusedException e) {
      return "";
    }
  }

  private double budget(double plain) {
    return Math.min(longestSearch, RUNS_OF_BUDGET * plain);
  }

  private static JsonNode skipped(RuntimeException e) {
    return Json.MAPPER
        .createObjectNode()
        .put(
            "skipped",
            String.valueOf(e.getMessage())
                .replaceFirst("^Query \\S+ failed. ", "")
                .lines()
                .findFirst()
                .orElse(""));
  }

  JsonNode run(String key, Rival rival, int rounds) {
    ObjectNode result = Json.MAPPER.createObjectNode();
    DrillPlan plan;
    Optional<Snapshot> answer;
    try {
      plan = drill.explain(sql);
      answer = answer();
    } catch (QueryFailedException | RefusedException e) {
      return skipped(e);
    }
    double plain = answer.isPresent() ? Math.min(cap, time(Recipe.EMPTY, cap)) : cap;
    Map<String, Recipe> contenders = new LinkedHashMap<>(Map.of("A", Recipe.EMPTY));
    contenders.put("B", rival.options(key, this, plain, budget(plain)));
    // A new client has no probes cached. The tuner gets one too, so that it pays for its own.
    try (Drill fresh = drill.client(new OkHttpClient())) {
      DrillPlan unprobed = fresh.explain(sql);
      result.put("probes", seconds(() -> contenders.put("O", unprobed.optimize().recipe())));
    }
    try (Drill fresh = drill.client(new OkHttpClient())) {
      Tuning tuning = Tuner.on(fresh).budget(duration(budget(plain))).tune(sql);
      contenders.put("C", tuning.recipe());
      result.put("tuning", tuning.spent().toMillis() / 1e3).put("improved", tuning.improved());
    }
    result.put("joins", plan.find(Op.Join.class).size());
    race(contenders, rounds, answer, result);
    answer.ifPresent(Snapshot::close);
    overhead(Objects.requireNonNull(contenders.get("O")), result);
    return result.set("recipe", Json.parse(Objects.requireNonNull(contenders.get("C")).toJson()));
  }

  /** The plain SQL's rows, which also warms it up; empty if it does not finish. */
  private Optional<Snapshot> answer() {
    try {
      return Optional.of(Snapshot.of(drill.run(sql), drill.workbench(sql).order()));
    } catch (QueryTimeoutException e) {
      return Optional.empty();
    }
  }

  /**
   * Medians of interleaved runs, of which the first are matched with the answer. A contender that
   * has hit the cap is not run again.
   */
  private void race(
      Map<String, Recipe> contenders, int rounds, Optional<Snapshot> answer, ObjectNode result) {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      for (Map.Entry<String, Recipe> contender : contenders.entrySet()) {
        String name = contender.getKey();
        Recipe recipe = contender.getValue();
        List<Double> own = times.computeIfAbsent(name, n -> new ArrayList<>());
        Consumer<Rows> reader =
            round == 0 && answer.isPresent()
                ? rows -> match(name, rows, answer.get(), result)
                : Contest::drain;
        boolean capped = own.contains(cap) || (answer.isEmpty() && recipe.equals(Recipe.EMPTY));
        own.add(capped ? cap : Math.min(cap, time(() -> reader.accept(rows(name, recipe)))));
      }
    }
    times.forEach((name, own) -> result.put(name, Report.median(own)));
    result.put("cap", cap);
  }

  private Rows rows(String contender, Recipe recipe) {
    return AS_SQL.contains(contender) ? asSql(recipe, cap) : drill.run(sql, recipe);
  }

  private static void match(String contender, Rows rows, Snapshot answer, ObjectNode result) {
    result.withObjectProperty("sameRows").put(contender, answer.match(rows).difference().isEmpty());
  }

  /** Loading, replaying, checking and writing a plan, beside the EXPLAIN that gave it. */
  private void overhead(Recipe recipe, ObjectNode result) {
    String explain = "EXPLAIN PLAN INCLUDING ALL ATTRIBUTES FOR " + sql;
    result.put("explain", seconds(() -> drill.run(explain).close()));
    Row row = drill.run(explain).toList().get(0);
    String response = row.get("text") + "\n" + row.get("json");
    result.put(
        "replay",
        Report.median(
            Stream.generate(() -> seconds(() -> drill.parse(response).apply(recipe).toJson()))
                .limit(15)
                .skip(10)
                .toList()));
  }
}
