package io.replan.internal;

import io.replan.Recipe;
import io.replan.Rows;
import io.replan.internal.compare.ResultOrder;
import java.time.Duration;
import java.util.List;

/** What the tuner needs of an engine for one statement. An empty recipe is the SQL as it is. */
public interface Workbench {
  /** One real run of a recipe; {@code finished} is false if it was cut off or failed. */
  record Outcome(Recipe recipe, Duration time, boolean finished) {}

  /** What the statement promises about the order and the choice of its rows. */
  ResultOrder order();

  /**
   * Text that is equal for two recipes only if they run alike.
   *
   * @throws io.replan.RefusedException if the recipe does not fit the statement
   */
  String fingerprint(Recipe recipe);

  /** Runs a recipe as a user pays for it, planning included. Past the limit it is cancelled. */
  Rows run(Recipe recipe, Duration limit);

  /**
   * More recipes to try, the most promising first; empty when there are no more. The engine may
   * learn from the runs so far, such as their observed row counts.
   */
  List<Recipe> candidates(List<Outcome> soFar);

  /** Throws, with the cause, if the engine no longer answers. */
  void checkConnection();
}
