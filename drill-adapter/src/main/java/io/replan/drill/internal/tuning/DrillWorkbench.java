package io.replan.drill.internal.tuning;

import io.replan.Analysis;
import io.replan.Field;
import io.replan.Plan;
import io.replan.QueryFailedException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Row;
import io.replan.Rows;
import io.replan.Statistics;
import io.replan.drill.internal.ResultOrders;
import io.replan.drill.internal.Rewriter;
import io.replan.drill.internal.Runner;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.State;
import io.replan.drill.internal.Statement;
import io.replan.drill.internal.json.Pops;
import io.replan.drill.internal.json.Scans;
import io.replan.drill.internal.physical.Layout;
import io.replan.drill.internal.source.Feed;
import io.replan.internal.RowSource;
import io.replan.internal.Tables;
import io.replan.internal.Workbench;
import io.replan.internal.compare.ResultOrder;
import io.replan.model.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Runs the tuner's trials on Drill, and learns from their profiles what to try next. */
public final class DrillWorkbench implements Workbench {
  private static final int ALTERNATIVES = 3;
  private static final int SMALL_SLICE = 1000;
  private static final Map<String, String> SMALL_SLICES =
      Map.of(Layout.SLICE_TARGET, Integer.toString(SMALL_SLICE));

  /** Spilling is turned off only if a run used at most this share of a query's memory. */
  private static final double AMPLE = 0.25;

  private final Session session;
  private final Statement statement;
  private final Function<State, Plan> face;
  private final Map<Map<String, String>, State> explained = new HashMap<>();
  private final Map<Recipe, String> queryIds = new HashMap<>();
  private final Set<Recipe> learnt = new HashSet<>();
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
  }

  /** The plan for a recipe. Options that only the execution reads need no EXPLAIN of their own. */
  private State plan(Recipe recipe) {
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

  private double ampleBytes() {
    String name = "planner.memory.max_query_memory_per_node";
    return AMPLE
        * session.server().nodes()
        * Double.parseDouble(session.options().getOrDefault(name, session.server().option(name)));
  }

  private Optional<Profiles> profile(Recipe recipe) {
    boolean stored =
        recipe.rewrites().isEmpty()
            || session.secretsInProfiles()
            || plan(recipe).secrets().isEmpty();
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
    // By default Drill leaves three processors in ten idle.
    Recipe wide =
        session.options().containsKey(Layout.WIDTH)
            ? Recipe.EMPTY
            : Recipe.EMPTY.option(
                Layout.WIDTH, Math.max(defaultWidth + 1, Math.round(defaultWidth / 0.7)));

    boolean firstRound = soFar.stream().allMatch(outcome -> outcome.recipe().equals(Recipe.EMPTY));
    Recipe split = hasUnsplitFiles() ? with(wide, SMALL_SLICES) : wide;
    List<Recipe> candidates = new ArrayList<>(optimized(split, 1));
    if (!firstRound || candidates.isEmpty()) {
      candidates.addAll(optimized(wide, 1));
      candidates.add(with(split, Runner.NO_SPILLING));
      candidates.addAll(optimized(wide, ALTERNATIVES));
      finished.stream()
          .min(Comparator.comparing(Outcome::time))
          .ifPresent(leader -> candidates.addAll(variations(leader.recipe())));

      // Spilling is never faster, so it is only for a query that may need it.
      if (finished.stream()
          .map(Outcome::recipe)
          .allMatch(recipe -> Runner.withSpilling(recipe).equals(recipe))) {
        candidates.addAll(optimized(wide, 1).stream().map(Runner::withSpilling).toList());
        candidates.add(wide);
      }
    }
    Set<Recipe> tried = soFar.stream().map(Outcome::recipe).collect(Collectors.toSet());
    return candidates.stream().filter(recipe -> !tried.contains(recipe)).distinct().toList();
  }

  /** Drill underestimates JSON and CSV tables, and so reads many on one thread. */
  private boolean hasUnsplitFiles() {
    State state = plan(Recipe.EMPTY);
    return state.root().find(Op.Scan.class).stream()
        .anyMatch(
            scan ->
                Pops.of(scan).equals("fs-scan")
                    && Scans.files(scan).size() > 1
                    && scan.meta().rows() > SMALL_SLICE
                    && !state.layout().isParallel(scan));
  }

  /** The user's own options stay as they are. */
  private Recipe with(Recipe recipe, Map<String, String> options) {
    Map<String, String> all = new TreeMap<>(options);
    all.keySet().removeAll(session.options().keySet());
    all.putAll(recipe.options());
    return new Recipe(recipe.rewrites(), all);
  }

  private List<Recipe> optimized(Recipe options, int count) {
    try {
      return Optimized.best(plan(options), statistics, count).stream()
          .map(
              best ->
                  with(
                      new Recipe(best.state().history(), options.options()),
                      best.bytes() <= ampleBytes()
                              && (session.secretsInProfiles() || best.state().secrets().isEmpty())
                          ? Runner.NO_SPILLING
                          : Map.of()))
          .toList();
    } catch (RefusedException | QueryFailedException e) {
      return List.of();
    }
  }

  /** Edits whose gain only a run can show: fed keys. */
  private List<Recipe> variations(Recipe leader) {
    if (leader.rewrites().isEmpty()) {
      return List.of();
    }
    State state = plan(leader);
    List<Recipe> found = new ArrayList<>();
    for (Op.Join join : state.root().find(Op.Join.class)) {
      for (String to :
          Tables.names(join.right()).isEmpty() ? List.<String>of() : Tables.names(join.left())) {
        Rewrite feed = Rewrites.feedKeys(Tables.nameOf(join.right()), to);
        if (!leader.rewrites().contains(feed) && Optimized.attempt(state, feed).isPresent()) {
          found.add(leader.then(feed));
        }
      }
    }
    return found;
  }
}
