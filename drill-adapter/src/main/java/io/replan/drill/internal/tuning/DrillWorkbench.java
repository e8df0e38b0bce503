package io.replan.drill.internal.tuning;

import io.replan.Analysis;
import io.replan.Field;
import io.replan.Plan;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.Statistics;
import io.replan.drill.internal.ResultOrders;
import io.replan.drill.internal.Rewriter;
import io.replan.drill.internal.Runner;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.State;
import io.replan.drill.internal.Statement;
import io.replan.drill.internal.source.Feed;
import io.replan.internal.RowSource;
import io.replan.internal.Workbench;
import io.replan.internal.compare.ResultOrder;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Runs the tuner's trials on Drill, and learns from their profiles. */
public final class DrillWorkbench implements Workbench {
  /** Spilling is turned off only if a run used at most this share of a query's memory. */
  private static final double AMPLE = 0.5;

  private final Session session;
  private final Statement statement;
  private final Function<State, Plan> face;
  private final Map<Map<String, String>, State> explained = new HashMap<>();
  private final Map<Recipe, String> queryIds = new HashMap<>();
  private final Set<Recipe> learnt = new HashSet<>();
  private final Set<Recipe> tooLarge = new HashSet<>();
  private final Proposer proposer;
  private Statistics statistics = Statistics.NONE;
  private int defaultWidth = 1;

  /** {@code face} wraps a state as a public plan. */
  public DrillWorkbench(Session session, Statement statement, Function<State, Plan> face) {
    if (!statement.isQuery()) {
      throw new RefusedException(
          "Only a query is tuned, as each trial runs it. For CREATE TABLE AS, tune its SELECT and use toSql().");
    }
    this.session = session;
    this.statement = statement;
    this.face = face;
    this.proposer = new Proposer(session, this);
  }

  /** The row counts that the trials have shown. */
  Statistics statistics() {
    return statistics;
  }

  /** The threads on a node with which the original ran. */
  int defaultWidth() {
    return defaultWidth;
  }

  /** Whether a recipe of this kind, with rewrites or without, had too little memory to spare. */
  boolean needsSpilling(Recipe recipe) {
    return tooLarge.stream()
        .anyMatch(other -> other.rewrites().isEmpty() == recipe.rewrites().isEmpty());
  }

  boolean leavesProfile(State state) {
    return session.secretsInProfiles() || state.secrets().isEmpty();
  }

  /** The plan for a recipe. Options that only the execution reads need no EXPLAIN of their own. */
  State plan(Recipe recipe) {
    Map<String, String> planning = new TreeMap<>(recipe.options());
    planning.keySet().removeAll(Runner.NO_SPILLING.keySet());
    State base =
        explained.computeIfAbsent(
            planning, options -> Runner.explain(session.withOptions(options), statement));
    return Rewriter.apply(base.withOptions(recipe.options()), recipe.rewrites(), true);
  }

  @Override
  public void checkConnection() {
    session.sql("VALUES 1").close();
  }

  @Override
  public ResultOrder order() {
    return ResultOrders.of(plan(Recipe.EMPTY));
  }

  @Override
  public String fingerprint(Recipe recipe) {
    if (recipe.rewrites().isEmpty()) {
      return "SQL" + recipe.options();
    }
    State state = plan(recipe);
    return Runner.fingerprint(state.root())
        + state.options()
        + state.feeds().stream().map(Feed::step).toList();
  }

  @Override
  public Rows run(Recipe recipe, Duration limit) {
    long start = System.nanoTime();
    Session limited = session.withTimeout(limit).withOptions(recipe.options());
    Rows rows;
    if (recipe.rewrites().isEmpty()) {
      rows = Runner.sql(limited, statement);
    } else {
      State state = Runner.explain(limited, statement, recipe);
      rows =
          Runner.run(
              limited.withTimeout(
                  Duration.ofNanos(Math.max(1, limit.toNanos() - (System.nanoTime() - start)))),
              state);
    }
    boolean first = rows.queryId().map(id -> queryIds.put(recipe, id) == null).orElse(false);
    return first && !Collections.disjoint(recipe.options().keySet(), Runner.NO_SPILLING.keySet())
        ? withMemoryCheck(rows, recipe)
        : rows;
  }

  /** The same rows, which end in a refusal if the run had too little memory to spare. */
  private Rows withMemoryCheck(Rows rows, Recipe recipe) {
    Iterator<Row> source = rows.iterator();
    return Rows.from(
        new RowSource() {
          @Override
          public List<Field> fields() {
            return rows.fields();
          }

          @Override
          public Optional<String> queryId() {
            return rows.queryId();
          }

          @Override
          public @Nullable Object @Nullable [] next() {
            if (source.hasNext()) {
              return source.next().values().toArray();
            } else if (profile(recipe)
                .filter(profile -> profile.memory() <= ampleBytes())
                .isEmpty()) {
              tooLarge.add(recipe);
              throw new RefusedException(
                  "it turns spilling off, and no profile shows ample memory to spare.");
            }
            return null;
          }

          @Override
          public void close() {
            rows.close();
          }
        });
  }

  double ampleBytes() {
    String name = "planner.memory.max_query_memory_per_node";
    return AMPLE
        * session.server().nodes()
        * Double.parseDouble(session.options().getOrDefault(name, session.server().option(name)));
  }

  private Optional<Profiles> profile(Recipe recipe) {
    boolean stored = recipe.rewrites().isEmpty() || leavesProfile(plan(recipe));
    return Optional.ofNullable(queryIds.get(recipe))
        .filter(id -> stored)
        .map(id -> new Profiles(session.server().rest().profile(id)));
  }

  private void learn(Recipe recipe) {
    profile(recipe)
        .ifPresent(
            profile -> {
              if (recipe.equals(Recipe.EMPTY)) {
                defaultWidth = Math.max(1, profile.width() / session.server().nodes());
              } else if (!recipe.rewrites().isEmpty() && plan(recipe).feeds().isEmpty()) {
                State state = plan(recipe);
                statistics =
                    statistics.from(
                        new Analysis(
                            face.apply(state),
                            Duration.ZERO,
                            profile.actuals(state.root()),
                            List.of()));
              }
            });
  }

  @Override
  public List<Recipe> candidates(List<Outcome> soFar) {
    List<Outcome> finished = soFar.stream().filter(Outcome::finished).toList();
    finished.stream().map(Outcome::recipe).filter(learnt::add).forEach(this::learn);
    return proposer.next(finished);
  }
}
