package io.replan.pdw;

import static io.replan.Rewrites.broadcast;
import static io.replan.Rewrites.externalPushdown;
import static io.replan.Rewrites.feedKeys;
import static io.replan.Rewrites.joinMethod;
import static io.replan.Rewrites.joinOrder;
import static io.replan.Rewrites.label;
import static io.replan.Rewrites.pushAggregate;
import static io.replan.Rewrites.reduce;
import static io.replan.Rewrites.repartition;
import static io.replan.Rewrites.stage;
import static io.replan.pdw.Plans.assertHas;
import static io.replan.pdw.Plans.assertRefused;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rewrites.Pushdown;
import io.replan.Rewrites.Staging;
import io.replan.model.Op.Join.Method;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The T-SQL that each rewrite gives, and what it refuses. */
class RewriteTest {
  private static final String TWO = "SELECT a.x FROM a JOIN b ON a.k = b.k";
  private static final PdwPlan SALES = PdwPlan.ofSql(Plans.SALES_BY_REGION).with(Plans.SHOP);

  /** Also checks that applying the rewrite again changes nothing. */
  private static void assertRewrites(String before, Rewrite rewrite, String after) {
    PdwPlan plan = PdwPlan.ofSql(before).apply(rewrite);
    assertEquals(after, plan.toSql());
    assertEquals(after, plan.apply(rewrite).toSql());
  }

  private static void assertRefuses(String sql, Rewrite rewrite, String... parts) {
    assertRefused(PdwPlan.ofSql(sql), rewrite, parts);
  }

  @Test
  void hintsLeaveTheRestAsWritten() {
    assertRewrites(
        "USE shop;\r\n-- note\r\nEXPLAIN select  a.x /* a /* b */ */ from [a]]b] a\r\n\tjoin b on a.k=b.k;\r\nGO\r\n",
        broadcast("B"),
        "USE shop;\r\n-- note\r\nselect  a.x /* a /* b */ */ from [a]]b] a\r\n\tINNER REPLICATE join b on a.k=b.k;\r\nGO\r\n");
    assertRewrites(
        TWO, repartition("a"), "SELECT a.x FROM a INNER REDISTRIBUTE JOIN b ON a.k = b.k");
    assertRewrites(TWO, reduce("a"), "SELECT a.x FROM b INNER REDUCE JOIN a ON a.k = b.k");
    assertRewrites(
        TWO.replace("JOIN", "INNER REDUCE JOIN"),
        broadcast("b"),
        TWO.replace("JOIN", "INNER REPLICATE JOIN"));
    assertRewrites(
        "SELECT*FROM[a]JOIN b ON a.k=b.k",
        broadcast("a"),
        "SELECT[a].*, b.*FROM b INNER REPLICATE JOIN [a] ON a.k=b.k");
  }

  @Test
  void aHintWordWithNoJoinTypeIsAnAlias() {
    assertEquals(
        "a",
        PdwPlan.ofSql("SELECT 1 FROM a REPLICATE JOIN b ON REPLICATE.k = b.k")
            .table("replicate")
            .name());
  }

  @Test
  void optionsMergeIntoTheClauseThatIsThere() {
    assertRewrites(
        TWO + " OPTION (label = 'x', MAXDOP 2)",
        joinOrder("a b"),
        TWO + " OPTION (label = 'x', MAXDOP 2, FORCE ORDER)");
    assertRewrites(
        TWO + " OPTION (label = 'x')", label("it's ]; é"), TWO + " OPTION (LABEL = N'it''s ]; é')");
    assertRewrites(
        TWO + " option (loop join, merge join);",
        joinMethod("b", Method.HASH),
        TWO + " option (HASH JOIN);");
    assertRewrites(
        TWO + " UNION SELECT 1 ORDER BY 1 -- end",
        label("q"),
        TWO + " UNION SELECT 1 ORDER BY 1\nOPTION (LABEL = 'q') -- end");
    assertRefused(
        PdwPlan.ofSql(TWO + " JOIN c ON c.k = b.k").apply(joinMethod("a", Method.HASH)),
        joinMethod("c", Method.MERGE),
        "one join method");
    assertRefuses(TWO + " JOIN c ON c.k < b.k", joinMethod("b", Method.HASH), "no equality");
    assertRefuses(TWO, label("x".repeat(256)), "255");
  }

  @Test
  void aStarKeepsItsColumnOrder() {
    assertRewrites(
        "SELECT TOP (5) * FROM a LEFT JOIN b ON a.k = b.k /* why */ JOIN c ON a.j = c.j ORDER BY 1",
        joinOrder("c a b"),
        "SELECT TOP (5) a.*, b.*, c.* FROM /* why */\nc INNER JOIN a ON a.j = c.j LEFT JOIN b ON a.k = b.k ORDER BY 1\nOPTION (FORCE ORDER)");
  }

  @Test
  void commaJoinsTakeTheirConditionsFromWhere() {
    String sql = "SELECT a.x FROM a, b, c WHERE a.k = c.k AND a.x > 1 AND b.j = c.j";
    assertRewrites(
        sql,
        broadcast("b"),
        "SELECT a.x FROM a INNER JOIN c ON a.k = c.k INNER REPLICATE JOIN b ON b.j = c.j WHERE a.x > 1");
    assertRefuses("SELECT x FROM a, b WHERE k = j", broadcast("b"), "which table has the column");
  }

  @Test
  void outerJoinsMoveOnlyWhereLegal() {
    String sql = "SELECT a.x FROM a LEFT JOIN b ON a.k = b.k JOIN c ON c.j = b.j";
    assertRefuses(sql, joinOrder("b c a"), "would change the answer of the left join");
    assertRefuses(sql, broadcast("a"), "preserved side", "broadcast here: b, c.");
    assertRefused(
        PdwPlan.ofSql(sql).with(Product.APS), broadcast("b"), "on APS for inner joins only");
    assertRewrites(
        "SELECT a.x FROM a LEFT JOIN b ON a.k = b.k AND a.x > 1",
        joinOrder("b a"),
        "SELECT a.x FROM b RIGHT JOIN a ON a.k = b.k AND a.x > 1\nOPTION (FORCE ORDER)");
  }

  @Test
  void nestedOnClausesAndApplyKeepTheirMeaning() {
    assertRewrites(
        "SELECT a.x FROM a LEFT JOIN b JOIN c ON b.j = c.j ON a.k = b.k",
        joinOrder("c b"),
        "SELECT a.x FROM a LEFT JOIN c INNER JOIN b ON b.j = c.j ON a.k = b.k\nOPTION (FORCE ORDER)");
    String apply = "SELECT p.y FROM a CROSS APPLY (SELECT a.x + 1 AS y) p JOIN b ON a.k = b.k";
    assertRewrites(
        apply,
        joinOrder("b a p"),
        "SELECT p.y FROM b INNER JOIN a ON a.k = b.k CROSS APPLY (SELECT a.x + 1 AS y) p\nOPTION (FORCE ORDER)");
    assertHas(
        PdwPlan.ofSql(apply.replace("a.x", "x")).apply(joinOrder("b a")).toSql(),
        "(SELECT a.x + 1");
    assertHas(
        PdwPlan.ofSql(apply).apply(broadcast("a")).toSql(),
        "FROM b INNER REPLICATE JOIN a CROSS APPLY");
    assertRefuses(apply, joinOrder("p a b"), "APPLY");
    assertRefuses(apply, stage("p", Staging.ROUND_ROBIN), "cannot run by itself");
  }

  @Test
  void aMovedNameKeepsItsTable() {
    PdwPlan plan = PdwPlan.ofSql("SELECT 1 FROM a JOIN b ON a.k = j JOIN c ON c.k = a.k");
    assertRefused(plan, joinOrder("a c b"), "j could mean a column of another table");
    Geometry tables =
        Geometry.parse(
            "CREATE TABLE a (k INT) CREATE TABLE b (j INT) CREATE TABLE c (k INT, j INT)");
    assertHas(plan.with(tables).apply(joinOrder("a c b")).toSql(), "JOIN b ON a.k = b.j");
    assertHas(
        plan.with(tables).apply(joinOrder("c b a")).toSql(), "c INNER JOIN b ON c.[k] = b.[j]");
  }

  @Test
  void repeatsKeepTheNumbersOfTheOrderWritten() {
    PdwPlan plan =
        PdwPlan.ofSql(
            "WITH w AS (SELECT k FROM n) SELECT 1 FROM w JOIN dbo.N n2 ON w.k = n2.k JOIN n n3 ON n3.k = n2.k");
    assertEquals(List.of("n#1", "N#2", "n#3"), plan.tables());
    assertHas(
        plan.apply(joinOrder("n#3 n#2 n#1"), broadcast("n#1")).toSql(),
        "FROM n n3 INNER JOIN dbo.N n2 ON n3.k = n2.k INNER REPLICATE JOIN w ON");
    assertRefused(plan, broadcast("m"), "no table m");
    assertRefused(plan, broadcast("n"), "Say which");
  }

  @Test
  void readsWhatJSqlParserAloneMisreads() {
    PdwPlan plan =
        PdwPlan.ofSql(
            "SELECT total = SUM(t.limit), CONVERT(varchar(max), t.[a]]b], 0) AS 'text', DATEADD(day, 1, début) AS offset"
                + " FROM t WITH (NOLOCK) WHERE sample = 'c:\\' COLLATE Latin1_General_BIN GROUP BY t.[a]]b], début ORDER BY total");
    assertEquals(List.of("total", "text", "offset"), List.copyOf(plan.root().names().values()));
    assertHas(
        plan.apply(stage("t", Staging.ROUND_ROBIN)).toSql(),
        "SELECT [limit], [a]]b], [début], [sample]\nFROM t WITH (NOLOCK)\nWHERE sample = 'c:\\' COLLATE Latin1_General_BIN;");
  }

  @Test
  void findsEveryColumnThatAStagedTableNeeds() {
    List<String> uses =
        List.of(
            "IIF(q > 1, 1, 0)",
            "CASE q WHEN 1 THEN 2 END",
            "TRY_CONVERT(int, q)",
            "TRY_CAST(q AS decimal(9, 2))",
            "CONVERT(nvarchar(10), q)",
            "LEFT(q, 1)",
            "TRIM('x' FROM q)",
            "-q % 2",
            "~q",
            "q AT TIME ZONE 'UTC'",
            "DATEDIFF(dd, 0, q)",
            "ROW_NUMBER() OVER (ORDER BY q DESC)",
            "COUNT(*) OVER (PARTITION BY q)",
            "SUM(1) OVER (ORDER BY q ROWS BETWEEN 1 PRECEDING AND CURRENT ROW)",
            "LAG(1, q) OVER (ORDER BY 1)",
            "STRING_AGG('a', ',') WITHIN GROUP (ORDER BY q)",
            "COUNT(DISTINCT q)",
            "dbo.f(q)",
            "(SELECT t.q)",
            "SUBSTRING(q, 1, 2)",
            "CASE WHEN 'a' LIKE q ESCAPE '!' THEN 1 END",
            "q COLLATE Latin1_General_BIN",
            "CASE WHEN 1 > ALL (SELECT t.q FROM u) THEN 1 END",
            "CURRENT_TIMESTAMP - q",
            "q & 0x1F");
    for (String use : uses) {
      PdwPlan plan =
          PdwPlan.ofSql(
              "SELECT p, " + use + " AS r FROM t ORDER BY r OFFSET 1 ROWS FETCH NEXT 2 ROWS ONLY");
      assertEquals(List.of(), plan.notes(), use);
      assertHas(plan.apply(stage("t", Staging.ROUND_ROBIN)).toSql(), "AS SELECT [p], [q]\nFROM t;");
    }
  }

  @Test
  void editsTheSelectOfACtasOrAnInsert() {
    for (String head :
        List.of("CREATE TABLE r WITH (DISTRIBUTION = HASH(x)) AS ", "INSERT INTO r (x) ")) {
      assertRewrites(
          head + TWO, broadcast("b"), head + TWO.replace("JOIN", "INNER REPLICATE JOIN"));
    }
    assertRefuses("DELETE FROM a", label("x"), "not a SELECT");
    assertRefuses(TWO + " DROP TABLE a", label("x"), "second statement");
  }

  @Test
  void stagesByEachProductsRules() {
    assertRewrites(
        "SELECT dbo.a.x FROM dbo.a JOIN b ON a.k = b.k WHERE a.y > 1 OPTION (LABEL = 'q');",
        stage("a", Staging.HASH),
        """
        IF OBJECT_ID('tempdb..#replan_1') IS NOT NULL DROP TABLE #replan_1;
        CREATE TABLE #replan_1
        WITH (DISTRIBUTION = HASH([k]), HEAP)
        AS SELECT [x], [k], [y]
        FROM dbo.a
        WHERE a.y > 1
        OPTION (LABEL = 'q');
        CREATE STATISTICS replan_1_1 ON #replan_1 ([k]);
        SELECT a.x FROM #replan_1 AS a JOIN b ON a.k = b.k WHERE a.y > 1 OPTION (LABEL = 'q');
        DROP TABLE #replan_1;""");
    assertRefuses(TWO, stage("b", Staging.REPLICATE), "104458");
    assertHas(
        PdwPlan.ofSql("USE shop; " + TWO)
            .with(Product.APS)
            .apply(stage("b", Staging.REPLICATE))
            .toSql(),
        "CREATE TABLE [shop].dbo.#replan_1\nWITH (DISTRIBUTION = REPLICATE, LOCATION = USER_DB)");
    assertRefused(SALES, stage("sales", Staging.HASH, "nope"), "Columns: id, customer");
    assertRefuses(
        "SELECT d.x FROM (SELECT x FROM a WHERE t < GETDATE()) d",
        stage("d", Staging.HASH, "x"),
        "differently");
  }

  @Test
  void aggregatesBeforeAJoinAndKeepsTheTypes() {
    PdwPlan plan = SALES.apply(pushAggregate("sales"));
    assertEquals(
        "SELECT c.region, CAST(SUM(s.replan_1) AS INT) AS total FROM (SELECT s.[customer], SUM(CAST(s.amount AS BIGINT)) AS replan_1"
            + " FROM dbo.sales s GROUP BY s.[customer]) AS s JOIN dbo.customers c ON s.customer = c.id GROUP BY c.region",
        plan.toSql());
    assertEquals(plan.toSql(), plan.apply(pushAggregate("s")).toSql());
    assertRefused(SALES, pushAggregate("customers"), "SUM(s.amount) cannot be merged");
    assertRefuses(
        "SELECT SUM(a.x / a.y) FROM a JOIN b ON a.k = b.k", pushAggregate("a"), "can fail");
    assertRefuses(
        "SELECT COUNT(*) FROM a JOIN b ON ASCII(a.k) = b.k", pushAggregate("a"), "may be text");
    assertRefuses(TWO, pushAggregate("a"), "does not aggregate");
    assertRefuses(
        TWO + " GROUP BY a.x HAVING EXISTS (SELECT 1 FROM c WHERE c.n = SUM(b.y))",
        pushAggregate("a"),
        "outer SELECT");
  }

  private static PdwPlan external(String source) {
    return PdwPlan.ofSql(TWO + " WHERE a.x = 'OH'")
        .with(Product.APS)
        .with(
            Geometry.parse(
                "CREATE EXTERNAL DATA SOURCE s WITH (TYPE = HADOOP, "
                    + source
                    + ");"
                    + "CREATE EXTERNAL TABLE a (k INT, x CHAR(2)) WITH (LOCATION = '/a', DATA_SOURCE = s);"
                    + "CREATE TABLE b (k INT) WITH (DISTRIBUTION = REPLICATE)"));
  }

  @Test
  void saysWhatPushdownCostsAndWhenItIsANoOp() {
    Recipe force =
        Recipe.parse("{\"format\": 1, \"rewrites\": [{\"externalPushdown\": \"FORCE\"}]}");
    PdwPlan hadoop =
        external("LOCATION = 'hdfs://nn', RESOURCE_MANAGER_LOCATION = 'rm:8050'").apply(force);
    assertHas(hadoop.toSql(), "OPTION (FORCE EXTERNALPUSHDOWN)");
    assertHas(hadoop.notes(), "15 to 30 s", "strings may not be pushed");
    assertFalse(hadoop.notes().toString().contains("no-op"));
    assertHas(
        hadoop.apply(externalPushdown(Pushdown.DISABLE)).toSql(),
        "OPTION (DISABLE EXTERNALPUSHDOWN)");
    assertHas(
        external("LOCATION = 'wasbs://c@x'").apply(force).notes(),
        "no-op for a, whose source is not Hadoop");
    assertHas(
        external("LOCATION = 'hdfs://nn'").apply(force).notes(), "no RESOURCE_MANAGER_LOCATION");
    assertHas(
        hadoop.apply(stage("a", Staging.HASH)).toSql(),
        "'OH'\nOPTION (FORCE EXTERNALPUSHDOWN);\nCREATE STAT",
        "'OH';\nDROP");
    assertRefused(SALES, externalPushdown(Pushdown.FORCE), "no external table");
  }

  @Test
  void fedKeysNeedAServerAndAJoinThatDropsRows() {
    assertHas(
        assertThrows(RefusedException.class, PdwPlan.ofSql(TWO).apply(feedKeys("b", "a"))::toSql),
        "without one");
    assertRefuses(TWO.replace("JOIN", "LEFT JOIN"), feedKeys("b", "a"), "preserved side");
    assertRefuses(TWO + " JOIN c ON c.j = b.j", feedKeys("c", "a"), "can feed it: b.");
    assertRefuses(
        "SELECT 1 FROM a JOIN (SELECT TOP 3 k FROM b) d ON a.k = d.k",
        feedKeys("b", "a"),
        "other rows");
  }

  @Test
  void refusesWhatIsDrills() {
    assertRefuses(TWO, Rewrites.width(2), "width is for Drill");
    assertRefuses(TWO, Rewrites.custom("mine", op -> op), "accepts no plan");
    assertThrows(
        RefusedException.class, () -> SALES.apply(Recipe.EMPTY.option("planner.slice_target", 1)));
  }
}
