package io.replan.tune;

import io.replan.Recipe;
import io.replan.internal.MaskedRecipe;
import io.replan.internal.Units;
import java.time.Duration;
import java.util.Locale;
import java.util.Optional;

/**
 * One run of a recipe, or the reason why it was not run.
 *
 * @param number the position among the trials, from 1
 * @param recipe {@link Recipe#EMPTY} for the original
 * @param time from submission to the last row, the failure or the cancellation; zero if not run
 * @param queryId the engine's id for a run that gave rows
 * @param detail why the trial did not finish well; it may quote values of the data
 */
public record Trial(
    int number,
    Recipe recipe,
    Phase phase,
    Status status,
    Duration time,
    Optional<String> queryId,
    String detail) {

  /** What a trial was for. */
  public enum Phase {
    /** The original's time and rows. */
    BASELINE,
    /** The first run of a candidate, which includes the engine's compiling of it. */
    SEARCH,
    /** A second run of a candidate that came close. */
    RETEST,
    /** Alternating runs of a finalist and the original. */
    CONFIRMATION
  }

  /** How a trial ended. */
  public enum Status {
    FINISHED,
    /** Cancelled at its time limit. */
    CUT_OFF,
    WRONG_ROWS,
    FAILED,
    /** Not run: the recipe does not fit the query. */
    REFUSED,
    /** Not run: the plan is that of an earlier trial. */
    DUPLICATE,
    INTERRUPTED
  }

  public boolean isOriginal() {
    return recipe.equals(Recipe.EMPTY);
  }

  Trial with(Status other, String why) {
    return new Trial(number, recipe, phase, other, time, queryId, why);
  }

  /** The detail if it cannot quote data, which makes it fit for a report; else empty. */
  public String reason() {
    return status == Status.REFUSED || status == Status.DUPLICATE ? detail : "";
  }

  /** One line, fit to show progress. Many rewrites are only counted. */
  @Override
  public String toString() {
    return String.format(
        Locale.ROOT,
        "%3d  %-12s  %-11s  %8s  %s%s",
        number,
        Units.words(phase),
        Units.words(status),
        time.isZero() ? "" : Units.time(time),
        MaskedRecipe.brief(recipe),
        detail.isEmpty() ? "" : "  (" + detail.lines().findFirst().orElse("") + ")");
  }
}
