package io.replan.pdw;

import static io.replan.Rewrites.broadcast;
import static io.replan.Rewrites.feedKeys;
import static io.replan.Rewrites.joinOrder;
import static io.replan.Rewrites.pushAggregate;
import static io.replan.Rewrites.repartition;
import static io.replan.Rewrites.stage;
import static io.replan.pdw.Plans.SALES_BY_REGION;
import static io.replan.pdw.Plans.assertHas;
import static io.replan.pdw.Validation.Verdict.CONFIRMED;
import static io.replan.pdw.Validation.Verdict.CONTRADICTED;
import static io.replan.pdw.Validation.Verdict.UNKNOWN;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Comparison;
import io.replan.QueryFailedException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rewrites.Staging;
import io.replan.Rows;
import io.replan.internal.Workbench;
import io.replan.model.Op.Join.Method;
import io.replan.tune.Tuner;
import io.replan.tune.Tuning;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** The client against DuckDB, whose rows are real and whose plans and DMVs are synthetic. */
class SubmitTest {
  static final String SHOP =
      """
      CREATE TABLE sales AS SELECT i::INT AS id, (i % 5)::INT AS customer, i::INT AS amount FROM range(20) t(i);
      CREATE TABLE customers AS SELECT * FROM (VALUES (1, 'north'), (2, 'it''s'), (NULL, 'north')) t(id, region);
      INSERT INTO sys.spread VALUES ('sales', 2, 'id', 'id', NULL), ('customers', 4, NULL, 'id', NULL);
      """;

  private final StandIn server = new StandIn(SHOP);
  private final Pdw pdw = server.pdw();

  SubmitTest() throws SQLException {
    server.explain = sql -> Plans.salesByRegion(true);
  }

  @AfterEach
  void nothingIsLeftBehind() throws SQLException {
    try (server) {
      assertEquals(List.of(), server.tempTables());
      assertEquals(0, server.borrowed.get());
    }
  }

  private static List<String> sorted(Rows rows) {
    return rows.stream().map(row -> row.values().toString()).sorted().toList();
  }

  private long sent(String start) {
    return server.log.stream().filter(sql -> sql.startsWith(start)).count();
  }

  private List<Validation.Verdict> verdicts(Rewrite... rewrites) {
    return pdw.validate(pdw.explain(SALES_BY_REGION).apply(rewrites)).checks().stream()
        .map(Validation.Check::verdict)
        .toList();
  }

  @Test
  void explainsWithGeometryFromTheCatalog() {
    PdwPlan plan = pdw.explain("USE SHOP;\nEXPLAIN " + SALES_BY_REGION + ";\nGO");
    assertEquals(1, sent("EXPLAIN SELECT"));
    assertEquals(Product.SYNAPSE, plan.product());
    assertEquals(Distribution.hash("id"), plan.geometry().distribution("sales").orElseThrow());
    assertEquals(List.of("sales"), plan.movements().get(1).atOdds());
    assertHas(plan.findings(), "sales is joined or filtered on customer without statistics");
  }

  @Test
  void explainsWithoutTheCatalogIfItCannotBeRead() throws SQLException {
    server.execute("DROP VIEW sys.stats_columns");
    assertHas(
        pdw.explain(SALES_BY_REGION).notes(), "catalog views cannot be read", "stats_columns");
  }

  @Test
  void sendsNothingThatCouldRunMoreThanWasMeant() {
    assertHas(
        assertThrows(ReplanException.class, () -> pdw.explain("SELECT 1 DROP TABLE sales")),
        "second statement");
    assertThrows(ReplanException.class, () -> pdw.explain("SELECT 1 SELECT * INTO t FROM sales"));
    assertHas(
        assertThrows(RefusedException.class, () -> pdw.run("USE other; SELECT 1")),
        "connection is to shop");
    assertThrows(RefusedException.class, () -> pdw.workbench("SELECT * INTO copy FROM sales"));
    PdwPlan insert = PdwPlan.ofSql("INSERT INTO sales SELECT * FROM sales");
    assertThrows(RefusedException.class, () -> pdw.compare(insert, insert));
    assertEquals(List.of(), server.log);
    server.edition = 11;
    assertHas(assertThrows(RefusedException.class, () -> pdw.explain("SELECT 1")), "serverless");
  }

  @Test
  void runsARecipeOnOneConnection() {
    Recipe recipe =
        Recipe.of(
            pushAggregate("sales"), stage("sales", Staging.HASH), feedKeys("customers", "sales"));
    assertEquals(List.of("[it's, 38]", "[north, 34]"), sorted(pdw.run(SALES_BY_REGION, recipe)));
    assertHas(server.log, "FROM #replan_1 AS s", "s.[customer] IN (1, 2)");
    assertEquals(0, sent("SET RESULT_SET_CACHING"));
  }

  @Test
  void dropsTempTablesWhenAStreamIsClosedEarlyOrTheQueryFails() throws SQLException {
    PdwPlan big =
        PdwPlan.ofSql("SELECT a.id FROM sales a, sales b, sales c, sales d")
            .apply(stage("a", Staging.ROUND_ROBIN));
    try (Rows rows = pdw.run(big)) {
      assertTrue(rows.iterator().hasNext());
      assertEquals(1, server.borrowed.get());
    }
    PdwPlan failing =
        PdwPlan.ofSql("SELECT CAST(c.region AS INT) FROM customers c")
            .apply(stage("c", Staging.ROUND_ROBIN));
    assertHas(assertThrows(QueryFailedException.class, () -> pdw.run(failing)), "north");
  }

  @Test
  void comparesWithTheCacheOffAndStagingInEveryRun() {
    PdwPlan plan = pdw.explain(SALES_BY_REGION + " ORDER BY total");
    Comparison same = pdw.compare(plan, plan.apply(stage("customers", Staging.HASH)), 2);
    assertTrue(same.sameRows(), same::toString);
    assertEquals(
        List.of(6L, 3L), List.of(sent("SET RESULT_SET_CACHING OFF"), sent("CREATE TABLE #")));
    assertFalse(
        pdw.compare(plan, pdw.explain(SALES_BY_REGION + " ORDER BY total DESC"), 0).sameRows());
    server.log.clear();
    pdw.with(Product.APS).compare(plan, plan, 0);
    assertEquals(0, sent("SET"));
  }

  @Test
  void aSecondExplainJudgesEachEdit() {
    assertEquals(
        List.of(CONFIRMED, CONFIRMED, UNKNOWN),
        verdicts(joinOrder("c s"), broadcast("c"), Rewrites.joinMethod("c", Method.HASH)));
    assertEquals(List.of(CONTRADICTED), verdicts(repartition("c")));
    assertEquals(List.of(CONTRADICTED), verdicts(broadcast("s")));
    server.explain = sql -> StandIn.NO_MOVES;
    assertEquals(List.of(UNKNOWN), verdicts(broadcast("c")));
  }

  @Test
  void aSecondExplainJudgesOrderAggregationAndPushdown() {
    String three =
        "SELECT SUM(s.amount) FROM sales s JOIN customers c ON s.customer = c.id JOIN sys.schemas m ON m.schema_id = s.id";
    String steps =
        Plans.returns(
            "SELECT 1 AS col FROM (SELECT t.id AS id FROM sales AS t GROUP BY t.id) AS a"
                + " INNER JOIN customers AS b ON (a.id = b.id) INNER JOIN schemas AS c ON (a.id = c.id)");
    PdwPlan plan =
        PdwPlan.ofSql(three)
            .apply(
                joinOrder("s m c"),
                pushAggregate("s"),
                Rewrites.externalPushdown(Rewrites.Pushdown.FORCE));
    String read = Plans.step("ExternalRoundRobinMove", "");
    server.explain = sql -> Plans.xml("", read, steps);
    assertHas(
        pdw.validate(plan),
        "contradicted, the steps join customers, sales first",
        "confirmed, a step aggregates",
        "contradicted, external data is read with no Hadoop job");
    server.explain = sql -> Plans.xml("", Plans.step("HadoopOperation", ""), read, steps);
    assertEquals(CONFIRMED, pdw.validate(plan).checks().get(2).verdict());
  }

  @Test
  void theServerDecidesWhichSideReplicateMoves() {
    server.explain = sql -> Plans.salesByRegion(sql.contains("customers c INNER REPLICATE"));
    PdwPlan plan = pdw.explain(SALES_BY_REGION).apply(broadcast("customers"));
    assertHas(plan.toSql(), "REPLICATE JOIN dbo.customers");
    Validation validation = pdw.validate(plan);
    assertEquals(CONFIRMED, validation.checks().get(0).verdict());
    assertHas(validation.plan().toSql(), "REPLICATE JOIN dbo.sales");
    assertEquals(List.of("customers"), validation.plan().movements().get(0).tables());
    pdw.run(plan).close();
    assertHas(server.log.get(server.log.size() - 1), "REPLICATE JOIN dbo.sales");
  }

  @Test
  void validatingReadsNoRows() {
    assertEquals(
        List.of(UNKNOWN, CONFIRMED), verdicts(feedKeys("c", "s"), stage("s", Staging.HASH)));
    assertEquals(0, sent("SELECT DISTINCT") + sent("SELECT c.region"));
    assertHas(
        server.log.stream().filter(sql -> sql.startsWith("CREATE TABLE")).toList(),
        "SELECT TOP 0 ");
  }

  @Test
  void setsActualRowsBesideTheEstimates() throws SQLException {
    server.execute(
        """
        CREATE TABLE sys.dm_pdw_exec_requests AS SELECT * FROM (VALUES ('QID1', 'SID1', 'q', 1),
          ('QID2', 'SID1', 'q', 2), ('QID3', 'SID9', 'q', 3)) t(request_id, session_id, label, submit_time);
        CREATE TABLE sys.dm_pdw_request_steps AS SELECT 'QID2' AS request_id, * FROM (VALUES
          (0, 'OnOperation', -1, 4), (1, 'BroadcastMoveOperation', 90000, 700),
          (2, 'ShuffleMoveOperation', 22, 30), (3, 'ReturnOperation', 2, 9))
          t(step_index, operation_type, row_count, total_elapsed_time);
        """);
    Actuals actuals = pdw.measure(pdw.explain(SALES_BY_REGION).apply(Rewrites.label("q")));
    assertEquals(2, actuals.rows());
    assertEquals(
        new Actuals.Step(1, "BroadcastMoveOperation", 100, 90000, Duration.ofMillis(700)),
        actuals.steps().get(1));
    assertEquals(1, actuals.findings().size());
    assertHas(actuals, "QID2", "UPDATE STATISTICS [dbo].[customers];");
    assertHas(
        assertThrows(ReplanException.class, () -> pdw.measure(pdw.explain(SALES_BY_REGION))),
        "does not show it");
  }

  @Test
  void theTunerTriesRewritesAndTheyGiveTheSameRows() {
    Tuning tuning =
        Tuner.on(pdw).budget(Duration.ofSeconds(3)).tune(SALES_BY_REGION + " ORDER BY 1");
    assertTrue(tuning.trials().stream().anyMatch(trial -> !trial.isOriginal()), tuning::toString);
    assertEquals(
        sorted(pdw.run(SALES_BY_REGION)), sorted(pdw.run(SALES_BY_REGION, tuning.recipe())));
  }

  @Test
  void candidatesAreDistinctAndRunOut() {
    var bench = pdw.workbench(SALES_BY_REGION);
    List<Recipe> first = bench.candidates(List.of());
    assertEquals(Recipe.of(pushAggregate("sales")), first.get(0));
    assertEquals(first.size(), first.stream().map(bench::fingerprint).distinct().count());
    assertEquals(List.of(), bench.candidates(List.of()));
    var won = new Workbench.Outcome(first.get(0), Duration.ofMillis(1), true);
    assertEquals(2, bench.candidates(List.of(won)).get(0).rewrites().size());
  }
}
