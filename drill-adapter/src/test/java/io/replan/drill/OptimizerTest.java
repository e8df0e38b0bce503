package io.replan.drill;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Analysis;
import io.replan.QueryFailedException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Statistic;
import io.replan.Statistics;
import io.replan.data.Tpch;
import io.replan.drill.internal.Runner;
import io.replan.internal.Tables;
import io.replan.model.Op;
import io.replan.tune.Tuner;
import io.replan.tune.Tuning;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The optimizer and the tuner on a real Drill. */
class OptimizerTest {
  private static final String POOR =
      "select count(*) n, sum(l_quantity) q from lineitem join partsupp on l_partkey = ps_partkey join orders on l_orderkey = o_orderkey where o_totalprice > 400000";

  @ParameterizedTest
  @ValueSource(strings = {"q02", "q04", "q07", "q13", "q17", "q21", "q22"})
  void itsPlanKeepsTheAnswerAndItsRecipeReproducesIt(String name) {
    String sql = Tpch.queries().get(name);
    DrillPlan plan = Drills.parallel().explain(sql);
    DrillPlan best = plan.optimize();
    Drills.assertSameAnswer(Drills.parallel(), best);
    assertEquals(plan.options(), best.options());
    assertEquals(
        best.toString(),
        Drills.cluster().explain(sql, Recipe.parse(best.recipe().toJson())).toString());
  }

  private static List<String> firstJoin(DrillPlan plan) {
    return Tables.names(plan.find(Op.Join.class).get(1));
  }

  private static Statistic.Source source(DrillPlan plan, String what) {
    return plan.statistics().stream()
        .filter(statistic -> statistic.what().equals(what))
        .findFirst()
        .orElseThrow()
        .source();
  }

  @Test
  void itGoesByProbesAnalysesAndOverrides() {
    DrillPlan plan = Drills.single().explain(POOR);
    DrillPlan probed = plan.optimize();
    assertEquals(List.of("lineitem", "orders"), firstJoin(probed));
    assertEquals(Statistic.Source.METADATA, source(probed, "rows of lineitem"));
    assertEquals(Statistic.Source.PROBE, source(probed, "rows of orders after its filters"));
    Analysis analysis =
        Drills.single().analyze(plan.apply(Rewrites.joinOrder("lineitem partsupp orders")));
    assertEquals(
        Statistic.Source.ANALYSIS,
        source(plan.optimize(Statistics.NONE.from(analysis)), "rows of orders after its filters"));
    assertTrue(
        analysis.findings().stream()
            .anyMatch(f -> f.text().startsWith("Bad estimate") && f.fix().isPresent()),
        analysis::toString);
    DrillPlan told = plan.optimize(Statistics.NONE.rows("orders", 15_000).rows("partsupp", 2));
    assertEquals(List.of("lineitem", "partsupp"), firstJoin(told));
    assertEquals(Statistic.Source.USER, source(told, "rows of partsupp after its filters"));
    assertEquals(
        3, plan.optimize(Statistics.NONE, 3).stream().map(DrillPlan::recipe).distinct().count());
    assertEquals(List.of(), DrillPlan.parse(plan.toJson()).optimize().check());
  }

  @Test
  void anAnalysisNamesTheWrongBuildSideAndUnusedColumns() {
    Analysis analysis =
        Drills.single().analyze(Drills.single().explain(POOR).apply(Rewrites.buildOn("lineitem")));
    List<Rewrite> fixes =
        analysis.findings().stream().flatMap(finding -> finding.fix().stream()).toList();
    assertTrue(
        fixes.contains(Rewrites.dropUnusedColumns()) && fixes.toString().contains("buildOn"),
        analysis::toString);
  }

  @Test
  void theTunerRescuesAQueryThatDoesNotFinish() {
    String sql =
        "select count(*) n from lineitem a join lineitem b on a.l_linestatus = b.l_linestatus join orders on a.l_orderkey = o_orderkey where o_totalprice > 460000";
    Drill asWritten = Drills.single().option("planner.enable_join_optimization", false);
    Tuning tuning = Tuner.on(asWritten).budget(Duration.ofSeconds(12)).tune(sql);
    assertTrue(tuning.improved(), tuning::toString);
    assertFalse(tuning.rowsCompared());
    String direct =
        "select count(*) n from orders join lineitem a on a.l_orderkey = o_orderkey join lineitem b on a.l_linestatus = b.l_linestatus where o_totalprice > 460000";
    assertEquals(
        Drills.values(asWritten.run(direct)), Drills.values(asWritten.run(sql, tuning.recipe())));
    assertThrows(RefusedException.class, () -> Tuner.on(asWritten).tune("drop table nation"));
  }

  @Test
  void aReplayThatRunsOutOfMemoryFallsBackToSpilling() {
    String sql =
        "select count(*), max(b.c) from orders a join (select l_orderkey, ps_comment c from lineitem join partsupp on l_partkey = ps_partkey) b on o_orderkey = l_orderkey";
    Drill tight = Drills.single().option("drill.exec.hashjoin.fallback.enabled", false);
    Recipe unspillable =
        new Recipe(List.of(Rewrites.joinOrder("orders (lineitem partsupp)")), Runner.NO_SPILLING);
    List<List<Object>> expected = Drills.values(tight.run(sql));
    tight.run("alter system set `drill.exec.hashjoin.mem_limit` = 30000000").close();
    try {
      assertTrue(
          assertThrows(QueryFailedException.class, () -> tight.run(tight.explain(sql, unspillable)))
              .outOfMemory());
      assertEquals(
          expected,
          Drills.values(tight.option("exec.hashjoin.num_rows_in_batch", 64).run(sql, unspillable)));
    } finally {
      tight.run("alter system reset `drill.exec.hashjoin.mem_limit`").close();
    }
  }
}
