package io.replan.cli;

import io.replan.Engine;
import io.replan.Plan;
import io.replan.Recipe;
import io.replan.Rows;
import io.replan.view.Picture;

/** What the commands need from an engine whose plans are of type {@code P}. */
interface Backend<P extends Plan> {
  /** The plan of a query or a saved plan, with a recipe replayed. */
  P plan(Input input, Recipe recipe);

  P optimize(P plan);

  /** The form that the engine takes. It may hold secrets. */
  String submitForm(P plan);

  /** The same query as SQL. */
  String sql(P plan);

  Rows run(P plan);

  Rows run(String sql, Recipe recipe);

  /** Runs a plan and measures it. */
  Report analyze(P plan);

  Engine engine();

  /** Something to print, and its picture. */
  record Report(Object text, Picture picture) {}
}
