package io.replan.tune;

import io.replan.Recipe;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** The recipes that wait for a trial: the harness's first, then the engine's. Each comes once. */
final class Candidates {
  private final Runner runner;
  private final Settings settings;
  private final Set<Recipe> given = new HashSet<>(Set.of(Recipe.EMPTY));
  private List<Recipe> own = List.of();
  private List<Recipe> proposed = List.of();
  private boolean stale;

  Candidates(Runner runner, Settings settings) {
    this.runner = runner;
    this.settings = settings;
  }

  /** Asks the engine again before its next candidate, so that it can build on a new leader. */
  void refresh() {
    stale = true;
  }

  Optional<Recipe> next() {
    if (firstNew(own).isEmpty()) {
      own = new ArrayList<>(settings.ownCandidates.apply(runner.trials()));
    }
    Optional<Recipe> next = firstNew(own);
    if (next.isEmpty() && settings.engineCandidates) {
      if (stale || firstNew(proposed).isEmpty()) {
        proposed =
            Stream.concat(runner.proposals().stream(), proposed.stream()).distinct().toList();
        stale = false;
      }
      next = firstNew(proposed);
    }
    next.ifPresent(given::add);
    return next;
  }

  private Optional<Recipe> firstNew(List<Recipe> recipes) {
    return recipes.stream().filter(recipe -> !given.contains(recipe)).findFirst();
  }
}
