package io.replan.local;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ClusterTest {
  private static LocalDrill drill;
  private static Path workspace;

  @BeforeAll
  static void start(@TempDir Path dir) throws Exception {
    workspace = Files.createDirectory(dir.resolve("it's $a #dir"));
    Files.createDirectory(workspace.resolve("parts"));
    for (int i = 0; i < 6; i++) {
      Files.writeString(
          workspace.resolve("parts/" + i + ".json"), ("{\"k\": " + i % 2 + "}\n").repeat(1000));
    }
    drill =
        LocalDrill.builder()
            .nodes(3)
            .workspace("Mine", workspace)
            .set("drill.exec.options.planner.slice_target", "1")
            .start();
  }

  @AfterAll
  static void stop() {
    drill.close();
  }

  @Test
  void threeNodesAreOnline() throws Exception {
    JsonNode nodes = Rest.rows(drill, "SELECT * FROM sys.drillbits");
    assertEquals(List.of("ONLINE", "ONLINE", "ONLINE"), nodes.findValuesAsText("state"));
    assertEquals(3, Set.copyOf(nodes.findValuesAsText("data_port")).size());
    assertTrue(drill.url().startsWith("http://127.0.0.1:"), drill.url());
  }

  @Test
  void aQueryRunsOnEveryNode() throws Exception {
    String sql = "SELECT k, COUNT(*) n FROM dfs.mine.parts GROUP BY k ORDER BY k";
    JsonNode answer = new ObjectMapper().readTree(Rest.query(drill, sql).body());
    assertEquals("[{\"k\":0,\"n\":3000},{\"k\":1,\"n\":3000}]", answer.path("rows").toString());
    JsonNode profile =
        Rest.get(drill.url() + "/profiles/" + answer.get("queryId").asText() + ".json");
    assertEquals(3, Set.copyOf(profile.findValuesAsText("dataPort")).size());
  }

  @Test
  void readsAnAbsolutePathInAStockFormat(@TempDir Path dir) throws Exception {
    Path file = Files.writeString(dir.resolve("towns.csvh"), "name\nLeeds\n");
    assertEquals(
        "[{\"name\":\"Leeds\"}]",
        Rest.rows(drill, "SELECT name FROM dfs.`" + file + "`").toString());
  }

  @Test
  void workspacesAreWritableAndTmpIsPrivate() throws Exception {
    Rest.rows(drill, "CREATE TABLE dfs.mine.kept AS SELECT 1 a");
    Rest.rows(drill, "CREATE TABLE dfs.tmp.passing AS SELECT 1 a");
    assertTrue(Files.isDirectory(workspace.resolve("kept")));
    assertFalse(Files.exists(workspace.resolve("passing")));
    assertTrue(Files.isDirectory(drill.log().resolveSibling("tmp/passing")));
  }
}
