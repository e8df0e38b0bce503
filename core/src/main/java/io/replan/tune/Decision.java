package io.replan.tune;

import io.replan.internal.compare.Match;
import io.replan.tune.Trial.Phase;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Puts the finalists against the original, the best first, and says what came of it. */
final class Decision {
  private static final int MOST_FINALISTS = 3;

  private final Runner runner;
  private final Budget budget;
  private final Entrant original;
  private final Set<Entrant> tried = new HashSet<>();
  private boolean confirmed;
  private boolean outOfTime;

  Decision(Runner runner, Budget budget) {
    this.runner = runner;
    this.budget = budget;
    original = runner.original();
  }

  Tuning make(String sql) {
    Entrant winner = winner();
    Optional<Match> caveat =
        winner == original ? Optional.empty() : runner.answers().caveat(winner);
    return new Tuning(
        sql,
        winner.recipe(),
        original.typicalTime().map(Budget::duration),
        winner.typicalTime().map(Budget::duration),
        winner != original && confirmed,
        original.hasFinished() && caveat.map(Match::conclusive).orElse(true),
        budget.spent(),
        runner.trials(),
        notes(winner, caveat));
  }

  private Entrant winner() {
    while (tried.size() < MOST_FINALISTS && !original.disqualified()) {
      Entrant finalist =
          runner.ranking().stream().filter(this::hasAChance).findFirst().orElse(null);
      if (finalist == null) {
        break;
      }
      tried.add(finalist);
      Duel.Result result = new Duel(runner, budget, finalist).run();
      confirmed = result == Duel.Result.WON;
      outOfTime |= result == Duel.Result.OPEN;
      if (confirmed) {
        awaitOriginal();
      }
      if (!finalist.disqualified()
          && (confirmed || (result == Duel.Result.OPEN && keptOpen(finalist)))) {
        return finalist;
      }
    }
    return original;
  }

  /** A candidate that ran only once has the benefit of the doubt, as that run was cold. */
  private boolean hasAChance(Entrant entrant) {
    return !tried.contains(entrant)
        && (entrant.cost() < original.cost() || entrant.runs().size() == 1);
  }

  /** An unconfirmed finalist is kept after an interrupt, or if the original never finished. */
  private boolean keptOpen(Entrant finalist) {
    if (original.hasFinished()) {
      return Runner.interrupted() && Duel.clearlyBeats(finalist.cost(), original.cost());
    }
    return finalist.cost()
        < original.runs().stream().mapToDouble(Entrant.Run::cost).max().orElse(0);
  }

  /** Gives the rest of the budget to an original that has not finished, to compare the rows. */
  private void awaitOriginal() {
    boolean onlySlow =
        original.runs().stream().allMatch(run -> run.trial().status() == Trial.Status.CUT_OFF);
    if (onlySlow && !Runner.interrupted() && budget.left() > original.longestCutOff()) {
      runner.run(original, Phase.BASELINE, budget.left());
    }
  }

  private List<String> notes(Entrant winner, Optional<Match> caveat) {
    List<String> notes = new ArrayList<>(runner.notes().stream().distinct().toList());
    if (Runner.interrupted()) {
      notes.add("Tuning was interrupted; this is the best so far.");
    } else if (outOfTime && (winner == original || !confirmed)) {
      notes.add("The budget ran out before a finalist could be confirmed.");
    }
    if (original.disqualified()) {
      notes.add("The original failed or gave other rows when it ran again.");
    }
    if (!original.hasFinished()) {
      notes.add("The original never finished, so the rows were not compared with it.");
    } else if (winner != original && original.runs().size() > 1 && !original.hasFinishedWarm()) {
      notes.add("The original's time is that of its first run, which may overstate the gain.");
    }
    if (runner.answers().isEmpty()) {
      notes.add("The query gives no rows, so its times and its matches say little.");
    }
    if (runner.answers().disputed()) {
      notes.add("The candidates gave different rows; only a result with a majority was trusted.");
    }
    caveat
        .flatMap(Match::caveat)
        .ifPresent(text -> notes.add("The rows match, except that " + text + "."));
    return notes;
  }
}
