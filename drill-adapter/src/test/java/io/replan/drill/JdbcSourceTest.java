package io.replan.drill;

import static io.replan.drill.SavedPlans.file;
import static io.replan.drill.SavedPlans.filter;
import static io.replan.drill.SavedPlans.jdbc;
import static io.replan.drill.SavedPlans.join;
import static io.replan.drill.SavedPlans.result;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.RefusedException;
import io.replan.Rewrites;
import io.replan.internal.Json;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The SQL that rewrites give a JDBC source, run on H2. */
class JdbcSourceTest {
  private static final String ALL = "SELECT *\nFROM \"PUBLIC\".\"TICKETS\"";

  private static DrillPlan tickets(String sql, String condition, String key) {
    return DrillPlan.parse(
        SavedPlans.plan(
            jdbc(9, sql),
            filter(7, 9, condition),
            file(5, "nation"),
            join(3, 7, 5, key, "nation_k"),
            result(3, "nation_v")));
  }

  /** Runs a scan's SQL, checks that its columns line up, and counts its rows. */
  private static int fetched(Op.Scan scan) throws SQLException {
    try (Connection h2 = DriverManager.getConnection("jdbc:h2:mem:");
        java.sql.Statement statement = h2.createStatement()) {
      statement.execute(
          "CREATE TABLE TICKETS(ID INT, NATION_ID INT, NOTE VARCHAR(40)) AS SELECT X, MOD(X, 25), 'it''s ' || X FROM SYSTEM_RANGE(1, 20000)");
      ResultSet rows = statement.executeQuery(scan.meta().fields().get("sql").asText());
      List<String> labels = new ArrayList<>();
      for (int i = 1; i <= rows.getMetaData().getColumnCount(); i++) {
        labels.add("`" + rows.getMetaData().getColumnLabel(i) + "`");
      }
      assertEquals(
          scan.meta().fields().get("columns").valueStream().map(JsonNode::asText).toList(), labels);
      int count = 0;
      while (rows.next()) {
        count++;
      }
      return count;
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      value = {
        "less_than(`ID`, 11) | 10 | 2",
        "booleanOr(equal(`NOTE`, 'it\\'s 7'), greater_than(`ID`, 19998.5)) | 3 | 3",
        "equal(`NOTE`, 'x\\' OR \\'1\\'=\\'1') | 0 | 2",
        "booleanAnd(isnotnull(`ID`), less_than(`NOTE`, 'a')) | 20000 | 3",
        "equal(mod(`ID`, 2), 0) | 20000 | 2"
      })
  void filtersAndColumnsGoToTheSource(String condition, int rows, int columns) throws SQLException {
    DrillPlan plan = tickets(ALL, condition, "NATION_ID").apply(Rewrites.pushIntoSource("tickets"));
    assertEquals(rows, fetched(plan.table("TICKETS")));
    assertEquals(columns, plan.table("TICKETS").outputs().size());
    assertEquals(1, plan.find(Op.Filter.class).size());
    assertEquals(List.of(), plan.check());
    assertSame(plan.root(), plan.apply(Rewrites.pushIntoSource("tickets")).root());
  }

  @Test
  void itsSqlCanBeReplaced() throws SQLException {
    DrillPlan plan = tickets(ALL + " ORDER BY \"ID\" FETCH NEXT 3 ROWS ONLY", "true", "NATION_ID");
    assertTrue(
        assertThrows(RefusedException.class, () -> plan.apply(Rewrites.pushIntoSource("TICKETS")))
            .getMessage()
            .contains("sourceSql"));
    DrillPlan edited = plan.apply(Rewrites.sourceSql("TICKETS", ALL + " ORDER BY \"ID\" LIMIT 3"));
    assertEquals(3, fetched(edited.table("TICKETS")));
    assertTrue(plan.diff(edited).toString().contains("LIMIT 3"));
    assertTrue(edited.notes().toString().contains("unverified"));
    assertThrows(
        RefusedException.class, () -> plan.apply(Rewrites.sourceSql("nation", "SELECT 1")));
  }

  /** The scan after a feed whose keys a real Drill reads from a file with these rows. */
  private static Op.Scan fed(Path dir, String column, String rows) throws IOException {
    Path file = Files.writeString(dir.resolve("nation.json"), rows);
    JsonNode real =
        Json.parse(
                Drills.cluster()
                    .explain("select nation_k, nation_v from dfs.`" + file + "`")
                    .toJson())
            .path("graph")
            .get(0);
    String scan = ((ObjectNode) real).put("@id", 5).toString();
    String plan =
        SavedPlans.plan(
            jdbc(7, ALL), scan, join(3, 7, 5, column, "nation_k"), result(3, "nation_v"));
    return Drills.cluster()
        .parse(plan)
        .apply(Rewrites.feedKeys("nation", "TICKETS"))
        .snapshot()
        .table("TICKETS");
  }

  @Test
  void fedKeysBecomeAnInList(@TempDir Path dir) throws IOException, SQLException {
    assertEquals(
        1600,
        fetched(
            fed(
                dir,
                "NATION_ID",
                "{\"nation_k\": 17} {\"nation_k\": 14} {\"nation_k\": 14} {\"nation_k\": null}")));
    assertEquals(
        1,
        fetched(
            fed(dir, "NOTE", "{\"nation_k\": \"it's 7\"} {\"nation_k\": \"') OR ('1' = '1\"}")));
    assertEquals(0, fetched(fed(dir, "NATION_ID", "{\"nation_k\": null}")));
    assertEquals(20_000, fetched(fed(dir, "NOTE", "{\"nation_k\": \"back\\\\slash\"}")));
    assertEquals(
        20_000,
        fetched(
            fed(
                dir,
                "ID",
                IntStream.range(0, 1001)
                    .mapToObj(i -> "{\"nation_k\": " + i + "}")
                    .collect(Collectors.joining()))));
  }
}
