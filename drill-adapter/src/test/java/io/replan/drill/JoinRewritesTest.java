package io.replan.drill;

import static io.replan.Rewrites.broadcast;
import static io.replan.Rewrites.joinOrder;
import static io.replan.drill.Edits.OUTER;
import static io.replan.drill.Edits.THREE;
import static io.replan.drill.Edits.above;
import static io.replan.drill.Edits.applied;
import static io.replan.drill.Edits.assertRefused;
import static io.replan.drill.Edits.plan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.data.Tpch;
import io.replan.drill.internal.physical.Layout;
import io.replan.internal.Tables;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the rewrites of joins do, that they keep the answer in parallel, and what they refuse. */
class JoinRewritesTest {
  @Test
  void outerJoinsMoveWhereLegal() {
    assertEquals(
        List.of("customer", "orders", "lineitem"),
        applied(plan(OUTER), joinOrder("customer (orders lineitem)")).tables());
    if (!Drills.isBefore122()) {
      applied(
          plan(OUTER),
          joinOrder("customer (orders lineitem)"),
          joinOrder("lineitem (orders customer)"));
    }
    assertRefused(
        plan(OUTER),
        joinOrder("customer lineitem orders"),
        "would change the answer",
        "already holds orders");
    assertRefused(
        plan(OUTER),
        broadcast("customer"),
        "preserved side",
        "can be broadcast here: lineitem, orders");
  }

  @Test
  void aPreservedBuildSideSurvivesAnEmptyProbeSideOrIsRefused() {
    DrillPlan plan =
        plan(
            "select r_name, c_name from region left join customer on r_regionkey = c_nationkey and c_name like '%?%'");
    Rewrite turn = Rewrites.buildOn("region");
    DrillPlan saved = DrillPlan.parse(DrillPlan.parse(plan.toJson()).apply(turn).toJson());
    if (Drills.isBefore122()) {
      assertRefused(plan, turn, "Drill before 1.22", "Build on customer");
      assertThrows(RefusedException.class, () -> Drills.parallel().run(saved));
    } else {
      assertEquals(5, Drills.parallel().run(saved).toList().size());
    }
    assertEquals(5, Drills.parallel().run(plan.optimize()).toList().size());
  }

  @Test
  void anOrderMayUseAnImpliedKeyButNoCrossJoin() {
    DrillPlan plan =
        plan(
            "select count(*) from customer, nation, supplier where c_nationkey = n_nationkey and s_nationkey = n_nationkey");
    assertTrue(
        applied(plan, joinOrder("customer supplier")).find(Op.Join.class).stream()
            .noneMatch(join -> join.keys().isEmpty()));
    assertRefused(
        plan(THREE), joinOrder("orders nation"), "cross join", "orders joins with: customer");
    assertRefused(plan(THREE), joinOrder("orders region"), "Tables: customer, nation, orders");
    assertRefused(plan(Tpch.queries().get("q07")), broadcast("nation"), "nation#1, nation#2");
    assertRefused(
        plan(THREE), Rewrites.externalPushdown(Rewrites.Pushdown.FORCE), "another engine");
    assertEquals(plan(THREE).table("nation").name(), plan(THREE).table("NATION#1").name());
  }

  @Test
  void whatCanThrowNeverSeesNewRows() {
    String sql =
        "select count(*) from (select c_custkey k, c_nationkey n from customer) c left join orders on k = o_custkey join nation on n = n_nationkey and n_nationkey > 0 where coalesce(o_orderkey, 1) / n_nationkey > k";
    DrillPlan moved =
        applied(
            plan(sql),
            joinOrder("customer nation"),
            Drills.isBefore122()
                ? Rewrites.repartition("orders")
                : Rewrites.buildOn("customer", "orders"),
            Rewrites.pushFilters());
    Op.Filter division =
        moved.find(Op.Filter.class).stream()
            .filter(f -> f.condition().toString().contains("/"))
            .findFirst()
            .orElseThrow();
    assertEquals(3, Tables.names(division).size());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select k, s, sum(k) over (partition by s) v from A",
        "select k, s, k v from A order by k limit 2"
      })
  void aSortSurvivesAJoinWhoseOtherSideIsEmpty(String sorted, @TempDir Path dir)
      throws IOException {
    Path a =
        Files.writeString(
            dir.resolve("a.json"),
            "{\"k\": 1, \"s\": \"x\"} {\"k\": 2, \"s\": \"y\"} {\"k\": 3, \"s\": \"y\"}");
    String sql =
        "select a.s, a.v from ("
            + sorted.replace("A", "dfs.`" + a + "`")
            + ") a join nation on a.k = n_nationkey and n_name like '%?%'";
    DrillPlan plan =
        Drills.cluster()
            .explain(sql)
            .apply(Rewrites.buildOn("a"), Rewrites.buildOn("nation"), Rewrites.dropExchanges());
    assertEquals(List.of(), Drills.cluster().run(plan).toList());
  }

  @Test
  void aScalarSubquerySurvivesAnEmptyTable(@TempDir Path dir) throws IOException {
    Path a = Files.writeString(dir.resolve("a.json"), "{\"k\": 1}");
    String sql =
        "select n_name from nation join region on n_regionkey = r_regionkey where r_name like '%?%' and n_nationkey < (select max(k) from dfs.`"
            + a
            + "`)";
    DrillPlan plan =
        Drills.cluster()
            .explain(sql)
            .apply(
                joinOrder("nation region a"),
                Rewrites.dropUnusedColumns(),
                Rewrites.dropExchanges());
    assertEquals(List.of(), Drills.cluster().run(plan).toList());
  }

  @Test
  void aSemiJoinMovesDown() {
    DrillPlan plan =
        plan(THREE + " and c_custkey in (select s_suppkey from supplier)")
            .apply(joinOrder("orders customer nation supplier"));
    assertTrue(
        above(applied(plan, Rewrites.pushSemiJoin("supplier")), "customer")
            .startsWith("semi join"));
    applied(plan, Rewrites.buildOn("orders", "supplier"));
    assertRefused(plan, Rewrites.pushSemiJoin("nation"), "Tables that one looks up: supplier");
  }

  @ParameterizedTest
  @ValueSource(strings = {"MERGE", "NESTED_LOOP"})
  void aJoinTakesAnotherMethodAndGoesBack(Op.Join.Method method) {
    DrillPlan other = applied(plan(THREE), Rewrites.joinMethod("nation", method));
    assertTrue(
        other.find(Op.Join.class).stream().anyMatch(join -> join.strategy().method() == method));
    applied(other, Rewrites.joinMethod("nation", Op.Join.Method.HASH));
  }

  @Test
  void distributionIsSetForOneJoinOrAggregate() {
    DrillPlan plan =
        Drills.parallel()
            .option("planner.enable_mux_exchange", true)
            .explain(
                "select c_nationkey, count(*) from orders join customer on o_custkey = c_custkey group by c_nationkey");
    assertEquals(
        1,
        applied(plan, Rewrites.aggregatePhases("orders", 2), Rewrites.aggregatePhases("orders", 1))
            .find(Op.Aggregate.class)
            .size());
    assertEquals(
        2,
        applied(
                plan.apply(Rewrites.aggregatePhases("orders", 1)),
                Rewrites.aggregatePhases("orders", 2))
            .find(Op.Aggregate.class)
            .size());
    assertFalse(Layout.hasMux(applied(plan, Rewrites.dropExchanges()).root()));
    DrillPlan wide = applied(plan, Rewrites.width(1));
    assertEquals(
        3, Drills.parallel().analyze(wide).actual(wide.table("orders")).orElseThrow().workers());
    DrillPlan narrow =
        Drills.single()
            .option("planner.slice_target", 100)
            .explain(THREE)
            .apply(Rewrites.width(1), Rewrites.dropExchanges());
    assertEquals(narrow.state().layout().oneThread(), narrow.find(Op.Exchange.class).isEmpty());
  }

  @Test
  void aRuntimeFilterCutsTheProbeSide() {
    DrillPlan plan =
        plan("select count(*) from lineitem join part on l_partkey = p_partkey where p_size = 1");
    for (Rewrite distribution : List.of(broadcast("part"), Rewrites.repartition("part"))) {
      DrillPlan on =
          applied(
              plan, Rewrites.buildOn("part"), distribution, Rewrites.runtimeFilter("part", true));
      assertTrue(on.toJson().contains("runtimeFilterIdentifier"));
      assertFalse(applied(on, Rewrites.runtimeFilter("part", false)).toJson().contains("runtime"));
    }
    assertRefused(
        plan(OUTER).apply(joinOrder("customer orders lineitem")),
        Rewrites.runtimeFilter("orders", true),
        "cannot have one");
  }
}
