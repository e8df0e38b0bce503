package io.replan.tune;

import io.replan.Engine;
import io.replan.Recipe;
import io.replan.ReplanException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;

/**
 * Spends a time budget on real runs of a query, to find a recipe that gives the same rows sooner. A
 * tuner is immutable: each setting gives a new one.
 *
 * <pre>{@code
 * Tuner.on(drill).budget(Duration.ofMinutes(1)).tune(sql).recipe().save(path);
 * }</pre>
 */
public final class Tuner {
  private final Engine engine;
  private final LongSupplier clock;
  private final Settings settings;

  private Tuner(Engine engine, LongSupplier clock, Settings settings) {
    this.clock = clock;
    this.engine = engine;
    this.settings = settings;
  }

  /** A tuner with a budget of one minute, the engine's candidates, and time as its objective. */
  public static Tuner on(Engine engine) {
    return on(engine, System::nanoTime);
  }

  static Tuner on(Engine engine, LongSupplier clock) {
    return new Tuner(engine, clock, new Settings());
  }

  private Tuner with(Consumer<Settings> change) {
    Settings changed = settings.copy();
    change.accept(changed);
    return new Tuner(engine, clock, changed);
  }

  /** The time for each statement, with planning and confirmation. Allow ten runs or more. */
  public Tuner budget(Duration budget) {
    if (budget.isNegative() || budget.isZero()) {
      throw new ReplanException("The tuning budget must be above zero, but is " + budget + ".");
    }
    return with(s -> s.budget = budget);
  }

  /** Recipes to try before those of the engine. */
  public Tuner candidates(Recipe... recipes) {
    List<Recipe> all = List.of(recipes);
    return candidates(trials -> all);
  }

  /**
   * A source of recipes to try before those of the engine. It gets the trials so far, and is asked
   * again whenever its recipes have all been tried. It may repeat itself.
   */
  public Tuner candidates(Function<List<Trial>, List<Recipe>> source) {
    return with(s -> s.ownCandidates = source);
  }

  /** Tries only the recipes given to {@code candidates}. */
  public Tuner withoutEngineCandidates() {
    return with(s -> s.engineCandidates = false);
  }

  /**
   * What to minimize in place of time: a cost of zero or more for each finished trial. Costs are
   * compared by their ratio.
   */
  public Tuner objective(ToDoubleFunction<Trial> cost) {
    return with(s -> s.objective = Optional.of(cost));
  }

  /** Gets each trial as it ends, on the tuning thread. */
  public Tuner listener(Consumer<Trial> listener) {
    return with(s -> s.listener = listener);
  }

  /**
   * Tunes a read-only statement. If the thread is interrupted, this returns the best recipe so far
   * and leaves the thread's interrupt flag set.
   *
   * @throws io.replan.RefusedException if the statement is not read-only
   * @throws ReplanException if the original fails for another cause than time or memory
   */
  public Tuning tune(String sql) {
    if (sql.isBlank()) {
      throw new ReplanException("There is nothing to tune: the SQL is empty.");
    }
    var budget = new Budget(settings.budget, clock);
    try (var runner = new Runner(engine.workbench(sql), settings, budget)) {
      new Search(runner, settings, budget).run();
      return new Decision(runner, budget).make(sql);
    }
  }
}
