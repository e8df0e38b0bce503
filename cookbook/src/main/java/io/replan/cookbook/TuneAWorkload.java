package io.replan.cookbook;

import io.replan.Recipe;
import io.replan.drill.Drill;
import io.replan.tune.Tuner;
import io.replan.tune.Tuning;
import java.time.Duration;
import java.util.List;

/** Tunes each query once, saves its recipe, and replays it on a fresh plan. */
public final class TuneAWorkload {
  private TuneAWorkload() {}

  public static void main(String[] args) {
    List<String> workload = List.of("q03", "q10");
    try (Drill drill = Sample.drill()) {
      // Give a real query ten times its running time or more.
      Tuner tuner = Tuner.on(drill).budget(Duration.ofSeconds(2));
      for (String name : workload) {
        Tuning best = tuner.tune(Sample.query(name));
        System.out.println(name + ": " + best.summary());
        best.recipe().save(Sample.file(name + ".recipe.json"));
      }

      // On any later day, also after new files have arrived:
      for (String name : workload) {
        Recipe recipe = Recipe.load(Sample.file(name + ".recipe.json"));
        System.out.println(drill.run(Sample.query(name), recipe));
      }
    }
  }
}
