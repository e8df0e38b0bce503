package io.replan.tune;

import io.replan.Field;
import io.replan.ListRows;
import io.replan.QueryTimeoutException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rows;
import io.replan.internal.Workbench;
import io.replan.internal.compare.ResultOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.function.IntToDoubleFunction;

/** An engine whose plans take scripted times on a clock of its own. */
final class ScriptedBench implements Workbench {
  static final String ORIGINAL = "original";

  /** A plan's seconds and its one value, by the number of its run from 0. No value is no row. */
  private record Script(IntToDoubleFunction seconds, IntFunction<String> value) {}

  final Map<String, Integer> runs = new HashMap<>();
  final List<Recipe> proposed = new ArrayList<>();
  Function<List<Outcome>, List<Recipe>> proposer = outcomes -> proposed;
  ResultOrder order = ResultOrder.NONE;
  double compileSeconds;
  double noise;

  private final Map<String, Script> scripts = new HashMap<>();
  private final Random random;
  private long now;

  ScriptedBench(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
  }

  static Recipe recipe(String name) {
    return name.equals(ORIGINAL) ? Recipe.EMPTY : Recipe.EMPTY.option("plan", name);
  }

  ScriptedBench plan(String name, double seconds) {
    return plan(name, run -> seconds, run -> "right");
  }

  ScriptedBench plan(String name, IntToDoubleFunction seconds, IntFunction<String> value) {
    scripts.put(name, new Script(seconds, value));
    proposed.add(recipe(name));
    return this;
  }

  Tuner tuner(int seconds) {
    return Tuner.on(sql -> this, () -> now).budget(Duration.ofSeconds(seconds));
  }

  Tuning tune(int seconds) {
    return tuner(seconds).tune("select 1");
  }

  @Override
  public void checkConnection() {}

  @Override
  public ResultOrder order() {
    return order;
  }

  @Override
  public String fingerprint(Recipe recipe) {
    String name = recipe.options().getOrDefault("plan", ORIGINAL);
    if (!scripts.containsKey(name)) {
      throw new RefusedException("no plan " + name);
    }
    return name;
  }

  @Override
  public Rows run(Recipe recipe, Duration limit) {
    String name = fingerprint(recipe);
    int run = runs.merge(name, 1, Integer::sum) - 1;
    double seconds = scripts.get(name).seconds().applyAsDouble(run);
    seconds = seconds * Math.exp(noise * random.nextGaussian()) + (run == 0 ? compileSeconds : 0);
    now += Math.min(limit.toNanos(), Math.round(seconds * 1e9));
    if (seconds * 1e9 > limit.toNanos()) {
      throw new QueryTimeoutException("cancelled", limit);
    }
    String value = scripts.get(name).value().apply(run);
    return ListRows.of(
        List.of(new Field("v", "VARCHAR")), value.isEmpty() ? List.of() : List.of(List.of(value)));
  }

  @Override
  public List<Recipe> candidates(List<Outcome> soFar) {
    return proposer.apply(soFar);
  }
}
