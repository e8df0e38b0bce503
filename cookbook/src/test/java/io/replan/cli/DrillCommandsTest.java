package io.replan.cli;

import static io.replan.Rewrites.buildOn;
import static io.replan.Rewrites.guardCasts;
import static io.replan.cli.Outcome.assertHas;
import static io.replan.cli.Outcome.replan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.Recipe;
import io.replan.cookbook.Sample;
import io.replan.drill.DrillPlan;
import io.replan.local.LocalDrill;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class DrillCommandsTest {
  private static final String SQL =
      "select r_name, count(*) as n from nation join region on n_regionkey = r_regionkey"
          + " where r_name = 'ASIA' group by r_name";
  private static final String ROWS = "r_name | n\n-------+--\nASIA   | 5\n(1 row)\n";

  private final List<String> server = List.of("--drill", Sample.url(), "--schema", "dfs.tpch");
  @TempDir Path dir;
  private Path query;

  @BeforeEach
  void writeQuery() throws IOException {
    query = write("asia.sql", SQL);
  }

  private Path write(String name, String text) throws IOException {
    return Files.writeString(dir.resolve(name), text);
  }

  private Path recipe(Recipe recipe) throws IOException {
    return write("recipe.json", recipe.toJson());
  }

  @Test
  void aQueryAndItsSavedPlanGiveTheSameRows() throws IOException {
    assertEquals(ROWS, replan("run", query, server).prints().out());
    Path saved = write("saved.sql", replan("rewrite", query, server).prints().out());
    assertEquals(ROWS, replan("run", saved, "--drill", Sample.url()).prints().out());
    replan("show", saved).prints("screen", "scan nation", "scan region");
  }

  @Test
  void aRecipeEditsAQueryOrASavedPlanWithNoServer() throws IOException {
    Path recipe = recipe(Recipe.of(buildOn("nation")));
    Path saved = write("saved.json", replan("rewrite", query, server).prints().out());
    for (Outcome edited :
        List.of(
            replan("rewrite", query, "--recipe", recipe, server),
            replan("rewrite", saved, "--recipe", recipe))) {
      assertEquals(List.of("region", "nation"), DrillPlan.parse(edited.prints().out()).tables());
    }
    assertEquals(ROWS, replan("run", query, "--recipe", recipe, server).prints().out());
  }

  @Test
  void anEmptyRecipeRunsTheSql() throws IOException {
    Path show = write("show.sql", "show schemas");
    replan("run", show, "--recipe", recipe(Recipe.EMPTY), server).prints("dfs.tpch");
  }

  @Test
  void optionsAreListedInThePlanAndOutrankTheRecipe() throws IOException {
    Path recipe =
        recipe(Recipe.EMPTY.option("planner.slice_target", 7).option("exec.batch_size_x", 1));
    replan("rewrite", query, "--recipe", recipe, server).fails(1, "asia.sql", "exec.batch_size_x");

    recipe(Recipe.EMPTY.option("planner.slice_target", 7).option("planner.enable_topn", false));
    List<String> given = List.of("--option", "Planner.Slice_Target=900");
    String json = replan("rewrite", query, "--recipe", recipe, given, server).prints().out();
    assertEquals(
        Map.of("planner.slice_target", "900", "planner.enable_topn", "false"),
        DrillPlan.parse(json).options());
    for (JsonNode option : new ObjectMapper().readTree(json).at("/head/options")) {
      assertEquals("SESSION", option.path("scope").asText());
    }
  }

  @Test
  void aRefusalGoesToItsOwnFileAndTheOthersGoOn() throws IOException {
    Path bad = write("bad.sql", "select x from nowhere");
    Path out = Files.createDirectory(dir.resolve("out"));
    Files.writeString(out.resolve("bad.json"), "from an earlier run");
    Files.writeString(out.resolve("asia.error"), "from an earlier run");

    replan("rewrite", bad, dir.resolve("gone.sql"), query, "--out", out, server)
        .fails(1, "bad.sql", "nowhere", "gone.sql: no such file");

    try (var files = Files.list(out)) {
      assertEquals(
          List.of("asia.json", "bad.error", "gone.error"),
          files.map(file -> file.getFileName().toString()).sorted().toList());
    }
    assertHas(Files.readString(out.resolve("bad.error")), "bad.sql", "nowhere");
    assertEquals(
        PosixFilePermissions.fromString("rw-------"),
        Files.getPosixFilePermissions(out.resolve("asia.json")));
  }

  @Test
  void aQueryIsReadAsPeopleSaveIt() throws IOException {
    String typed = "\uFEFF-- Länder; {\"head\"\r\n/* x */ EXPLAIN PLAN FOR\r\n" + SQL + ";\r\n";
    Files.writeString(query, typed, StandardCharsets.UTF_16LE);
    assertEquals(ROWS, replan("run", query, server).prints().out());
  }

  @Test
  void onlyTheSubmitFormHoldsAPassword() throws IOException {
    JsonNode plan = new ObjectMapper().readTree(replan("rewrite", query, server).prints().out());
    ((ObjectNode) plan.findValue("storage")).putObject("config").put("fs.secret.key", "plum-42");
    Path saved = write("saved.json", plan.toString());
    Path page = dir.resolve("page.html");

    replan("show", saved, "--html", page).prints("scan nation").hides("plum-42");
    assertHas(Files.readString(page), "nation");
    assertFalse(Files.readString(page).contains("plum-42"));
    replan("run", saved, server).prints("ASIA").hides("plum-42");
    assertFalse(replan("rewrite", saved).prints("plum-42").err().contains("plum-42"));
  }

  @Test
  void notesGoToStandardError() throws IOException {
    String cast = Recipe.of(guardCasts()).toJson();
    Outcome run = replan("run", query, "--recipe", write("guard.json", cast), server).prints();
    assertEquals(ROWS, run.out());
    assertHas(run.err(), "asia.sql: note: guardCasts");
  }

  @Test
  void withoutAServerAQueryRunsOnALocalDrill() throws IOException {
    write("pets.csvh", "name\nZoë\n");
    Path pets = write("pets.sql", "select name from `pets.csvh`");
    replan("run", pets, "--workspace", "home=" + dir).prints("Zoë\n(1 row)");
  }

  @Test
  void theLoginComesFromTheEnvironment() throws IOException {
    Path who = write("who.sql", "select session_user as who from (values (1))");
    try (LocalDrill locked = LocalDrill.builder().login("ann", "fig-77").start()) {
      List<Object> run = List.of("run", who, "--drill", locked.url());
      var login = Map.of("REPLAN_DRILL_USER", "ann", "REPLAN_DRILL_PASSWORD", "fig-77");
      Outcome.replanWith(login, run).prints("ann\n").hides("fig-77");
      Outcome.replanWith(login, run, "--basic-login").prints("ann\n");
      Outcome.replanWith(Map.of("REPLAN_DRILL_USER", "ann", "REPLAN_DRILL_PASSWORD", "yew-1"), run)
          .fails(1, "who.sql", "login")
          .hides("yew-1");
      Outcome.replanWith(Map.of("REPLAN_DRILL_USER", "ann"), run).fails(1, "REPLAN_DRILL_PASSWORD");
      replan(run).fails(1, "login");
    }
  }

  @Test
  void anOptimizedPlanAndItsSqlGiveTheSameRows() throws IOException {
    Outcome run = replan("run", query, "--optimize", server).prints();
    assertEquals(ROWS, run.out());
    assertHas(run.err(), "The optimizer chose");
    Path saved = write("best.json", replan("rewrite", query, "--optimize", server).prints().out());
    assertEquals(ROWS, replan("run", saved, server).prints().out());

    String script = replan("rewrite", query, "--optimize", "--sql", server).prints().out();
    Path sql = write("best.sql", script.replaceAll("(?m)^ALTER SESSION .*", ""));
    assertEquals(ROWS, replan("run", sql, server).prints().out());
  }

  @Test
  void showCanMeasureARun() {
    replan("show", query, "--analyze", server).prints("actual 5 rows", "Ran in");
  }

  @Test
  void tuneWritesARecipeThatReplays() throws IOException {
    Path drop = write("drop.sql", "drop table nation");
    List<String> option = List.of("--option", "planner.enable_topn=false");
    Outcome tuned = replan("tune", drop, query, "--budget", "2s", "--out", dir, option, server);

    assertHas(tuned.fails(1, "drop.sql", "baseline").out(), "asia.sql: ");
    assertHas(Files.readString(dir.resolve("drop.error")), "drop.sql");
    assertHas(Files.readString(dir.resolve("asia.trials.json")), "baseline");
    assertHas(Files.readString(dir.resolve("asia.html")), "baseline");
    Path recipe = dir.resolve("asia.recipe.json");
    assertEquals("false", Recipe.load(recipe).options().get("planner.enable_topn"));
    assertEquals(ROWS, replan("run", query, "--recipe", recipe, server).prints().out());
  }

  @Test
  void theDemoEndsWithBothPlansAndTheSameRows() {
    replan("demo", "--scale", "0.01", "--budget", "3s")
        .prints(
            "Drill's plan:\n00-00", "Replan's plan:\n00-00", "same rows (", "first ", "second ");
  }

  @Test
  void showDrawsAnEditBesideTheOriginal() throws IOException {
    Path page = dir.resolve("pair.mmd");
    replan("show", query, "--recipe", recipe(Recipe.of(buildOn("nation"))), "--html", page, server)
        .prints("hash join on r_regionkey = n_regionkey");
    assertTrue(Files.readString(page).matches("(?s).*Before.*After.*"));
  }
}
