package io.replan.drill;

import static io.replan.Rewrites.mergeAggregates;
import static io.replan.drill.Edits.applied;
import static io.replan.drill.Edits.assertRefused;
import static io.replan.drill.Edits.plan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.replan.Rewrites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Which aggregates come to share a read, and that each still sees its own rows alone. */
class MergeAggregatesTest {
  private static DrillPlan pair(String first, String second) {
    return plan("select (select %s) x, (select %s) y from region".formatted(first, second));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          count(*) from orders where o_totalprice > 9e4 | avg(o_totalprice) from orders where o_custkey < 70 | 2
          max(o_clerk) from orders | min(o_orderdate) from orders where o_clerk like '%7' | 2
          sum(o_custkey) from orders where o_clerk like 'x%' | count(o_clerk) from orders where o_clerk like 'y%' | 2
          sum(o_custkey) from orders | sum(cast(o_totalprice as decimal(12, 2))) from orders where o_custkey > 9 | 2
          sum(cast(o_totalprice as decimal(12, 2))) from orders | max(o_custkey) from orders | 2
          sum(9000 / (o_custkey - 1)) from orders where o_custkey > 1 | count(*) from orders where o_custkey < 5 | 2
          count(*) from nation, customer where n_nationkey = c_nationkey and n_name < 'G' and c_acctbal > 0 \
            | sum(c_acctbal) from customer, nation where c_nationkey = n_nationkey and n_name like '%A' | 3
          """)
  void readsOfTheSameTablesBecomeOne(String first, String second, int tables) {
    assertEquals(tables, applied(pair(first, second), mergeAggregates()).tables().size());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          max(o_custkey) from orders | max(c_custkey) from customer
          max(o_custkey) from orders | max(o_custkey) from orders having count(*) < 0
          max(o_custkey) from orders | count(distinct o_custkey) from orders
          max(o_custkey) from orders | max(o_custkey) from (select o_custkey from orders limit 5)
          max(o_custkey) from orders | count(*) from orders where random() < 0.5
          max(c_name) from customer, nation where c_nationkey = n_nationkey \
            | max(c_name) from customer, nation where c_custkey = n_nationkey
          max(c_name) from customer, nation where c_nationkey = n_nationkey \
            | max(n_name) from customer left join nation on c_nationkey = n_nationkey
          max(c_name) from customer, nation where c_nationkey = n_nationkey \
            | max(c_name) from customer, nation where c_nationkey = n_nationkey and n_name > 'B' and c_custkey / n_nationkey > 1
          """)
  void othersStayApart(String first, String second) {
    DrillPlan plan = pair(first, second);
    assertSame(plan.root(), plan.apply(mergeAggregates()).root(), plan::toString);
  }

  @Test
  void theValuesReachEveryRowThatHadThem() {
    String low = "(select min(o_custkey) a from orders where o_totalprice > 4e5)";
    String high = "(select max(o_custkey) b from orders where o_totalprice < 2e3)";
    applied(
        plan(
            "select c_name from customer where c_custkey > %s and c_custkey < %s"
                .formatted(low, high)),
        mergeAggregates());
    applied(plan("select * from %s, %s".formatted(low, high)), mergeAggregates());
    DrillPlan padded =
        plan(
            "select n_name, a, %s b from nation left join %s on n_nationkey < a - 9999"
                .formatted(high, low));
    Drills.assertSameAnswer(Drills.parallel(), padded.apply(mergeAggregates()));
  }

  @Test
  void textAndNestedFilesAreReadOnce(@TempDir Path dir) throws IOException {
    Files.writeString(dir.resolve("a.csvh"), "kind,v\nn,1\nn,20\nt,none\n");
    Files.writeString(dir.resolve("b.csv"), "n,1\nn,20\nt,none\n");
    Files.writeString(
        dir.resolve("c.json"),
        "{\"k\": 1, \"m\": {\"x\": 2, \"y\": 3}} {\"k\": 2, \"m\": {\"x\": 5}}");
    String from = " from dfs.`" + dir + "/";
    for (List<String> both :
        List.of(
            List.of(
                "sum(cast(v as int))" + from + "a.csvh` where kind = 'n'",
                "count(*)" + from + "a.csvh` where kind = 't'"),
            List.of(
                "count(*)" + from + "a.csvh` where kind = 'n' and v > 5",
                "count(*)" + from + "a.csvh` where kind = 'm' and v > 5"),
            List.of("sum(v)" + from + "a.csvh` where kind = 'n'", "max(v)" + from + "a.csvh`"),
            List.of(
                "sum(cast(columns[1] as int))" + from + "b.csv` where columns[0] = 'n'",
                "max(columns[0])" + from + "b.csv`"),
            List.of(
                "sum(t.m.x)" + from + "c.json` t where k = 1",
                "count(t.m.y)" + from + "c.json` t where k > 0"),
            List.of(
                "count(m)" + from + "c.json` where k = 1",
                "sum(t.m.x)" + from + "c.json` t where k = 2"))) {
      assertEquals(2, applied(pair(both.get(0), both.get(1)), mergeAggregates()).tables().size());
    }
  }

  @Test
  void aNumberTakenForAConditionStaysInItsFilter(@TempDir Path dir) throws IOException {
    String from = " from dfs.`" + Files.writeString(dir.resolve("a.json"), "{\"k\": 1}") + "`";
    // Here Drill's planner leaves only the k of the IN.
    DrillPlan plan =
        pair(
            "max(k)" + from,
            "count(*)" + from + " t where t.k in (select r_regionkey from region)");
    assertSame(plan.root(), plan.apply(mergeAggregates()).root(), plan::toString);
  }

  @Test
  void aTableThatIsFedKeysKeepsItsOwnRead(@TempDir Path dir) throws IOException {
    for (String day : List.of("1", "2")) {
      Files.writeString(
          Files.createDirectories(dir.resolve("log/" + day)).resolve("a.json"),
          "{\"v\": " + day + "}");
    }
    Files.writeString(
        dir.resolve("days.json"), "{\"k\": \"1\", \"w\": 1} {\"k\": \"2\", \"w\": 2}");
    String sum =
        "sum(l.v) from dfs.`%s/log` l, dfs.`%1$s/days.json` d where l.dir0 = d.k and d.w =  "
            .formatted(dir);
    DrillPlan plan = pair(sum + 1, sum + 2);
    applied(plan, mergeAggregates(), Rewrites.feedKeys("days#1", "log#1"));
    assertRefused(
        plan.apply(Rewrites.feedKeys("days#1", "log#1")), mergeAggregates(), "before feedKeys");
  }
}
