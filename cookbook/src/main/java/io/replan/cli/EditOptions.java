package io.replan.cli;

import io.replan.Plan;
import io.replan.Recipe;
import java.nio.file.Path;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that say how to edit a plan. */
final class EditOptions {
  @Option(names = "--recipe", paramLabel = "FILE", description = "Replays a saved recipe.")
  @Nullable Path file;

  @Option(
      names = "--optimize",
      description = "Lets the optimizer edit a Drill plan, after any recipe.")
  boolean optimize;

  boolean any() {
    return file != null || optimize;
  }

  Recipe recipe() {
    return file == null ? Recipe.EMPTY : Recipe.load(file);
  }

  <P extends Plan> P plan(Backend<P> backend, Input input, Recipe recipe) {
    P plan = backend.plan(input, recipe);
    return optimize ? backend.optimize(plan) : plan;
  }
}
