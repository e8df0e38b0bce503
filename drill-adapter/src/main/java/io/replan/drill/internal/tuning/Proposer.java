package io.replan.drill.internal.tuning;

import io.replan.QueryFailedException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.drill.internal.Runner;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.State;
import io.replan.drill.internal.json.Pops;
import io.replan.drill.internal.json.Scans;
import io.replan.drill.internal.physical.Layout;
import io.replan.internal.Tables;
import io.replan.internal.Workbench.Outcome;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Chooses the tuner's next candidates, a few at a time, so that each builds on the last trial. */
final class Proposer {
  private static final int ALTERNATIVES = 3;
  private static final int SMALL_SLICE = 1000;
  private static final Map<String, String> SMALL_SLICES =
      Map.of(Layout.SLICE_TARGET, Integer.toString(SMALL_SLICE));
  private static final Map<String, String> STATISTICS = Map.of("planner.statistics.use", "true");
  private static final Map<String, String> NO_MUX = Map.of("planner.enable_mux_exchange", "false");

  private final Session session;
  private final DrillWorkbench bench;
  private final Set<Recipe> offered = new HashSet<>(Set.of(Recipe.EMPTY));

  Proposer(Session session, DrillWorkbench bench) {
    this.session = session;
    this.bench = bench;
  }

  /** What is new in the first stage that has anything new. Later stages cost nothing till then. */
  List<Recipe> next(List<Outcome> finished) {
    // By default Drill leaves three processors in ten idle.
    int width = bench.defaultWidth();
    Recipe wide =
        with(Recipe.EMPTY, Map.of(Layout.WIDTH, "" + Math.max(width + 1, Math.round(width / 0.7))));
    Recipe split = hasUnsplitFiles() ? with(wide, SMALL_SLICES) : wide;
    boolean rescue = finished.isEmpty();
    boolean unoptimized = offered.stream().allMatch(recipe -> recipe.rewrites().isEmpty());
    return Stream.<Supplier<List<Recipe>>>of(
            () -> rescue && unoptimized ? optimized(split, 1) : List.of(),
            () -> List.of(unspilled(withStatistics(split))),
            () -> unoptimized ? optimized(split, 1) : List.of(),
            () -> List.of(unspilled(split)),
            () -> optimized(wide, 1),
            () ->
                finished.stream()
                    .min(Comparator.comparing(Outcome::time))
                    .map(leader -> variations(leader.recipe()))
                    .orElse(List.of()),
            () -> optimized(wide, ALTERNATIVES),
            () -> spilling(wide, finished))
        .map(stage -> stage.get().stream().filter(offered::add).toList())
        .filter(recipes -> !recipes.isEmpty())
        .findFirst()
        .orElse(List.of());
  }

  /** Drill underestimates JSON and CSV tables, and so reads many on one thread. */
  private boolean hasUnsplitFiles() {
    State state = bench.plan(Recipe.EMPTY);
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

  private Recipe unspilled(Recipe recipe) {
    return bench.needsSpilling(recipe) ? recipe : with(recipe, Runner.NO_SPILLING);
  }

  /** Drill ignores what ANALYZE TABLE found unless it is told to use it. */
  private Recipe withStatistics(Recipe options) {
    Recipe informed = with(options, STATISTICS);
    try {
      return Runner.fingerprint(bench.plan(informed).root())
              .equals(Runner.fingerprint(bench.plan(options).root()))
          ? options
          : informed;
    } catch (RefusedException | QueryFailedException e) {
      return options;
    }
  }

  private List<Recipe> optimized(Recipe options, int count) {
    try {
      return Optimized.best(bench.plan(options), bench.statistics(), count).stream()
          .map(
              best -> {
                Recipe recipe = new Recipe(best.state().history(), options.options());
                return best.bytes() <= bench.ampleBytes() && bench.leavesProfile(best.state())
                    ? unspilled(recipe)
                    : recipe;
              })
          .toList();
    } catch (RefusedException | QueryFailedException e) {
      return List.of();
    }
  }

  /** Changes to the leader whose gain only a run can show. */
  private List<Recipe> variations(Recipe leader) {
    if (leader.rewrites().isEmpty()) {
      return List.of(with(leader, SMALL_SLICES), with(leader, NO_MUX));
    } else if (Runner.withSpilling(leader).equals(leader)) {
      // Threads share a query's memory, so fewer of them may spill less.
      return Stream.concat(optimized(Recipe.EMPTY, 1).stream(), feeds(leader).stream()).toList();
    }
    return feeds(leader);
  }

  private List<Recipe> feeds(Recipe leader) {
    State state = bench.plan(leader);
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

  /** Spilling is never faster, so it is only for a query that has not finished without it. */
  private List<Recipe> spilling(Recipe wide, List<Outcome> finished) {
    boolean needed =
        finished.stream()
            .map(Outcome::recipe)
            .allMatch(recipe -> Runner.withSpilling(recipe).equals(recipe));
    return needed
        ? Stream.concat(optimized(wide, 1).stream().map(Runner::withSpilling), Stream.of(wide))
            .toList()
        : List.of();
  }
}
