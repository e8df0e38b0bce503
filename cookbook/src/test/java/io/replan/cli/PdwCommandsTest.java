package io.replan.cli;

import static io.replan.Rewrites.broadcast;
import static io.replan.Rewrites.stage;
import static io.replan.cli.Outcome.assertHas;
import static io.replan.cli.Outcome.replan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.replan.Recipe;
import io.replan.Rewrites.Staging;
import io.replan.cookbook.Sample;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PdwCommandsTest {
  @TempDir Path dir;
  private Path plan;
  private Path tables;
  private Path recipe;

  @BeforeEach
  void writeFiles() throws IOException {
    plan = Files.writeString(dir.resolve("trips.xml"), Sample.resource("trips.xml"));
    tables = Files.writeString(dir.resolve("tables.sql"), Sample.resource("tables.sql"));
    recipe = dir.resolve("recipe.json");
    Recipe.of(broadcast("riders")).save(recipe);
  }

  @Test
  void showSaysWhyDataMoves() throws IOException {
    Path page = dir.resolve("steps.html");
    replan("show", plan, "--tables", tables, "--html", page)
        .prints("SHUFFLE_MOVE", "needed by the join", "trips is HASH(trip_id)");
    assertHas(Files.readString(page), "trips is HASH(trip_id)");
  }

  @Test
  void utf16GivesTheSame() throws IOException {
    Path wide = dir.resolve("wide.txt");
    Files.writeString(wide, Files.readString(plan).replace("\n", "\r\n"), StandardCharsets.UTF_16);
    assertEquals(replan("show", plan).prints("Steps").out(), replan("show", wide).out());
  }

  @Test
  void rewriteWritesTsqlWithNoServer() throws IOException {
    String tsql = replan("rewrite", plan, "--recipe", recipe).prints("REPLICATE", "JOIN").out();
    replan("rewrite", plan, "--recipe", recipe, "--out", dir).prints();
    assertEquals(tsql, Files.readString(dir.resolve("trips.sql")));
  }

  @Test
  void theProductMakesAQueryTsqlAndPicksItsRules() throws IOException {
    Path query = dir.resolve("q.sql");
    Files.writeString(query, "SELECT TOP 5 t.minutes FROM trips t JOIN riders r ON t.id = r.id");
    Recipe.of(stage("riders", Staging.ROUND_ROBIN)).save(recipe);
    List<Object> rewrite = List.of("rewrite", query, "--recipe", recipe, "--product");
    assertNotEquals(
        replan(rewrite, "aps").prints("CREATE TABLE #").out(),
        replan(rewrite, "Synapse").prints("CREATE TABLE #").out());
  }

  @Test
  void runTakesThePasswordFromTheEnvironment() throws IOException, SQLException {
    String url = "jdbc:h2:mem:command;USER=ann";
    Path query = Files.writeString(dir.resolve("q.sql"), "SELECT 6 * 7 AS answer");
    Recipe.EMPTY.save(recipe);
    List<Object> run = List.of("run", query, "--recipe", recipe, "--pdw", url, "--product", "aps");
    var keepsItOpen = DriverManager.getConnection(url + ";PASSWORD=fig-77");
    try (keepsItOpen) {
      Outcome.replanWith(Map.of("REPLAN_PDW_PASSWORD", "fig-77"), run).prints("42\n(1 row)");
      Outcome.replanWith(Map.of("REPLAN_PDW_PASSWORD", "yew-1"), run)
          .fails(1, "q.sql", "Cannot connect")
          .hides("yew-1");
    }
  }

  @Test
  void whatNeedsAnotherEngineOrAServerIsRefused() {
    replan("run", plan).fails(1, "trips.xml", "--pdw");
    replan("rewrite", plan, "--optimize").fails(1, "trips.xml", "--optimize is for Drill");
    replan("rewrite", plan, "--schema", "dfs.tmp").fails(1, "trips.xml", "Drill's");
    replan("show", plan, "--tables", tables, "--option", "a=b").fails(2, "cannot be combined");
    replan("show", plan, "--tables", recipe).fails(1, "recipe.json", "no CREATE TABLE");
    replan("tune", plan, "--out", dir).fails(1, "trips.xml", "tune needs the query");
  }
}
