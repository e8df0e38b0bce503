package io.replan.tune;

import io.replan.Recipe;
import io.replan.tune.Trial.Phase;
import java.util.List;
import java.util.Optional;

/**
 * Runs the original, then each candidate once, then those that came close once more. It leaves
 * enough of the budget for confirmation. Times are in seconds.
 */
final class Search {
  /** The part of the budget that the original's first run may take. */
  private static final double BASELINE_SHARE = 0.3;

  /** The largest part of the budget that is kept back for confirmation. */
  private static final double CONFIRMATION_SHARE = 0.4;

  /** What compiling a new plan is taken to cost, if the budget is long enough to allow it. */
  private static final double COMPILE_SECONDS = 1;

  /** A warm run is cut off at this multiple of the leader's time. */
  private static final double NEAR = 1.15;

  private static final int MOST_RETESTS = 4;

  private final Runner runner;
  private final Budget budget;
  private final Candidates candidates;
  private final Entrant original;

  Search(Runner runner, Settings settings, Budget budget) {
    this.runner = runner;
    this.budget = budget;
    candidates = new Candidates(runner, settings);
    original = runner.original();
  }

  void run() {
    if (!Runner.interrupted()) {
      runner.run(original, Phase.BASELINE, budget.total() * BASELINE_SHARE);
    }
    explore();
    retestFinishers();
    retryCutOff();
  }

  private void explore() {
    while (worthRunning(firstRunLimit())) {
      Optional<Recipe> recipe = candidates.next();
      if (recipe.isEmpty()) {
        return;
      }
      Entrant entrant = recipe.flatMap(runner::admit).orElse(null);
      // Proposing and planning took time, so the limit is worked out afresh.
      if (entrant != null && !Runner.interrupted() && firstRunLimit() > 0) {
        runner.run(entrant, Phase.SEARCH, firstRunLimit());
        if (leader() == entrant) {
          candidates.refresh();
        }
      }
    }
    if (!Runner.interrupted() && runner.candidates().isEmpty() && runner.trials().size() == 1) {
      runner.notes().add("The budget left no time for any candidate. Allow ten runs of the query.");
    }
  }

  /** First runs differ in how much they compile, so close ones are ranked by a second run. */
  private void retestFinishers() {
    List<Entrant> close =
        runner.ranking().stream().filter(this::close).limit(MOST_RETESTS).toList();
    if (close.size() > 1) {
      for (Entrant entrant : close) {
        retest(entrant, entrant == close.get(0) ? entrant.time() * NEAR : warmLimit());
      }
    }
  }

  /** A run that was cut off has left its code compiled, so spare time goes to a second try. */
  private void retryCutOff() {
    runner.candidates().stream()
        .filter(entrant -> entrant.runs().size() == 1 && !entrant.hasFinished())
        .limit(MOST_RETESTS)
        .takeWhile(entrant -> !leader().hasFinished() || spare() >= warmLimit())
        .forEach(entrant -> retest(entrant, warmLimit()));
  }

  private void retest(Entrant entrant, double wanted) {
    double limit = Math.min(wanted, spare());
    if (worthRunning(limit)) {
      runner.run(entrant, Phase.RETEST, limit);
    }
  }

  private boolean close(Entrant entrant) {
    return runner.timeIsCost()
        ? entrant.time() < leader().time() + compileAllowance()
        : entrant.cost() <= leader().cost() * 1.5;
  }

  private Entrant leader() {
    return runner.ranking().stream()
        .findFirst()
        .filter(best -> best.cost() < original.cost())
        .orElse(original);
  }

  /** The time to beat. Under another objective than time, a slower plan may still win. */
  private double pace() {
    return runner.timeIsCost()
        ? leader().time()
        : 2 * (original.hasFinished() ? original.time() : leader().time());
  }

  private double compileAllowance() {
    return Math.max(pace() / 2, Math.min(COMPILE_SECONDS, budget.total() / 5));
  }

  private double warmLimit() {
    return pace() * NEAR;
  }

  private double firstRunLimit() {
    long close = runner.ranking().stream().filter(this::close).limit(2).count();
    // Second runs are provided for only when they are cheap: a new candidate is worth more.
    double retests = close > 1 && leader().time() < budget.total() / 20 ? 2 * leader().time() : 0;
    return Math.min(pace() + compileAllowance(), spare() - retests);
  }

  /** A run that must end well before the leader would is unlikely to finish. */
  private boolean worthRunning(double limit) {
    double time = leader().time() * (runner.ranking().isEmpty() ? 0.4 : 0.6);
    return !Runner.interrupted() && limit > (Double.isFinite(time) ? time : budget.total() / 50);
  }

  /** What may be spent on one run. While nothing has finished, that is a third of the rest. */
  private double spare() {
    Entrant leader = leader();
    if (!leader.hasFinished()) {
      return budget.left() / 3;
    }
    // With no winner yet, keep enough to confirm one that halves the time.
    double winner = leader == original ? original.time() / 2 : leader.time();
    double confirmation = NEAR * Duel.expectedTime(winner, original.time());
    double spare = budget.left() - Math.min(confirmation, budget.total() * CONFIRMATION_SHARE);
    // With nothing to confirm, a run may go on as long as one round could still follow it.
    return runner.ranking().isEmpty() ? Math.max(spare, budget.left() / 3) : spare;
  }
}
