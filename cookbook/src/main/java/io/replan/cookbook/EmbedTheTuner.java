package io.replan.cookbook;

import static io.replan.Rewrites.buildOn;
import static io.replan.Rewrites.joinOrder;

import io.replan.Recipe;
import io.replan.drill.Drill;
import io.replan.tune.Tuner;
import io.replan.tune.Tuning;
import java.time.Duration;

/** Lets the tuner time and check only the candidates that a harness gives it. */
public final class EmbedTheTuner {
  private EmbedTheTuner() {}

  public static void main(String[] args) {
    try (Drill drill = Sample.drill()) {
      Tuning best =
          Tuner.on(drill)
              .budget(Duration.ofSeconds(3))
              .candidates(
                  Recipe.of(joinOrder("lineitem (orders customer)")),
                  Recipe.of(buildOn("orders")),
                  Recipe.EMPTY.option("planner.enable_hashagg", false))
              .withoutEngineCandidates()
              .listener(System.out::println)
              .tune(Sample.query("q03"));
      System.out.println(best.summary());
    }
  }
}
