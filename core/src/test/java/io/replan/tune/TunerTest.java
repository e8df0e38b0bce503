package io.replan.tune;

import static io.replan.tune.ScriptedBench.ORIGINAL;
import static io.replan.tune.ScriptedBench.recipe;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.QueryFailedException;
import io.replan.Recipe;
import io.replan.ReplanException;
import io.replan.Rewrites;
import io.replan.internal.Json;
import io.replan.internal.compare.ResultOrder;
import io.replan.tune.Trial.Phase;
import io.replan.tune.Trial.Status;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TunerTest {
  private static final double NEVER = 1e6;

  private final ScriptedBench bench = new ScriptedBench(1);

  private static void assertWinner(String name, Tuning tuning) {
    assertEquals(recipe(name), tuning.recipe(), tuning::toString);
  }

  private static List<Status> statuses(Tuning tuning, String name) {
    return tuning.trials().stream()
        .filter(t -> t.recipe().equals(recipe(name)))
        .map(Trial::status)
        .toList();
  }

  private static IntFunction<String> failing(String message, boolean outOfMemory) {
    return run -> {
      throw new QueryFailedException(message, null, outOfMemory, false);
    };
  }

  @Test
  void confirmsTheFastestInAlternatingRunsAndCutsLosersOff() {
    Tuning tuning =
        bench.plan(ORIGINAL, 10).plan("good", 6).plan("best", 2).plan("bad", 9).tune(100);
    assertWinner("best", tuning);
    assertTrue(tuning.improved() && tuning.confirmed() && tuning.rowsCompared());
    assertEquals(Status.CUT_OFF, statuses(tuning, "bad").get(0));
    assertEquals(
        List.of(false, true, true, false),
        tuning.trials().stream()
            .filter(t -> t.phase() == Phase.CONFIRMATION)
            .map(Trial::isOriginal)
            .toList());
  }

  @Test
  void recordsWhatItRejectsWithoutValuesOrSecrets() {
    bench.plan(ORIGINAL, 10).plan("wrong", run -> 1, run -> "Ms Private");
    bench.plan("broken", run -> 1, failing("cannot cast Ms Private", false)).plan("good", 5);
    bench.proposed.add(recipe("good").option("store.password", "hunter2"));
    bench.proposed.add(recipe("absent").then(Rewrites.sourceSql("t", "x('password=hunter2')")));
    Tuning tuning = bench.tune(100);
    assertWinner("good", tuning);
    assertEquals(
        List.of(
            Status.WRONG_ROWS, Status.FAILED, Status.FINISHED, Status.DUPLICATE, Status.REFUSED),
        tuning.trials().stream()
            .filter(t -> t.phase() == Phase.SEARCH)
            .map(Trial::status)
            .toList());
    assertEquals(tuning.trials().size(), Json.parse(tuning.toJson()).get("trials").size());
    assertTrue(tuning.toString().contains("cannot cast"));
    assertFalse(tuning.toJson().contains("Private"));
    assertFalse((tuning.toJson() + tuning).contains("hunter2"));
  }

  @Test
  void aSlowFirstRunDoesNotCostTheWin() {
    bench
        .plan(ORIGINAL, 10)
        .plan("steady", 5)
        .plan("cold", run -> run == 0 ? 7 : 3, run -> "right");
    assertWinner("cold", bench.tune(100));
  }

  @Test
  void aCandidateCutOffWhileCompilingGetsASecondTry() {
    bench.plan(ORIGINAL, 1).plan("cold", run -> run == 0 ? 4 : 0.3, run -> "right");
    assertWinner("cold", bench.tune(10));
  }

  @Test
  void aColdOriginalDoesNotMakeAnEqualPlanWin() {
    bench.plan(ORIGINAL, run -> run == 0 ? 25 : 10, run -> "right").plan("same", 10);
    assertWinner(ORIGINAL, bench.tune(100));
  }

  @Test
  void withNothingToConfirmTheSearchGoesOn() {
    bench.plan(ORIGINAL, 15).plan("a", NEVER).plan("b", NEVER).plan("late", 5);
    assertWinner("late", bench.tune(100));
  }

  @Test
  void fallsBackToTheRunnerUp() {
    bench
        .plan(ORIGINAL, 10)
        .plan("second", 5)
        .plan("flaky", run -> 1, run -> run < 2 ? "right" : "no");
    assertWinner("second", bench.tune(100));
  }

  @Test
  void rescuesAnOriginalThatNeverFinishes() {
    Tuning tuning = bench.plan(ORIGINAL, NEVER).plan("hopeless", NEVER).plan("rescue", 2).tune(60);
    assertWinner("rescue", tuning);
    assertTrue(tuning.confirmed() && tuning.originalTime().isEmpty());
    assertFalse(tuning.rowsCompared());
    assertTrue(tuning.toString().contains("the rows were not compared"));
  }

  @Test
  void rescuesAnOriginalThatRunsOutOfMemory() {
    bench.plan(ORIGINAL, run -> 1, failing("out of memory", true)).plan("rescue", 3);
    assertWinner("rescue", bench.tune(60));
  }

  @Test
  void withoutTheOriginalsRowsOnlyAMajorityIsTrusted() {
    bench.plan(ORIGINAL, NEVER).plan("odd", run -> 1, run -> "other").plan("a", 1.2);
    assertWinner(ORIGINAL, bench.tune(60));
    assertWinner("a", bench.plan("b", 1.4).tune(60));
  }

  @Test
  void anOriginalThatFinishesLateStillJudgesTheRows() {
    Tuning tuning = bench.plan(ORIGINAL, 40).plan("wrong", run -> 1, run -> "other").tune(100);
    assertWinner(ORIGINAL, tuning);
    assertEquals(Status.WRONG_ROWS, statuses(tuning, "wrong").get(0));
  }

  @Test
  void saysWhenThereAreNoRowsToMatch() {
    assertEquals(
        List.of(), new ScriptedBench(1).plan(ORIGINAL, 10).plan("fast", 1).tune(100).notes());
    Tuning tuning =
        bench.plan(ORIGINAL, run -> 10, run -> "").plan("fast", run -> 1, run -> "").tune(100);
    assertTrue(tuning.notes().toString().contains("no rows"), tuning::toString);
  }

  @Test
  void aTrialOfManyRewritesStaysShort() {
    Recipe many = new Recipe(Collections.nCopies(40, Rewrites.pushFilters()), Map.of());
    Tuning tuning = bench.plan(ORIGINAL, 10).tuner(100).candidates(many).tune("select 1");
    assertTrue(tuning.trials().get(1).toString().contains("40 rewrites"), tuning::toString);
  }

  @Test
  void saysWhenTheQueryLeavesItsRowsOpen() {
    bench.order = new ResultOrder(List.of(), false, OptionalLong.of(1), false);
    Tuning tuning = bench.plan(ORIGINAL, 10).plan("fast", run -> 1, run -> "other").tune(100);
    assertWinner("fast", tuning);
    assertFalse(tuning.rowsCompared());
    assertTrue(tuning.notes().toString().contains("no ORDER BY"));
  }

  @Test
  void theEngineBuildsOnANewLeaderBeforeItsOlderIdeas() {
    bench.plan(ORIGINAL, 10).plan("first", 5).plan("old", 9).plan("learnt", 1);
    bench.proposer =
        soFar ->
            soFar.stream().anyMatch(o -> o.finished() && o.recipe().equals(recipe("first")))
                ? List.of(recipe("learnt"))
                : List.of(recipe("first"), recipe("old"));
    Tuning tuning = bench.tune(100);
    assertEquals(
        List.of(recipe("first"), recipe("learnt"), recipe("old")),
        tuning.trials().subList(1, 4).stream().map(Trial::recipe).toList());
  }

  @Test
  void aHarnessBringsCandidatesAnObjectiveAndAListener() {
    bench.plan(ORIGINAL, 5).plan("engine's", 1).plan("quick", 2).plan("frugal", 7);
    List<Trial> heard = new ArrayList<>();
    Tuning tuning =
        bench
            .tuner(100)
            .candidates(recipe("quick"), recipe("frugal"))
            .withoutEngineCandidates()
            .objective(trial -> trial.recipe().equals(recipe("frugal")) ? 1 : 4)
            .listener(heard::add)
            .tune("select 1");
    assertWinner("frugal", tuning);
    assertEquals(tuning.trials(), heard);
    assertFalse(bench.runs.containsKey("engine's"));
  }

  @Test
  void anInterruptKeepsTheBestSoFar(@TempDir Path folder) {
    bench.plan(ORIGINAL, 10).plan("good", 3);
    bench.plan(
        "stopped",
        run -> {
          Thread.currentThread().interrupt();
          throw new ReplanException("interrupted");
        },
        run -> "right");
    Tuning tuning = bench.plan("unseen", 1).tune(100);
    try {
      tuning.recipe().save(folder.resolve("best.json"));
    } finally {
      assertTrue(Thread.interrupted());
    }
    assertEquals(recipe("good"), Recipe.load(folder.resolve("best.json")));
    assertFalse(tuning.confirmed() || bench.runs.containsKey("unseen"));
  }

  @Test
  void namesBadInput() {
    bench.plan(ORIGINAL, run -> 1, failing("no such table", false));
    assertEquals(
        "no such table", assertThrows(ReplanException.class, () -> bench.tune(9)).getMessage());
    assertThrows(ReplanException.class, () -> bench.tuner(0));
    assertThrows(ReplanException.class, () -> bench.tuner(9).tune(" "));
    Tuner unsound = bench.plan(ORIGINAL, 1).tuner(9).objective(trial -> Double.NaN);
    assertTrue(
        assertThrows(ReplanException.class, () -> unsound.tune("select 1"))
            .getMessage()
            .contains("NaN"));
  }

  /** How many of 200 noisy tunings, each with ten runs' budget, pick one of the named plans. */
  private static int wins(double noise, List<Double> plans, String names) {
    int wins = 0;
    for (int seed = 0; seed < 200; seed++) {
      var noisy = new ScriptedBench(seed).plan(ORIGINAL, 2);
      noisy.noise = noise;
      noisy.compileSeconds = 0.8;
      for (int i = 0; i < plans.size(); i++) {
        noisy.plan("p" + i, plans.get(i));
      }
      Tuning tuning = noisy.tune(20);
      assertTrue(tuning.spent().compareTo(Duration.ofMillis(20_002)) <= 0, tuning::toString);
      wins += tuning.recipe().options().getOrDefault("plan", ORIGINAL).matches(names) ? 1 : 0;
    }
    return wins;
  }

  @Test
  void noiseAloneSeldomWins() {
    assertTrue(wins(0.1, List.of(2.0, 2.0, 2.0, 2.0, 2.0), ORIGINAL) >= 194);
    assertTrue(wins(0.2, List.of(2.6, 2.6, 2.6), ORIGINAL) >= 198);
  }

  @Test
  void realGainsSurviveNoiseWithinTenRuns() {
    assertTrue(wins(0.1, List.of(9.0, 1.0, 2.0, 9.0), "p1") >= 190);
    assertTrue(wins(0.1, List.of(1.2, 9.0, 1.0, 0.4, 0.9, 9.0), "p3") >= 180);
    assertTrue(wins(0.05, List.of(1.4, 9.0, 9.0, 9.0), "p0") >= 180);
    assertTrue(wins(0.07, List.of(1.4, 1.45, 1.5, 1.5), "p.") >= 170);
  }
}
