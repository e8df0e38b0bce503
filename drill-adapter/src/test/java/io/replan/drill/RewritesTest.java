package io.replan.drill;

import static io.replan.Rewrites.broadcast;
import static io.replan.Rewrites.calcite;
import static io.replan.Rewrites.joinOrder;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rewrites.BadValues;
import io.replan.data.Tpch;
import io.replan.drill.internal.json.Scans;
import io.replan.drill.internal.physical.Layout;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.rules.CoreRules;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What each rewrite does to a plan, that it keeps the answer in parallel, and what it refuses. */
class RewritesTest {
  private static final String THREE =
      "select count(*) n, sum(o_totalprice) t from orders, customer, nation where o_custkey = c_custkey and c_nationkey = n_nationkey and n_name < 'G'";
  private static final String OUTER =
      "select c_name, o_orderkey, l_tax from customer left join orders on c_custkey = o_custkey left join lineitem on o_orderkey = l_orderkey and l_linenumber = 7 where c_custkey < 40";

  private static DrillPlan plan(String sql) {
    return Drills.parallel().explain(sql);
  }

  /** Applies rewrites, and checks that they change the plan, keep its answer and then settle. */
  private static DrillPlan applied(DrillPlan plan, Rewrite... rewrites) {
    DrillPlan edited = plan.apply(rewrites);
    assertFalse(plan.diff(edited).isEmpty(), edited::toString);
    Drills.assertSameAnswer(Drills.parallel(), edited);
    assertSame(edited.root(), edited.apply(rewrites[rewrites.length - 1]).root(), edited::toString);
    return edited;
  }

  private static void assertRefused(DrillPlan plan, Rewrite rewrite, String... parts) {
    String message = assertThrows(RefusedException.class, () -> plan.apply(rewrite)).getMessage();
    Stream.concat(Stream.of(rewrite.toString()), Stream.of(parts))
        .forEach(part -> assertTrue(message.contains(part), message));
  }

  /** The kinds of operator, apart from plumbing, on the way from a table up to the screen. */
  private static String above(DrillPlan plan, String table) {
    List<Op> path = Ops.path(plan.root(), plan.table(table));
    Collections.reverse(path);
    return path.stream()
        .filter(
            op ->
                op instanceof Op.Filter
                    || op instanceof Op.Join
                    || op instanceof Op.Limit
                    || op instanceof Op.SetOp
                    || (op instanceof Op.Aggregate a && a.phase() != Op.Aggregate.Phase.PARTIAL))
        .map(
            op ->
                op instanceof Op.Join join && join.kind() == Op.Join.Kind.SEMI
                    ? "semi"
                    : op.getClass().getSimpleName().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(" "));
  }

  @Test
  void outerJoinsMoveWhereLegal() {
    assertEquals(
        List.of("customer", "orders", "lineitem"),
        applied(plan(OUTER), joinOrder("customer (orders lineitem)")).tables());
    applied(
        plan(OUTER),
        joinOrder("customer (orders lineitem)"),
        joinOrder("lineitem (orders customer)"));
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
            Rewrites.buildOn("customer", "orders"),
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

  @Test
  void filtersAreImpliedByAnOrAndByKeys() {
    DrillPlan q07 = applied(plan(Tpch.queries().get("q07")), Rewrites.pushFilters());
    assertTrue(
        above(q07, "nation#1").startsWith("filter") && above(q07, "nation#2").startsWith("filter"),
        q07::toString);
    DrillPlan cut =
        plan(THREE)
            .apply(
                Rewrites.custom(
                    "few customers",
                    op ->
                        op instanceof Op.Scan scan && scan.name().equals("customer")
                            ? new Op.Filter(
                                Meta.NEW,
                                scan,
                                Expr.call(
                                    "less_than", scan.column("c_custkey").ref(), Expr.of(100)))
                            : op));
    DrillPlan keys = cut.apply(Rewrites.pushFilters());
    assertTrue(Drills.parallel().compare(THREE + " and c_custkey < 100", keys, 0).sameRows());
    assertTrue(above(keys, "orders").startsWith("filter"), keys::toString);
  }

  @Test
  void unusedColumnsGo() {
    DrillPlan plan = applied(plan(THREE), Rewrites.dropUnusedColumns());
    assertTrue(
        plan.find(Op.Join.class).stream().noneMatch(join -> join.names().containsValue("n_name")),
        plan::toString);
  }

  @Test
  void limitsSinkBelowOuterJoinsAndUnions() {
    DrillPlan join =
        plan(
            "select c_custkey, o_orderkey from customer left join orders on c_custkey = o_custkey order by c_custkey desc limit 5 offset 2");
    assertTrue(above(applied(join, Rewrites.pushLimits()), "customer").startsWith("limit"));
    DrillPlan none =
        plan(
            "select n_name, count(*) from nation join customer on n_nationkey = c_nationkey group by n_name limit 0");
    assertTrue(above(none.apply(Rewrites.pushLimits()), "customer").startsWith("limit"));
    Drills.assertSameAnswer(Drills.parallel(), none.apply(Rewrites.pushLimits()));
    DrillPlan union =
        plan(
            "select k from (select c_custkey k from customer union all select o_orderkey from orders) order by k desc limit 4");
    assertTrue(above(applied(union, Rewrites.pushLimits()), "orders").startsWith("limit"));
  }

  @Test
  void anAggregateGoesBelowAJoinAndAJoinBelowAnAggregate() {
    assertTrue(
        above(applied(plan(Tpch.queries().get("q13")), Rewrites.pushAggregate("orders")), "orders")
            .startsWith("filter aggregate join"));
    assertRefused(plan(THREE), Rewrites.pushAggregate("nation"), "reads the other side");
    DrillPlan q17 = plan(Tpch.queries().get("q17"));
    String grouped =
        Stream.of("lineitem#1", "lineitem#2")
            .filter(table -> above(q17, table).matches("(filter )?aggregate.*"))
            .findFirst()
            .orElseThrow();
    assertTrue(
        above(applied(q17, Rewrites.pushJoin("part", grouped)), grouped)
            .contains("semi aggregate"));
    assertRefused(plan(OUTER), Rewrites.pushJoin("orders", "customer"), "keeps the rows");
  }

  @Test
  void fedKeysAreFetchedAtEachRunAndCompareAsInTheQuery(@TempDir Path dir) throws IOException {
    for (String name : List.of("001", "002", "003")) {
      Files.writeString(
          Files.createDirectories(dir.resolve("log/" + name)).resolve("a.json"),
          "{\"v\": " + Integer.parseInt(name) + "}");
    }
    for (String name : List.of("o'b", "x")) {
      Files.writeString(
          Files.createDirectories(dir.resolve("odd/" + name)).resolve("a.json"), "{\"v\": 1}");
    }
    Path keys =
        Files.writeString(
            dir.resolve("keys.json"), "{\"k\": 2, \"s\": \"o'b\"} {\"k\": null, \"s\": null}");
    String sql =
        "select sum(l.v) from dfs.`"
            + dir
            + "/log` l join dfs.`"
            + keys
            + "` k on cast(l.dir0 as int) = k.k";
    DrillPlan fed = Drills.parallel().explain(sql).apply(Rewrites.feedKeys("keys", "log"));
    assertEquals(List.of(dir + "/log/002/a.json"), Scans.files(fed.snapshot().table("log")));
    assertFalse(fed.recipe().toJson().contains("002"));
    assertTrue(DrillPlan.parse(fed.toJson()).notes().toString().contains("snapshot"));
    DrillPlan quoted =
        Drills.parallel()
            .explain(
                sql.replace("/log`", "/odd`").replace("cast(l.dir0 as int) = k.k", "l.dir0 = k.s"))
            .apply(Rewrites.feedKeys("keys", "odd"));
    assertEquals(List.of(dir + "/odd/o'b/a.json"), Scans.files(quoted.snapshot().table("odd")));
    Files.writeString(keys, "{\"k\": 1} {\"k\": 3}");
    assertEquals(List.of(List.of(4L)), Drills.values(Drills.parallel().run(fed)));
    Files.writeString(keys, "{\"k\": 9}");
    assertEquals(1, Scans.files(fed.snapshot().table("log")).size());
    Drills.assertSameAnswer(Drills.parallel(), fed);
    DrillPlan offline =
        DrillPlan.parse(Drills.parallel().explain(sql).toJson())
            .apply(Rewrites.feedKeys("keys", "log"));
    assertTrue(
        assertThrows(RefusedException.class, offline::toJson)
            .getMessage()
            .contains("needs a server"));
    assertRefused(plan(THREE), Rewrites.feedKeys("nation", "customer"), "dir0");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "INT | 7;+7; 007;7.0;x;;2147483648;1.5 | [7, 7, 7, 7, null, null, null, null]",
        "BIGINT | -9223372036854775808;9223372036854775808;- | [-9223372036854775808, null, null]",
        "DOUBLE | 1e3;.5;e;1,5 | [1000.0, 0.5, null, null]",
        "DECIMAL(3, 1) | 12.34;99.95;100;-0.5;. | [12.3, null, null, -0.5, null]",
        "DATE | 2024-02-29;2023-02-29;soon | [2024-02-29, null, null]"
      })
  void badValuesBecomeNull(String type, String cells, String expected, @TempDir Path dir)
      throws IOException {
    Path file =
        Files.writeString(
            dir.resolve("cells.json"),
            Stream.of(cells.split(";"))
                .map(cell -> "{\"c\": \"" + cell + "\"}\n")
                .collect(Collectors.joining()));
    DrillPlan plan =
        Drills.cluster()
            .explain("select c from dfs.`" + file + "`")
            .apply(Rewrites.castColumn("cells.c", type, BadValues.NULL));
    assertEquals(
        expected, Drills.cluster().run(plan).stream().map(row -> row.get("c")).toList().toString());
  }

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
}
