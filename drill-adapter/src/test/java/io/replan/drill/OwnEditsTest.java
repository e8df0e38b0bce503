package io.replan.drill;

import static io.replan.Rewrites.calcite;
import static io.replan.Rewrites.joinOrder;
import static io.replan.drill.Edits.THREE;
import static io.replan.drill.Edits.assertRefused;
import static io.replan.drill.Edits.plan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrites;
import io.replan.internal.Json;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.rules.CoreRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Calcite rules, custom edits, recipes and SQL output. */
class OwnEditsTest {
  @Test
  void calciteRulesApplyAndStayUnverifiedUntilCompared() {
    DrillPlan plan =
        plan(
            "select n_name, sum(c_acctbal) from customer join nation on c_nationkey = n_nationkey group by n_name");
    assertTrue(RelOptUtil.toString(plan.toRel()).contains("LogicalJoin(condition=[=("));
    DrillPlan swapped =
        plan.apply(
            calcite(
                HepProgram.builder()
                    .addMatchLimit(1)
                    .addRuleInstance(CoreRules.JOIN_COMMUTE)
                    .build()));
    assertEquals(List.of(plan.tables().get(1), plan.tables().get(0)), swapped.tables());
    assertTrue(swapped.notes().toString().contains("unverified"));
    assertTrue(Drills.parallel().compare(plan, swapped, 0).sameRows());
    assertEquals(List.of(), swapped.notes());
    assertTrue(
        assertThrows(RefusedException.class, swapped::recipe)
            .getMessage()
            .contains("cannot store"));
    assertRefused(plan, calcite(CoreRules.JOIN_COMMUTE), "still match");
    assertRefused(plan(THREE), calcite(CoreRules.PROJECT_TO_CALC), "cannot be lowered");
    String path = "dfs.`" + Drills.TPCH.resolve("data");
    DrillPlan star =
        plan(
            "select * from "
                + path
                + "/nation` n join "
                + path
                + "/region` r on n.n_regionkey = r.r_regionkey where n.n_nationkey + 0.5 > r.r_regionkey");
    Drills.assertSameAnswer(
        Drills.parallel(),
        star.apply(
            calcite(
                HepProgram.builder()
                    .addMatchLimit(1)
                    .addRuleInstance(CoreRules.JOIN_COMMUTE)
                    .addRuleInstance(CoreRules.FILTER_PROJECT_TRANSPOSE)
                    .build())));
  }

  @Test
  void aCustomEditGetsItsPlumbing() {
    DrillPlan plan = plan("select count(*) from nation where n_regionkey <> 3");
    DrillPlan edited =
        plan.apply(
            Rewrites.custom(
                "region 0",
                op ->
                    op instanceof Op.Filter f
                        ? new Op.Filter(
                            Meta.NEW,
                            f,
                            Expr.call("less_than", f.column("n_regionkey").ref(), Expr.of(1)))
                        : op));
    assertEquals(List.of(List.of(5L)), Drills.values(Drills.parallel().run(edited)));
  }

  @Test
  void aRecipeReplaysOnOtherLiteralsAndSaysWhereItNoLongerFits() {
    Recipe recipe =
        plan(THREE)
            .apply(joinOrder("nation (customer orders)"), Rewrites.repartition("orders"))
            .recipe();
    DrillPlan replayed =
        Drills.cluster().explain(THREE.replace("'G'", "'P'"), Recipe.parse(recipe.toJson()));
    assertEquals(List.of("nation", "customer", "orders"), replayed.tables());
    assertEquals(recipe, replayed.recipe());
    String message =
        assertThrows(
                RefusedException.class,
                () ->
                    Drills.cluster()
                        .run(
                            "select count(*) from orders join customer on o_custkey = c_custkey",
                            recipe))
            .getMessage();
    assertTrue(
        message.startsWith("Rewrite 1 of the recipe, joinOrder(")
            && message.contains("no table nation"),
        message);
    assertEquals(
        25, Drills.cluster().run("select n_name from nation;", Recipe.EMPTY).toList().size());
  }

  @Test
  void sqlKeepsPrunedDirectoriesAndServesCreateTable(@TempDir Path dir) throws IOException {
    for (String year : List.of("2023", "2024")) {
      Files.writeString(
          Files.createDirectories(dir.resolve("log/" + year)).resolve("a.json"),
          "{\"v\": " + year + ", \"it's\": 1}");
    }
    DrillSql sql =
        Drills.single()
            .explain(
                "select sum(v) `a``b`, max(`it's`) m from dfs.`"
                    + dir
                    + "/log` where dir0 = '2024'")
            .toSql();
    String table = "dfs.tmp.t" + System.nanoTime();
    Drills.single()
        .run(
            "create table " + table + " as " + sql.sql().replace("`a``b`", "s"),
            new Recipe(List.of(), sql.options()))
        .close();
    assertEquals(
        List.of(List.of(2024L, 1L)),
        Drills.values(Drills.single().run("select s, m from " + table)));
    assertTrue(
        sql.toString().startsWith("ALTER SESSION SET `planner.enable_hashjoin_swap` = false;"));
  }

  @Test
  void sqlRefusesAWindowFrameThatItCannotWrite() {
    DrillPlan plan =
        Drills.single().explain("select sum(r_regionkey) over (order by r_name) s from region");
    assertTrue(plan.toSql().sql().contains("UNBOUNDED PRECEDING AND CURRENT ROW"));
    JsonNode twoBack = Json.parse("{\"unbounded\": false, \"offset\": 2}");
    DrillPlan edited =
        plan.transform(
            op ->
                op instanceof Op.Window
                    ? op.withMeta(op.meta().withFields(op.meta().fields().with("start", twoBack)))
                    : op);
    assertTrue(assertThrows(RefusedException.class, edited::toSql).getMessage().contains("frame"));
  }
}
