package io.replan.tune;

import io.replan.QueryFailedException;
import io.replan.QueryTimeoutException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rewrite;
import io.replan.Rows;
import io.replan.internal.Secrets;
import io.replan.internal.Units;
import io.replan.internal.Workbench;
import io.replan.internal.compare.Snapshot;
import io.replan.tune.Trial.Phase;
import io.replan.tune.Trial.Status;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Runs recipes on the workbench, checks their rows and keeps the record. */
final class Runner implements AutoCloseable {
  private static final double SHORTEST_LIMIT = 0.001;

  private final Workbench bench;
  private final Settings settings;
  private final Budget budget;
  private final Answers answers = new Answers();
  private final Entrant original = new Entrant(Recipe.EMPTY);
  private final List<Entrant> candidates = new ArrayList<>();
  private final List<Trial> trials = new ArrayList<>();
  private final List<String> notes = new ArrayList<>();
  private final Map<String, Integer> trialByFingerprint = new HashMap<>();

  Runner(Workbench bench, Settings settings, Budget budget) {
    this.bench = bench;
    this.settings = settings;
    this.budget = budget;
  }

  static boolean interrupted() {
    return Thread.currentThread().isInterrupted();
  }

  Entrant original() {
    return original;
  }

  Answers answers() {
    return answers;
  }

  List<Trial> trials() {
    return List.copyOf(trials);
  }

  List<String> notes() {
    return notes;
  }

  /** Whether the objective is time, so that a run cut off has a known least cost. */
  boolean timeIsCost() {
    return settings.objective.isEmpty();
  }

  /** The candidates that have neither failed nor given other rows, in the order tried. */
  List<Entrant> candidates() {
    return candidates.stream().filter(c -> !c.disqualified()).toList();
  }

  /** The candidates that finished with trusted rows, the best first. */
  List<Entrant> ranking() {
    return candidates().stream()
        .filter(c -> c.hasFinished() && !answers.outvoted(c))
        .sorted(Comparator.comparingDouble(Entrant::cost))
        .toList();
  }

  /** The engine's next candidates. If it fails to give any, those found so far still count. */
  List<Recipe> proposals() {
    List<Workbench.Outcome> outcomes =
        trials.stream()
            .filter(t -> t.status() != Status.DUPLICATE)
            .filter(t -> !t.isOriginal() || t.phase() != Phase.SEARCH)
            .map(t -> new Workbench.Outcome(t.recipe(), t.time(), t.status() == Status.FINISHED))
            .toList();
    try {
      return bench.candidates(outcomes);
    } catch (ReplanException e) {
      if (!interrupted()) {
        skip(Recipe.EMPTY, Status.FAILED, "no more candidates: " + e.getMessage());
        notes.add("The engine failed to propose candidates, so the search may be incomplete.");
      }
      return List.of();
    }
  }

  /** A new entrant, or none if the recipe is refused or runs like an earlier one. */
  Optional<Entrant> admit(Recipe recipe) {
    Integer earlier;
    try {
      if (!original.hasFinished() && recipe.rewrites().stream().anyMatch(Rewrite::changesOutcome)) {
        throw new RefusedException("it may change the rows, and the original gave none to compare");
      }
      if (trialByFingerprint.isEmpty()) {
        trialByFingerprint.put(bench.fingerprint(Recipe.EMPTY), 1);
      }
      earlier = trialByFingerprint.putIfAbsent(bench.fingerprint(recipe), trials.size() + 1);
    } catch (ReplanException e) {
      skip(recipe, statusOf(e), String.valueOf(e.getMessage()));
      return Optional.empty();
    }
    if (earlier != null) {
      skip(recipe, Status.DUPLICATE, "same plan as trial " + earlier);
      return Optional.empty();
    }
    var entrant = new Entrant(recipe);
    candidates.add(entrant);
    return Optional.of(entrant);
  }

  /** Runs once, for at most the limit and the budget. Gives a run that finished or was cut off. */
  Optional<Entrant.Run> run(Entrant entrant, Phase phase, double limit) {
    Duration allowed = Budget.duration(Math.max(SHORTEST_LIMIT, Math.min(limit, budget.left())));
    Duration start = budget.spent();
    Trial trial;
    try {
      trial = complete(entrant, phase, allowed);
    } catch (RuntimeException e) {
      Status status = statusOf(e);
      boolean outOfMemory = e instanceof QueryFailedException f && f.outOfMemory();
      boolean expected = status == Status.CUT_OFF || status == Status.INTERRUPTED || outOfMemory;
      if (!expected && (trials.isEmpty() || !(e instanceof ReplanException))) {
        throw e;
      }
      String why =
          status == Status.CUT_OFF || status == Status.INTERRUPTED ? "" : "" + e.getMessage();
      trial = trial(entrant.recipe(), phase, status, budget.spent().minus(start), why);
      if (entrant == original && outOfMemory) {
        return add(entrant, record(trial), Double.POSITIVE_INFINITY);
      }
    }
    record(trial);
    if (trial.status() == Status.FINISHED) {
      return add(entrant, trial, cost(trial));
    } else if (trial.status() == Status.CUT_OFF) {
      // The time that the cancellation took is no evidence against the plan.
      double least = Math.min(Units.seconds(allowed), Units.seconds(trial.time()));
      return add(entrant, trial, timeIsCost() ? least : Double.POSITIVE_INFINITY);
    } else if (trial.status() != Status.INTERRUPTED) {
      entrant.disqualify();
    }
    return Optional.empty();
  }

  private Trial complete(Entrant entrant, Phase phase, Duration limit) {
    var order = bench.order();
    Duration start = budget.spent();
    Rows rows = bench.run(entrant.recipe(), limit);
    Snapshot result = Snapshot.of(rows, order);
    Duration time = budget.spent().minus(start);
    Optional<String> difference = Optional.empty();
    if (entrant == original && !original.hasFinished()) {
      answers.setReference(result).forEach(this::overturn);
    } else {
      difference = answers.check(entrant, result);
    }
    Status status = difference.isPresent() ? Status.WRONG_ROWS : Status.FINISHED;
    return new Trial(
        trials.size() + 1,
        entrant.recipe(),
        phase,
        status,
        time,
        rows.queryId(),
        difference.orElse(""));
  }

  /** Corrects the record of a candidate that ran before the original's rows were known. */
  private void overturn(Entrant entrant, String difference) {
    entrant.disqualify();
    trials.replaceAll(
        t ->
            t.recipe().equals(entrant.recipe()) && t.status() == Status.FINISHED
                ? t.with(Status.WRONG_ROWS, difference)
                : t);
  }

  private static Optional<Entrant.Run> add(Entrant entrant, Trial trial, double cost) {
    var run = new Entrant.Run(trial, cost);
    entrant.runs().add(run);
    return Optional.of(run);
  }

  private double cost(Trial trial) {
    double cost =
        settings.objective.map(o -> o.applyAsDouble(trial)).orElse(Units.seconds(trial.time()));
    if (!Double.isFinite(cost) || cost < 0) {
      throw new ReplanException(
          "The objective gave "
              + cost
              + " for trial "
              + trial.number()
              + "; it must give a finite cost of zero or more.");
    }
    return cost;
  }

  private static Status statusOf(RuntimeException e) {
    if (interrupted()) {
      return Status.INTERRUPTED;
    } else if (e instanceof QueryTimeoutException) {
      return Status.CUT_OFF;
    }
    return e instanceof RefusedException ? Status.REFUSED : Status.FAILED;
  }

  private void skip(Recipe recipe, Status status, String why) {
    record(trial(recipe, Phase.SEARCH, status, Duration.ZERO, why));
  }

  private Trial trial(Recipe recipe, Phase phase, Status status, Duration time, String why) {
    return new Trial(
        trials.size() + 1,
        recipe,
        phase,
        status,
        time,
        Optional.empty(),
        Secrets.mask(why, List.of()));
  }

  private Trial record(Trial trial) {
    trials.add(trial);
    settings.listener.accept(trial);
    if (trial.status() == Status.FAILED) {
      bench.checkConnection();
    }
    return trial;
  }

  @Override
  public void close() {
    answers.close();
  }
}
