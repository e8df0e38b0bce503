package io.replan.drill;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.QueryFailedException;
import io.replan.RefusedException;
import io.replan.Rewrites;
import io.replan.Rows;
import io.replan.drill.internal.Session;
import io.replan.internal.Json;
import io.replan.internal.compare.Snapshot;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Plans that go wrong when Drill's own JSON is submitted give the SQL's answer, or are refused. */
class RoundTripTest {
  private static final Path CASES = Drills.resource("round-trip");
  private static final String DATA = CASES.resolve("data").toString();
  private static final String TABLE = "dfs.`" + DATA + "/t.json`";

  private static String text(String number) throws IOException {
    try (Stream<Path> files = Files.list(CASES)) {
      return Files.readString(
          files
              .filter(file -> file.getFileName().toString().startsWith(number))
              .findFirst()
              .orElseThrow());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "01", "02", "03", "04", "05", "06", "07", "08", "09", "10", "11", "13", "14", "15", "16",
        "17", "18", "19", "20"
      })
  void isRepaired(String number) throws IOException {
    String text = text(number);
    Drill drill = Drills.cluster();
    Matcher options = Pattern.compile("-- options: (.*)").matcher(text);
    for (Map.Entry<String, JsonNode> option :
        Json.parse(options.find() ? options.group(1) : "{}").properties()) {
      drill = drill.option(option.getKey(), option.getValue().asText());
    }
    DrillPlan plan = drill.explain(text.replace("DATA", DATA));
    Drills.assertSameAnswer(Drills.cluster(), plan);
    try (Snapshot answer = Drills.answer(drill, plan)) {
      Drills.assertGives(answer, Drills.cluster(), DrillPlan.parse(plan.toJson()));
      Drills.assertGives(
          answer, drill, new DrillPlan(plan.state().enforced(plan.state().layout())));
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select cast('q' as varchar(9)) a, cast(null as decimal(5,2)) b, cast(null as boolean) c, cast(null as interval day) d from T",
        "select id from T where id between 0.5 and 2.25 and cast(id as decimal(10,2)) * 0.1 in (0.1, 0.2)",
        "select id * 1.5 + 1.5e0 a, cast(id as int) * cast(2 as bigint) + 2 b, -0.25 * id c, 1e3 d from T",
        "select cast(id as decimal(4,2)) + cast(1.5 as decimal(4,2)) a, cast(3 as decimal(9,0)) * cast(id as decimal(9,0)) b from T",
        "select cast(id as float) + cast(0.1 as float) a, date '1970-01-02' + interval '1' day b, timestamp '2020-01-01 01:02:03.5' c from T",
        "select s || '], x=[1.5' `a=[b`, 1.5 c, 'it''s\\' d, 1234567890123456.5 e from T",
        "select *, null n, 0.5 h from T",
        "select a.id, b.id from T a join T b on a.id < b.id * 0.5 + 0.5 and b.id = (select max(id) from T)",
        "select t.id, t.s from (select * from T order by id limit 2) t where t.id > 0.5",
        "select * from T a join T b on a.id = b.id order by a.id desc",
        "select id, s from T union all select cast(length(s) as bigint) s, cast(id as varchar) id from T",
        "select id, sum(id * 0.5) over (order by id) w, lag(s) over (partition by s order by id) p from T",
        "select id, count(*) c from T group by id order by id",
        "select id from T intersect select id + 1 from T",
        "select t.id, flatten(t.l) f from (select id, split(s || ',z', ',') l from T where s is not null) t",
        "select t.id, u.x from (select id, split(s || ',z', ',') l from T where s is not null) t, lateral (select v.x from unnest(t.l) v(x)) u",
        "select o.name, d.state from sys.options o, (select max(state) state from sys.drillbits) d where o.name like 'planner.width%'",
        "select count(*) from sys.memory",
        "select table_name from information_schema.`tables` where table_schema = 'dfs.tpch' order by 1 limit 3 offset 1",
        "select count(*) c from nation",
        "select id, id, id ID from T",
        "select * from T limit 0"
      })
  void keepsItsAnswerAlsoWhenRebuilt(String query) {
    Drill drill = Drills.cluster().option("planner.enable_nljoin_for_scalar_only", false);
    DrillPlan plan = drill.explain(query.replaceAll("\\bT\\b", TABLE));
    try (Snapshot answer = Drills.answer(drill, plan)) {
      Drills.assertGives(answer, drill, plan);
      Drills.assertGives(
          answer, drill, new DrillPlan(plan.state().enforced(plan.state().layout())));
    }
  }

  @Test
  void aScanThatDrillWritesOnceForTwoUsesIsReadTwice() {
    String count = "(select count(1) n from dfs.`" + Drills.TPCH.resolve("data/orders") + "`)";
    Drill drill = Drills.cluster().option("planner.enable_nljoin_for_scalar_only", false);
    String sql = "select * from region, " + count + " x, " + count + " y";
    String json = drill.run("explain plan for " + sql).toList().get(0).get("json", String.class);
    assertEquals(1, Pattern.compile("direct-scan").matcher(json).results().count());
    DrillPlan plan = drill.explain(sql);
    assertEquals(3, plan.tables().stream().distinct().count(), plan::toString);
    Drills.assertSameAnswer(drill, plan);
    Drills.assertSameAnswer(drill, plan.optimize());
    assertTrue(drill.compare(plan, drill.parse(json), 0).sameRows());
  }

  @Test
  void constantsKeepTheirTypeAcrossAnExchange() {
    String two = "dfs.`" + DATA + "/two`";
    DrillPlan plan =
        Drills.cluster()
            .explain(
                "select a.k * 0.1 x, repeat('ab', 2 + cast(a.k as int)) r, cast(a.k as int) * cast(2000000000 as bigint) y from "
                    + two
                    + " a join "
                    + two
                    + " b on a.k = b.k");
    DrillPlan spread = plan.apply(Rewrites.repartition("two#1"));
    assertTrue(
        spread.find(Op.Project.class).stream()
            .anyMatch(p -> p.meta().fragment() > 0 && p.items().toString().contains("VARDECIMAL")),
        spread::toString);
    Drills.assertSameAnswer(Drills.cluster(), spread);
  }

  @Test
  void aFilterAfterALimitPassesOnlyRowsThatMeetIt() {
    DrillPlan plan =
        Drills.parallel()
            .explain(
                "select o_orderkey from (select o_orderkey from orders order by o_orderkey limit 9) where o_orderkey <> 4");
    for (Rows rows :
        List.of(Drills.parallel().run(plan), Drills.parallel().run(plan.sql().orElseThrow()))) {
      assertEquals(
          List.of(1L, 2L, 3L, 5L, 6L, 7L, 32L, 33L),
          rows.stream().map(row -> row.get("o_orderkey", Long.class)).sorted().toList());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "row_number()",
        "rank()",
        "dense_rank()",
        "percent_rank()",
        "cume_dist()",
        "ntile(2)",
        "lead(id)",
        "lag(id)",
        "first_value(id)",
        "last_value(id)",
        "avg(id)"
      })
  void aSavedPlanMayCallAnyWindowFunction(String call) {
    Drill drill = Drills.cluster();
    DrillPlan plan = drill.explain("select id, " + call + " over (order by id) w from " + TABLE);
    assertTrue(drill.compare(plan, drill.parse(plan.toJson()), 0).sameRows());
  }

  @Test
  void aProvidedSchemaIsRefused() throws IOException {
    DrillPlan plan = Drills.cluster().explain(text("12").replace("DATA", DATA));
    assertTrue(
        assertThrows(RefusedException.class, () -> Drills.cluster().run(plan))
            .getMessage()
            .contains("provided schema"));
  }

  @ParameterizedTest
  @CsvSource({"21, 1", "22, 2"})
  void filesThatArriveLaterAreSeen(String number, long expected, @TempDir Path dir)
      throws IOException {
    Path growing = Files.createDirectory(dir.resolve("growing"));
    Files.copy(Path.of(DATA, "growing", "a.parquet"), growing.resolve("a.parquet"));
    DrillPlan plan =
        Drills.cluster()
            .explain(text(number).replace("DATA", dir.toString()))
            .apply(Rewrites.pushFilters());
    DrillPlan edited = plan.transform(op -> op);
    Files.copy(Path.of(DATA, "extra.parquet"), growing.resolve("extra.parquet"));
    assertEquals(
        List.of(expected),
        Drills.cluster().run(plan).stream().map(row -> ((Number) row.get(0)).longValue()).toList());
    assertTrue(
        assertThrows(RefusedException.class, () -> Drills.cluster().run(edited))
            .getMessage()
            .contains("changed since"));
  }

  @Test
  void aParallelStarKeepsEveryRow() {
    String sql = "select * from dfs.`" + Drills.TPCH.resolve("data/lineitem") + "`";
    assertEquals(60_175, Drills.parallel().run(sql).stream().count());
    assertEquals(60_175, Drills.parallel().run(Drills.parallel().explain(sql)).stream().count());
    Session session = Drills.parallel().explain(sql).state().origin().server("this");
    assertThrows(QueryFailedException.class, () -> session.sql(sql).toList());
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "select * from (select l_orderkey from L)",
        "select * from (select * from L)",
        "select * from (select l.* from L l)",
        "select * from (select l_tax t, * from L)",
        "select * from (select all * from L)",
        "select * from (select r_regionkey k from region) r join L l on mod(l.l_orderkey, 5) = r.k",
        "select l.* from (select r_regionkey k from region) r join L l on mod(l.l_orderkey, 5) = r.k",
        "with w as (select * from L) select * from w",
        "with w as (select * from L) (select * from w)",
        "with w as (select * from L) select l_tax from (select * from w)",
        "with w as (select * from (select l_tax from L)) select * from w"
      })
  void aParallelStarOverASubqueryKeepsEveryRow(String query) {
    String sql = query.replaceAll("\\bL\\b", "dfs.`" + Drills.TPCH.resolve("data/lineitem") + "`");
    assertEquals(60_175, Drills.parallel().run(sql).stream().count());
  }

  @Test
  void aHeaderThatDrillDoesNotReadIsPointedOut(@TempDir Path dir) throws IOException {
    Files.writeString(dir.resolve("a.csv"), "name\nAda\n");
    Files.writeString(dir.resolve("a.csvh"), "name\nAda\n");
    String from = " from dfs.`" + dir + "/a.csv";
    DrillPlan blank = Drills.cluster().explain("select name" + from + "`");
    assertEquals(List.of(List.of(""), List.of("")), Drills.values(Drills.cluster().run(blank)));
    assertTrue(blank.notes().toString().contains("empty: name"), blank::toString);
    assertEquals(blank.notes(), DrillPlan.parse(blank.toJson()).notes());
    for (String sql :
        List.of(
            "select name" + from + "h`",
            "select columns[0], filename" + from + "`",
            "select *" + from + "`",
            "select count(*)" + from + "`")) {
      assertEquals(List.of(), Drills.cluster().explain(sql).notes(), sql);
    }
  }

  @Test
  void aMissingSchemaIsPointedOut() {
    Session withSchema = Drills.cluster().explain("values 1").state().origin().server("this");
    Session without = new Session(withSchema.server(), null, Map.of(), null, false);
    for (Session session : List.of(withSchema, without)) {
      String message =
          assertThrows(QueryFailedException.class, () -> session.sql("select a from nowhere"))
              .getMessage();
      assertEquals(session.schema() == null, message.contains("--schema"), message);
    }
  }

  @Test
  void anEmptyFileDoesNotHang() throws IOException {
    String sql = text("24").replace("DATA", DATA);
    assertEquals(List.of(), Drills.cluster().run(Drills.cluster().explain(sql)).toList());
    assertEquals(List.of(), Drills.cluster().run(sql).toList());
  }

  @Test
  void showsTheLogicalAndTheCostedPlan() {
    assertTrue(Drills.cluster().logicalPlan("select n_name from nation").contains("DrillScanRel"));
    assertTrue(
        Drills.cluster()
            .explain("select n_name from nation")
            .textPlan()
            .contains("cumulative cost"));
  }
}
