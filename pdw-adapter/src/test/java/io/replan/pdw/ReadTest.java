package io.replan.pdw;

import static io.replan.pdw.Plans.assertHas;
import static java.nio.charset.StandardCharsets.UTF_16LE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.replan.ReplanException;
import io.replan.Rewrites;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReadTest {
  private static final String XML = Plans.salesByRegion(true);

  private static String failure(String text) {
    return assertThrows(ReplanException.class, () -> PdwPlan.parse(text)).getMessage();
  }

  @Test
  void linksStepsThroughTheirTempTables() {
    PdwPlan plan = PdwPlan.parse(XML);
    assertEquals(Plans.SALES_BY_REGION, plan.statement());
    assertEquals(
        List.of(List.of(), List.of(1), List.of(2)),
        plan.steps().stream().map(PdwStep::inputs).toList());
    PdwStep shuffle = plan.steps().get(1);
    assertEquals(List.of("sales"), shuffle.tables());
    assertEquals(
        List.of(3.0, 20.0, 200.0), List.of(shuffle.cost(), shuffle.rows(), shuffle.bytes()));
    assertEquals("AllDistributions", plan.steps().get(2).location());
  }

  @Test
  void showsTheStatementAsOperators() {
    PdwPlan plan = PdwPlan.parse(XML);
    assertEquals(List.of("sales", "customers"), plan.tables());
    assertEquals("customers", plan.table("C").name());
    assertEquals("[customer = id]", plan.find(Op.Join.class).get(0).keys().toString());
    assertEquals("[sales.amount]", plan.lineage(plan.root().column("total")).toString());
    assertHas(plan.diff(plan.apply(Rewrites.broadcast("c"))), "+ REPLICATE hint");
  }

  @Test
  void keepsNestedAndUnknownStepsButNoPassword() {
    String remote =
        Plans.step("RemoteOnOperation", "<Username>me</Username><Password>hunter2</Password>");
    String statement =
        "CREATE REMOTE TABLE t AT ('Data Source = x; Password = hunter2;') AS SELECT 1";
    PdwPlan plan =
        PdwPlan.parse(
            Plans.xml(
                statement, Plans.step("MULTI", remote + Plans.step("NEW", "<size a=\"1\"/>"))));
    assertEquals(List.of(0, 1, 1), plan.steps().stream().map(PdwStep::parent).toList());
    assertEquals("me", plan.steps().get(1).details().get("Username"));
    assertEquals("a=\"1\"", plan.steps().get(2).details().get("size"));
    assertFalse(
        (plan + plan.statement() + plan.toSql() + plan.steps().get(1).details())
            .contains("hunter2"));
  }

  @Test
  void opensForAnalysisWhenTheStatementIsDamaged() {
    PdwPlan plan = PdwPlan.parse(XML.replace("total FROM dbo", "totalFROM[dbo] dbo"));
    assertEquals(2, plan.movements().size());
    assertEquals(List.of("sales", "customers"), plan.tables());
    Plans.assertRefused(plan, Rewrites.broadcast("customers"), "syntax error near [dbo]");
  }

  @Test
  void readsFilesAsToolsSaveThem(@TempDir Path folder) throws IOException {
    String expected = PdwPlan.parse(XML).toString();
    String declared = "<?xml version=\"1.0\" encoding=\"utf-8\"?>\n" + XML;
    Path file =
        Files.writeString(
            folder.resolve("plan.xml"), "\uFEFF" + declared.replace("\n", "\r\n"), UTF_16LE);
    assertEquals(expected, PdwPlan.read(file).toString());
    List<String> lines = declared.lines().toList();
    String numbered =
        IntStream.range(0, lines.size())
            .mapToObj(i -> (i + 1) + "  " + lines.get(i))
            .collect(Collectors.joining("\n"));
    for (String text :
        List.of(
            numbered,
            "<data><row><explain>" + declared + "</explain></row></data>",
            "explain\n\"" + declared.replace("\"", "\"\"") + "\"")) {
      assertEquals(expected, PdwPlan.parse(text).toString());
    }
  }

  @Test
  void namesWhatIsWrongWithAFile() {
    assertHas(failure(""), "empty");
    assertHas(failure("<ShowPlanXML Version=\"1.5\"/>"), "SQL Server showplan");
    assertHas(failure("{\"head\": {}, \"graph\": []}"), "JSON");
    assertHas(failure(XML.substring(0, 500)), "cut off");
    assertHas(failure(XML + XML), "more than one plan");
    assertHas(failure(XML.replace("</select>", "")), "damaged on line 6");
    assertHas(failure(XML.replace("cost=\"3.0\"", "cost=\"3,0\"")), "cost=\"3,0\"");
    assertHas(failure(Plans.returns("SELECT 1")), "excerpt");
  }

  @Test
  void readsNoDtdAndNoEntity(@TempDir Path folder) throws IOException {
    Path other = Files.writeString(folder.resolve("other.txt"), "private");
    String entity = XML.replace("<sql>", "<sql>&x;");
    assertHas(
        failure("<!DOCTYPE dsql_query [<!ENTITY x SYSTEM \"" + other.toUri() + "\">]>" + entity),
        "DOCTYPE");
    assertHas(failure(entity), "damaged on line 2");
  }

  @Test
  void refusesWhatIsPastTheLimits() {
    assertHas(failure(Plans.xml("", Plans.step("X", "").repeat(10_001))), "more than 10000 steps");
    assertHas(failure(Plans.xml("", "<a>".repeat(5000) + "</a>".repeat(5000))), "damaged");
    String deep = "SELECT " + "(".repeat(5000) + "1" + ")".repeat(5000);
    assertHas(PdwPlan.ofSql(deep).notes(), "nested parentheses");
    assertHas(PdwPlan.ofSql("SELECT " + "1, ".repeat(150_000) + "1").notes(), "more than 300000");
  }

  @Test
  void readsLongChainsAndCyclesOfSteps() {
    String[] steps =
        IntStream.range(0, 400)
            .mapToObj(
                i ->
                    Plans.move(
                        "SHUFFLE_MOVE",
                        i,
                        1,
                        1,
                        "k",
                        "SELECT t.k AS k FROM "
                            + (i == 0 ? "base" : "TEMP_ID_" + (i - 1))
                            + " AS t"))
            .toArray(String[]::new);
    assertEquals(List.of("base.k"), PdwPlan.parse(Plans.xml("", steps)).movements().get(399).key());
    PdwPlan cycle =
        PdwPlan.parse(Plans.xml("", steps[1].replace("TEMP_ID_0", "TEMP_ID_2"), steps[2]));
    assertHas(cycle, "tables that are not known");
  }

  @Test
  void readsGeometryFromAScript() {
    Geometry geometry =
        Geometry.parse(
            """
            SET ANSI_NULLS ON
            GO
            CREATE TABLE [Fact].[Sale Line] ([Order ID] [int] NOT NULL, price numeric(9, 2),
              CONSTRAINT k PRIMARY KEY NONCLUSTERED ([Order ID]) NOT ENFORCED)
            WITH (CLUSTERED COLUMNSTORE INDEX, DISTRIBUTION = HASH ( [Order ID] ))
            GO
            create table dim with (distribution = replicate) as select 1 as a;
            CREATE TABLE plain (a INT)
            """);
    assertEquals(
        "Fact.Sale Line  HASH(Order ID)\ndim  REPLICATE\nplain  not known", geometry.toString());
    assertEquals(
        Distribution.hash("Order ID"), geometry.distribution("fact.sale line").orElseThrow());
    assertHas(
        assertThrows(
            ReplanException.class,
            () -> Geometry.parse("CREATE TABLE t (a INT) x WITH (DISTRIBUTION = REPLICATE)")),
        "has x where WITH");
    assertHas(
        assertThrows(ReplanException.class, () -> Geometry.parse("t REPLICATE")),
        "no CREATE TABLE");
    assertHas(
        assertThrows(
            ReplanException.class,
            () -> Geometry.parse("CREATE TABLE t (a INT) WITH (DISTRIBUTION = HASH(b))")),
        "hashed on b, which it does not have");
  }
}
