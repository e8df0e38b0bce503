package io.replan.pdw;

import static io.replan.pdw.Distribution.REPLICATE;
import static io.replan.pdw.Distribution.ROUND_ROBIN;
import static io.replan.pdw.Distribution.hash;
import static io.replan.pdw.Plans.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.replan.RefusedException;
import io.replan.Rewrites;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Movements, findings and predictions, on synthetic plans. */
class ExplainTest {
  private static final PdwPlan PLAN = PdwPlan.parse(Plans.salesByRegion(true)).with(Plans.SHOP);

  private static Finding finding(PdwPlan plan, Finding.Kind kind) {
    return plan.findings().stream().filter(f -> f.kind() == kind).findFirst().orElseThrow();
  }

  private static String joins(String kind) {
    return Plans.returns(
        "SELECT a.id AS id FROM [tempdb].[dbo].[TEMP_ID_1] AS a "
            + kind
            + " JOIN [shop].[dbo].[sales] AS b ON (a.id = b.id)");
  }

  @Test
  void followsTheKeyThroughAliasesAndTempTables() {
    Movement shuffle = PLAN.movements().get(1);
    assertEquals(List.of("sales", "customers"), shuffle.tables());
    assertEquals(List.of("customers.region"), shuffle.key());
    assertEquals("GROUP BY customers.region in step 3", shuffle.neededBy());
    assertEquals(List.of("sales"), shuffle.atOdds());
    assertEquals(0.75, shuffle.costShare());
    Movement broadcast = PLAN.movements().get(0);
    assertEquals("the join on sales.customer = customers.id in step 2", broadcast.neededBy());
    assertEquals(List.of("customers", "sales"), broadcast.atOdds());
  }

  @Test
  void saysWhatIsNotKnown() {
    Movement shuffle = PLAN.with(Geometry.NONE).movements().get(1);
    assertEquals(List.of(), shuffle.atOdds());
    assertHas(shuffle, "Not known: the distribution of sales.");
  }

  @Test
  void explainsATrimAndAPartition() {
    Geometry geometry = Plans.SHOP.with("customers", REPLICATE);
    String trim = Plans.moveTable("TRIM_MOVE", 1, "customers", "", "id");
    Movement trimmed =
        PdwPlan.parse(Plans.xml("", trim, joins("LEFT OUTER"))).with(geometry).movements().get(0);
    assertEquals(Movement.Kind.TRIM, trimmed.kind());
    assertEquals(List.of("customers"), trimmed.atOdds());
    assertHas(trimmed, "the join on customers.id = sales.id", "preserved side");
    String partial =
        Plans.move("PARTITION_MOVE", 1, 1, 60, "", "SELECT COUNT_BIG(*) AS col FROM sales AS t");
    PdwPlan total =
        PdwPlan.parse(
                Plans.xml(
                    "", partial, Plans.returns("SELECT SUM(t.col) AS col FROM TEMP_ID_1 AS t")))
            .with(geometry);
    assertEquals("an aggregate over all rows in step 2", total.movements().get(0).neededBy());
    assertEquals(total.movements(), total.predict("sales", hash("customer")).kept());
    assertEquals(total.movements(), total.predict("sales", REPLICATE).removed());
  }

  @Test
  void flagsTheCostliestStepWithRewritesThatApply() {
    Finding costliest = finding(PLAN, Finding.Kind.COSTLIEST_STEP);
    assertHas(costliest.message(), "step 2", "75%");
    assertEquals(Rewrites.pushAggregate("sales"), costliest.rewrites().get(0));
    costliest
        .rewrites()
        .forEach(rewrite -> assertNotEquals(PLAN.toSql(), PLAN.apply(rewrite).toSql()));
  }

  @Test
  void flagsTheDefaultEstimateOfAnExternalTable() {
    String read =
        Plans.step(
            "ExternalShuffleMove",
            Plans.cost(5, 1000)
                + "<external_uri>hdfs://nn/data/</external_uri><destination_table>[TEMP_ID_1]</destination_table><shuffle_columns>id;</shuffle_columns>");
    PdwPlan plan =
        PdwPlan.parse(
            Plans.xml(
                "SELECT k.id FROM clicks k JOIN sales s ON k.id = s.id", read, joins("INNER")));
    assertEquals(List.of("clicks.id"), plan.movements().get(0).key());
    assertHas(
        finding(plan, Finding.Kind.DEFAULT_EXTERNAL_ROWS),
        "clicks",
        "CREATE STATISTICS [id_stats] ON [clicks] ([id]);");
    assertEquals(
        Rewrites.feedKeys("sales", "clicks"),
        finding(plan, Finding.Kind.COSTLIEST_STEP).rewrites().get(0));
  }

  @Test
  void flagsMissingStatisticsAndKeyTypesOnlyWhereKnown() {
    assertEquals(
        List.of(Finding.Kind.COSTLIEST_STEP), PLAN.findings().stream().map(Finding::kind).toList());
    PdwPlan plan =
        PLAN.with(
            Geometry.parse(
                """
                CREATE TABLE sales (id INT, customer BIGINT, amount INT) WITH (DISTRIBUTION = HASH(customer));
                CREATE TABLE customers (id INTEGER, region VARCHAR(9)) WITH (DISTRIBUTION = HASH(id));
                CREATE STATISTICS s ON dbo.customers (id, region);
                """));
    assertHas(
        finding(plan, Finding.Kind.MISSING_STATISTICS),
        "sales is joined or filtered on customer",
        "ON [dbo].[sales] ([customer])");
    assertHas(
        finding(plan, Finding.Kind.KEY_TYPES_DIFFER),
        "sales.customer is BIGINT and customers.id is INT",
        "try broadcast");
    assertEquals(plan.movements(), plan.predict("customers", hash("id")).kept());
  }

  @Test
  void flagsAReplicaThatStillMoves() {
    PdwPlan plan = PLAN.with(Plans.SHOP.with("customers", REPLICATE));
    assertHas(
        finding(plan, Finding.Kind.REPLICATED_TABLE_MOVES),
        "SELECT TOP 1 * FROM [dbo].[customers]");
  }

  @Test
  void predictsWhatGoesStaysAndComes() {
    List<Movement> broadcast = PLAN.movements().subList(0, 1);
    List<Movement> shuffle = PLAN.movements().subList(1, 2);
    Prediction gone = new Prediction(broadcast, shuffle, List.of(), List.of());
    assertEquals(gone, PLAN.predict("c", REPLICATE));
    assertEquals(gone, PLAN.predict(Map.of("sales", hash("customer"), "customers", hash("id"))));
    assertEquals(PLAN.movements(), PLAN.predict("customers", hash("id")).kept());
    assertHas(gone, "A prediction", "goes: step 1", "stays: step 2");
    assertEquals(2, PLAN.with(Geometry.NONE).predict("customers", hash("id")).uncertain().size());
    PdwPlan aligned =
        PdwPlan.parse(
                Plans.xml(
                    "",
                    Plans.moveTable("SHUFFLE_MOVE", 1, "customers", "id", "id"),
                    joins("INNER")))
            .with(Plans.SHOP);
    assertEquals(
        List.of("the join on customers.id = sales.id"),
        aligned.predict("sales", ROUND_ROBIN).added());
    assertHas(
        assertThrows(RefusedException.class, () -> PLAN.predict("sales", hash("nope"))),
        "Columns: id, customer");
  }

  @Test
  void aLastingChangeKeepsTheOldTable() {
    String script = PLAN.redistributionScript("sales", hash("customer"));
    assertHas(
        script,
        "DISTRIBUTION = HASH([customer])",
        "RENAME OBJECT [dbo].[sales] TO [sales_old];",
        "RENAME OBJECT [dbo].[sales_new] TO [sales];");
    assertFalse(script.contains("DROP"));
    assertThrows(
        RefusedException.class,
        () -> PLAN.with(Product.APS).redistributionScript("sales", hash("id", "customer")));
  }
}
