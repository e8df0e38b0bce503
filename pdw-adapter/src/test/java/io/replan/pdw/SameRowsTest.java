package io.replan.pdw;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Field;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rows;
import io.replan.internal.Step;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Generated queries give the same rows on DuckDB after each of a random series of rewrites. */
class SameRowsTest {
  private static final int QUERIES = Integer.getInteger("replan.pdw.queries", 80);
  private static final int FIRST_SEED = Integer.getInteger("replan.pdw.seed", 0);

  @Test
  void rewritesKeepTheAnswer() throws SQLException {
    Map<String, Integer> applied = new TreeMap<>();
    int refused = 0;
    int withRows = 0;
    try (StandIn server = new StandIn(Queries.tables())) {
      Pdw pdw = server.pdw().with(Product.APS);
      Pdw synapse = server.pdw().with(Product.SYNAPSE);
      for (int seed = FIRST_SEED; seed < FIRST_SEED + QUERIES; seed++) {
        if (seed % 10 == 0) {
          server.execute(Queries.rows(seed));
        }
        Queries query = new Queries(seed);
        Pdw client = seed % 3 == 0 ? pdw : synapse;
        PdwPlan original =
            PdwPlan.ofSql(query.sql)
                .with(seed % 3 == 0 ? Product.APS : Product.SYNAPSE)
                .with(seed % 2 == 0 ? Geometry.parse(Queries.tables()) : Geometry.NONE);
        List<String> expected = answer(client.run(query.sql));
        withRows += expected.size() > 1 ? 1 : 0;
        PdwPlan plan = original;
        for (int i = 0; i < 6; i++) {
          Rewrite rewrite = query.rewrite();
          try {
            plan = plan.apply(rewrite);
          } catch (RefusedException e) {
            assertTrue(e.getMessage().startsWith(rewrite + ": "), e.getMessage());
            assertFalse(e.getMessage().contains("after this edit"), () -> query.sql + e);
            refused++;
            continue;
          }
          applied.merge(((Step) rewrite).kind().title(), 1, Integer::sum);
          String story = "seed " + seed + "\n" + query.sql + "\n" + plan.recipe() + "\n";
          server.log.clear();
          PdwPlan edited = plan;
          assertEquals(
              expected,
              assertDoesNotThrow(() -> answer(client.run(edited)), () -> story + server.log),
              () -> story + server.log);
          assertEquals(original.tables(), plan.tables(), story);
        }
        assertEquals(plan.recipe(), original.apply(Recipe.parse(plan.recipe().toJson())).recipe());
        assertFalse(plan.root().columns().isEmpty(), query.sql);
      }
      assertEquals(List.of(), server.tempTables());
      assertEquals(0, server.borrowed.get());
    }
    System.out.printf(
        "%d queries (%d with rows), %d rewrites refused, applied: %s%n",
        QUERIES, withRows, refused, applied);
    assertEquals(9, applied.size(), applied::toString);
    assertTrue(withRows > QUERIES / 2);
  }

  /** Each filter, in each place around each kind of join, is where an early test can go wrong. */
  @Test
  void filtersAroundOuterJoinsKeepTheAnswer() throws SQLException {
    List<Rewrite> rewrites =
        List.of(
            Rewrites.stage("y", Rewrites.Staging.HASH),
            Rewrites.feedKeys("y", "x"),
            Rewrites.pushAggregate("y"),
            Rewrites.joinOrder("y x"));
    int checked = 0;
    try (StandIn server = new StandIn(Queries.tables(), Queries.rows(1))) {
      Pdw pdw = server.pdw();
      for (String kind : List.of("INNER", "LEFT", "RIGHT", "FULL")) {
        for (String filter : List.of("AND y.v > 1", "WHERE COALESCE(y.v, 1) = 1")) {
          String sql =
              "SELECT x.b, COUNT(*) AS n, SUM(y.v) AS s FROM t0 x %s JOIN t1 y ON x.a = y.a %s GROUP BY x.b"
                  .formatted(kind, filter);
          PdwPlan plan = PdwPlan.ofSql(sql).with(Geometry.parse(Queries.tables()));
          for (Rewrite rewrite : rewrites) {
            if (rewrite != rewrites.get(1) || kind.matches("INNER|RIGHT")) {
              assertEquals(
                  answer(pdw.run(sql)), answer(pdw.run(plan.apply(rewrite))), sql + rewrite);
              checked++;
            }
          }
        }
      }
    }
    assertEquals(28, checked);
  }

  /** The column names, then the rows in a fixed order. */
  private static List<String> answer(Rows rows) {
    return Stream.concat(
            Stream.of(rows.fields().stream().map(Field::name).toList().toString()),
            rows.stream().map(row -> row.values().toString()).sorted())
        .toList();
  }
}
