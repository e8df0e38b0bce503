package io.replan.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.QueryFailedException;
import io.replan.QueryTimeoutException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Row;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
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
import java.util.stream.Stream;
import okhttp3.OkHttpClient;

/** Times one query as plain SQL, under the rival's options, tuned, and only optimized. */
final class Contest {
  private static final int RUNS_OF_BUDGET = 10;

  private final Drill drill;
  private final String sql;
  private final double cap;

  Contest(Drill drill, String sql, Duration cap) {
    this.drill = drill;
    this.sql = sql;
    this.cap = cap.toMillis() / 1e3;
  }

  private static Duration duration(double seconds) {
    return Duration.ofNanos((long) (seconds * 1e9));
  }

  private static double seconds(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }

  /** A run as a user pays for it; infinite if it fails or passes the limit. */
  double time(Recipe recipe, double limit) {
    try {
      return seconds(
          () -> drill.timeout(duration(Math.min(limit, cap))).run(sql, recipe).forEach(row -> {}));
    } catch (QueryTimeoutException | QueryFailedException | RefusedException e) {
      return Double.POSITIVE_INFINITY;
    }
  }

  JsonNode run(String key, Rival rival, int rounds) {
    ObjectNode result = Json.MAPPER.createObjectNode();
    DrillPlan plan;
    Optional<Snapshot> answer;
    try {
      plan = drill.explain(sql);
      answer = answer();
    } catch (QueryFailedException | RefusedException e) {
      return result.put(
          "skipped",
          String.valueOf(e.getMessage())
              .replaceFirst("^Query \\S+ failed. ", "")
              .lines()
              .findFirst()
              .orElse(""));
    }
    double plain = answer.isPresent() ? Math.min(cap, time(Recipe.EMPTY, cap)) : cap;
    Map<String, Recipe> contenders = new LinkedHashMap<>(Map.of("A", Recipe.EMPTY));
    contenders.put("B", rival.options(key, this, plain, RUNS_OF_BUDGET * plain));
    // A new client has no probes cached. The tuner gets one too, so that it pays for its own.
    try (Drill fresh = drill.client(new OkHttpClient())) {
      DrillPlan unprobed = fresh.explain(sql);
      result.put("probes", seconds(() -> contenders.put("O", unprobed.optimize().recipe())));
    }
    try (Drill fresh = drill.client(new OkHttpClient())) {
      Tuning tuning = Tuner.on(fresh).budget(duration(RUNS_OF_BUDGET * plain)).tune(sql);
      contenders.put("C", tuning.recipe());
      result.put("tuning", tuning.spent().toMillis() / 1e3).put("improved", tuning.improved());
    }
    result.put("joins", plan.find(Op.Join.class).size());
    answer.ifPresent(
        rows ->
            result.put(
                "sameRows",
                Stream.of("O", "C")
                    .map(contenders::get)
                    .allMatch(recipe -> matches(rows, recipe))));
    answer.ifPresent(Snapshot::close);
    race(contenders, rounds, answer.isPresent(), result);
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

  private boolean matches(Snapshot answer, Recipe recipe) {
    try {
      return answer.match(drill.run(sql, recipe)).difference().isEmpty();
    } catch (QueryTimeoutException | QueryFailedException e) {
      return false;
    }
  }

  /** Medians of interleaved runs. A contender that has hit the cap is not run again. */
  private void race(
      Map<String, Recipe> contenders, int rounds, boolean plainFinishes, ObjectNode result) {
    Map<String, List<Double>> times = new LinkedHashMap<>();
    for (int round = 0; round < rounds; round++) {
      contenders.forEach(
          (name, recipe) -> {
            List<Double> own = times.computeIfAbsent(name, n -> new ArrayList<>());
            own.add(
                own.contains(cap) || (!plainFinishes && recipe.equals(Recipe.EMPTY))
                    ? cap
                    : Math.min(cap, time(recipe, cap)));
          });
    }
    times.forEach((name, own) -> result.put(name, Report.median(own)));
    result.put("cap", cap);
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
