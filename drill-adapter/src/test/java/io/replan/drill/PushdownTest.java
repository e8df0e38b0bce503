package io.replan.drill;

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
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import io.replan.RefusedException;
import io.replan.Rewrites;
import io.replan.Rewrites.BadValues;
import io.replan.data.Tpch;
import io.replan.drill.internal.json.Scans;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What the pushdowns and casts do, that they keep the answer in parallel, and what they refuse. */
class PushdownTest {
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

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "left | join nation on o_shippriority = n_nationkey | INNER INNER",
        "full | join nation on o_shippriority = n_nationkey | INNER RIGHT",
        "left | join nation on c_nationkey = n_nationkey | INNER LEFT",
        "left | join nation on coalesce(o_shippriority, 0) = n_nationkey | INNER LEFT",
        "left | join nation on o_shippriority is not distinct from n_nationkey | INNER LEFT",
        "left | left join nation on o_shippriority = n_nationkey | LEFT LEFT"
      })
  void anOuterJoinKeepsOnlyRowsThatCanCount(String kind, String next, String kinds) {
    assumeFalse(kind.equals("full") && Drills.isBefore122());
    DrillPlan pushed =
        plan("select count(*), count(c_name), count(o_orderkey) from customer "
                + kind
                + " join orders on c_custkey = o_custkey "
                + next)
            .apply(joinOrder("customer orders nation"), Rewrites.pushFilters());
    assertEquals(
        kinds,
        pushed.find(Op.Join.class).stream()
            .map(join -> join.kind().name())
            .collect(Collectors.joining(" ")));
    Drills.assertSameAnswer(Drills.parallel(), pushed);
  }

  @Test
  void anEmptyBranchGoesUnlessItSetsAType() {
    String sql =
        "select k from (select 'c' t, c_custkey k from customer union all select 'o', %s from orders) where t = 'c'";
    assertEquals(
        List.of("customer"),
        applied(plan(sql.formatted("o_custkey")), Rewrites.dropEmptyBranches()).tables());
    assertEquals(
        2, plan(sql.formatted("o_totalprice")).apply(Rewrites.dropEmptyBranches()).tables().size());
  }

  @Test
  void aWholeJoinCutsATable() {
    DrillPlan plan =
        plan(THREE
                + " and o_orderkey in (select l_orderkey from lineitem group by l_orderkey having count(*) > 5)")
            .apply(joinOrder("orders (customer nation) lineitem"));
    DrillPlan cut = applied(plan, Rewrites.pushJoin("orders", "lineitem", "customer"));
    assertTrue(above(cut, "lineitem").contains("semi aggregate"), cut::toString);
    assertTrue(cut.tables().containsAll(List.of("orders@2", "customer@2", "nation@2")));
    assertRefused(plan, Rewrites.pushJoin("customer", "lineitem", "nation"), "comes unchanged");
    assertRefused(
        plan, Rewrites.pushJoin("orders", "lineitem", "lineitem"), "not on the other side");
  }

  @Test
  void onlyADivisionThatCannotFailMoves() {
    String sql =
        "select c_name, sum(o_totalprice / %s) from orders join customer on o_custkey = c_custkey group by c_name";
    applied(plan(sql.formatted("2")), Rewrites.pushAggregate("orders"));
    assertRefused(plan(sql.formatted("o_custkey")), Rewrites.pushAggregate("orders"), "can throw");
  }

  @Test
  void aSumOfTextStaysAboveItsJoin(@TempDir Path dir) throws IOException {
    Path sales =
        Files.writeString(dir.resolve("sales.csvh"), "region,v\nASIA,1\nASIA,20\nTotal,n/a\n");
    DrillPlan plan =
        plan("select sum(s.v) from dfs.`" + sales + "` s join region r on s.region = r.r_name");
    assertRefused(plan, Rewrites.pushAggregate("sales"), "can throw");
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
}
