package io.replan.tune;

import static com.google.common.math.Quantiles.median;

import io.replan.tune.Entrant.Run;
import io.replan.tune.Trial.Phase;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;

/** Fresh runs of a finalist and the original, in the order FO OF FO, until one is clearly ahead. */
final class Duel {
  /** How it ended. */
  enum Result {
    WON,
    LOST,
    /** The budget ran out, or the thread was interrupted. */
    OPEN
  }

  /** The factor by which each run must beat each run of the original, after 1, 2, ... rounds. */
  private static final double[] MARGINS = {1.4, 1.12, 1.1, 1.05, 1.05, 1.05};

  /** From this many rounds on, the finalist's worst run is taken for an outlier. */
  private static final int ROUNDS_FOR_AN_OUTLIER = 5;

  /** The original need not run for longer than this multiple of the finalist's time. */
  private static final double ENOUGH = 1.6;

  private final Runner runner;
  private final Budget budget;
  private final Entrant finalist;
  private final Entrant original;
  private final List<Run> ours = new ArrayList<>();
  private final List<Run> theirs = new ArrayList<>();

  Duel(Runner runner, Budget budget, Entrant finalist) {
    this.runner = runner;
    this.budget = budget;
    this.finalist = finalist;
    original = runner.original();
  }

  /** The seconds that two rounds take, with one run of the original to its end if it has one. */
  static double expectedTime(double finalist, double original) {
    double shortened = Math.min(original, ENOUGH * finalist);
    return 2 * finalist + shortened + (Double.isFinite(original) ? original : shortened);
  }

  /** Whether one cost beats another so clearly that a single run of each will do. */
  static boolean clearlyBeats(double cost, double other) {
    return cost * MARGINS[0] < other;
  }

  Result run() {
    for (int round = 1; round <= MARGINS.length; round++) {
      boolean complete =
          !Runner.interrupted()
              && budget.left() > roundTime()
              && (round % 2 == 1 ? runFinalist() && runOriginal() : runOriginal() && runFinalist());
      if (finalist.disqualified() || original.disqualified() || behind()) {
        return Result.LOST;
      } else if (!complete) {
        return ahead() ? Result.WON : Result.OPEN;
      } else if (round > 1 && ahead()) {
        return Result.WON;
      }
    }
    return Result.LOST;
  }

  /** The least that a round can take. A first run overstates what the next will take. */
  private double roundTime() {
    return finalist.time() * (finalist.hasFinishedWarm() ? 2.1 : 1.2);
  }

  private boolean runFinalist() {
    double limit = 2 * Math.max(finalist.time(), original.hasFinished() ? original.time() : 0);
    return keep(finalist, limit, ours);
  }

  private boolean runOriginal() {
    double slowest = ours.stream().mapToDouble(Run::time).max().orElse(finalist.time());
    double limit = ENOUGH * slowest;
    if (original.hasFinished() && !runner.timeIsCost()) {
      limit = 3 * original.time();
    } else if (original.hasFinished() && !original.hasFinishedWarm() && theirs.isEmpty()) {
      // One warm run to the end gives a fair time to report, if it leaves room for a round.
      double room = budget.left() - 1.1 * (1 + ENOUGH) * slowest;
      limit =
          room > original.time() / 2 ? Math.max(limit, Math.min(room, 2 * original.time())) : limit;
    }
    return keep(original, limit, theirs);
  }

  private boolean keep(Entrant entrant, double limit, List<Run> runs) {
    if (Runner.interrupted() || finalist.disqualified() || budget.left() <= 0) {
      return false;
    }
    boolean shortened = budget.left() < limit;
    Optional<Run> run = runner.run(entrant, Phase.CONFIRMATION, limit);
    // The end of the budget says nothing of a plan, unless the original had lost by then.
    run = run.filter(r -> r.finished() || !shortened || (entrant == original && hadLost(r)));
    run.ifPresent(runs::add);
    return run.isPresent();
  }

  private boolean hadLost(Run run) {
    return runner.timeIsCost() && ours.stream().allMatch(r -> r.cost() * MARGINS[1] < run.cost());
  }

  private int rounds() {
    return Math.min(ours.size(), theirs.size());
  }

  /** Whether the runs lie apart by the margin, and the medians by more than either side varies. */
  private boolean ahead() {
    if (rounds() == 0) {
      return false;
    }
    if (rounds() == 1 && finalist.runs().get(0).cost() >= original.runs().get(0).cost()) {
      return false; // One round is too little, unless the first runs of both tell the same.
    }
    double[] mine = costs(ours);
    mine = Arrays.copyOf(mine, mine.length - (rounds() >= ROUNDS_FOR_AN_OUTLIER ? 1 : 0));
    double[] other = costs(theirs);
    double noise =
        Math.max(spread(mine), spread(costs(theirs.stream().filter(Run::finished).toList())));
    boolean apart = mine[mine.length - 1] * MARGINS[rounds() - 1] < other[0];
    return apart && (rounds() >= 4 || median().compute(mine) * noise < median().compute(other));
  }

  /** Whether more rounds cannot be expected to show a gain. */
  private boolean behind() {
    if (rounds() == 0) {
      return false;
    }
    return rounds() == 1
        ? costs(ours)[0] > costs(theirs)[0] * MARGINS[1]
        : median().compute(costs(ours)) * MARGINS[MARGINS.length - 1]
            >= median().compute(costs(theirs));
  }

  private static double[] costs(List<Run> runs) {
    return runs.stream().mapToDouble(Run::cost).sorted().toArray();
  }

  private static double spread(double[] sorted) {
    return sorted.length == 0 || sorted[0] == 0 ? 1 : sorted[sorted.length - 1] / sorted[0];
  }
}
