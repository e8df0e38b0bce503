package io.replan.drill;

import static io.replan.drill.SavedPlans.PASSWORD;
import static io.replan.drill.SavedPlans.file;
import static io.replan.drill.SavedPlans.filter;
import static io.replan.drill.SavedPlans.join;
import static io.replan.drill.SavedPlans.plan;
import static io.replan.drill.SavedPlans.result;
import static io.replan.drill.SavedPlans.unary;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rewrites;
import io.replan.Rows;
import io.replan.internal.Json;
import io.replan.internal.PlanText;
import io.replan.model.Op;
import io.replan.view.Picture;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.calcite.plan.RelOptUtil;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Plans as people bring them: odd, damaged, huge, or full of secrets. */
class SavedPlanTest {
  private static final String TWO =
      plan(
          file(5, "a"),
          filter(7, 5, "`a_v` * 2 > 0.5 and `a_v` <> 'é'"),
          file(4, "b"),
          join(3, 7, 4, "a_k", "b_k"),
          result(3, "b_v"));

  private static String error(String text) {
    return assertThrows(ReplanException.class, () -> DrillPlan.parse(text)).getMessage();
  }

  @Test
  void theModelCanBeSearchedAndPrinted() {
    DrillPlan plan = DrillPlan.parse(TWO);
    assertEquals(
        """
        00-00  screen
        00-01  project b_v
        00-03  hash join on a_k = b_k
        00-07  |- selection vector remover
        00-08  |  filter a_v * 2 > 0.5 and a_v <> 'é'
        00-05  |  scan a [a_k, a_v]
        00-04  `- scan b [b_k, b_v]""",
        PlanText.tree(plan.root()));
    assertSame(plan.table("b"), plan.operator("00-04"));
    assertEquals(Set.of("b.b_v"), plan.lineage(plan.root().column("B_V")));
    assertEquals(Set.of(0), plan.fragments().keySet());
    assertTrue(plan.notes().get(0).contains("constants at 00-08 could not be restored"));
    assertEquals(Set.of(0, 1), plan.apply(Rewrites.broadcast("a")).fragments().keySet());
    assertEquals(
        """
        - 00-03  hash join on a_k = b_k  (builds on b)
        + 00-02  hash join on b_k = a_k  (builds on a)""",
        plan.diff(plan.apply(Rewrites.buildOn("a"))).toString());
  }

  @Test
  void unknownOperatorsAndFieldsSurvive() {
    String odd = unary("teleport", 2, 3, "\"where\": {\"x\": [1, 2.50]}");
    DrillPlan plan =
        DrillPlan.parse(
            plan(
                file(5, "a"),
                file(4, "b"),
                join(3, 5, 4, "a_k", "b_k").replace("\"joinType\"", "\"future\": 7, \"joinType\""),
                odd,
                result(2, "made_there")));
    JsonNode graph = Json.parse(plan.apply(Rewrites.buildOn("a")).toJson()).path("graph");
    assertEquals(Json.parse(odd).get("where"), graph.findValue("where"));
    assertEquals(7, graph.findValue("future").asInt());
  }

  @Test
  void otherWaysOfSavingGiveTheSamePlan(@TempDir Path dir) throws IOException {
    String expected = DrillPlan.parse(TWO).toJson();
    for (String text :
        List.of("\uFEFF" + TWO, TWO.replace("\n", "\r\n"), "/* mine */\n" + TWO + "\n// end\n")) {
      assertEquals(
          expected, DrillPlan.read(Files.writeString(dir.resolve("p.json"), text)).toJson());
    }
    assertEquals(
        expected,
        DrillPlan.read(Files.writeString(dir.resolve("p.json"), TWO, StandardCharsets.UTF_16))
            .toJson());
    String text =
        "00-00    Screen\n00-08      Filter(condition=[AND(>(*($1, 2), 0.5:DECIMAL(2, 1)), <>($1, 'é'))])\n";
    ObjectNode response = Json.MAPPER.createObjectNode().put("queryState", "COMPLETED");
    response.putArray("rows").addObject().put("text", text).put("json", TWO);
    for (String both :
        List.of(
            response.toString(),
            "+------+------+\n| text | json |\n+------+------+\n| "
                + text
                + " | "
                + TWO
                + " |\n+------+\n1 row selected")) {
      assertTrue(DrillPlan.parse(both).toJson().contains("cast(('0.5') as VARDECIMAL(2, 1))"));
      assertEquals(List.of(), DrillPlan.parse(both).notes());
    }
  }

  @Test
  void whatIsNoPlanIsNamed(@TempDir Path dir) {
    Map.of(
            "{\"head\": {\"type\": \"APACHE_DRILL_LOGICAL\"}}",
            "logical plan",
            "{\"fragmentProfile\": []}",
            "query profile",
            "00-00    Screen\n00-01  Project",
            "only the text plan",
            TWO.substring(0, 300),
            "cut short",
            "",
            "no JSON",
            plan(unary("screen", 0, 9, "")),
            "not in the plan: 9",
            plan(unary("screen", 0, 1, ""), unary("limit", 1, 2, ""), unary("limit", 2, 1, "")),
            "cycle",
            TWO.replace("* 2", "* * 2"),
            "operator 00-08 (filter): an expression needs a value",
            "{\"head\": " + "[".repeat(5000),
            "200 levels",
            TWO.replace("* 2", "* " + "(".repeat(50_000)),
            "nests deeper")
        .forEach((text, cause) -> assertTrue(error(text).contains(cause), error(text)));
    assertTrue(
        assertThrows(ReplanException.class, () -> DrillPlan.read(dir.resolve("gone.json")))
            .getMessage()
            .endsWith("gone.json: no such file"));
  }

  @Test
  void largePlansLoadPrintRewriteAndWrite() {
    List<String> operators = new ArrayList<>(List.of(file(2, "a")));
    for (int i = 0; i < 2500; i++) {
      operators.add(filter(4 + 2 * i, 2 + 2 * i, "`a_k` > " + i));
    }
    operators.add(
        filter(
            6000,
            5002,
            IntStream.range(0, 10_000)
                .mapToObj(i -> "equal(`a_v`, " + i + ")")
                .collect(Collectors.joining(", ", "booleanOr(", ")"))));
    operators.add(result(6000, "a_k"));
    String files =
        IntStream.range(0, 100_000)
            .mapToObj(i -> "\"/data/a.json/" + i + "\"")
            .collect(Collectors.joining(","));
    DrillPlan plan =
        DrillPlan.parse(
            plan(operators.toArray(String[]::new))
                .replace("[\"/data/a.json\"]", "[" + files + "]"));
    assertEquals(5005, PlanText.tree(plan.root()).lines().count());
    assertEquals(
        1,
        DrillPlan.parse(plan.apply(Rewrites.pushFilters()).toJson()).find(Op.Filter.class).size());
    assertEquals(5005, DrillPlan.parse(plan.toJson()).find(Op.class).size());
    assertTrue(
        error(plan(Collections.nCopies(30_001, "{}").toArray(String[]::new)))
            .contains("the limit is 30000"));
  }

  @Test
  void secretsShowOnlyInTheSubmitForm(@TempDir Path dir) throws IOException {
    DrillPlan plan =
        DrillPlan.parse(
            "00-00 Screen\n00-07 Scan(JdbcGroupScan [config=[password="
                + PASSWORD
                + ", url=jdbc:h2:mem:u;PASSWORD=in-the-url]])\n"
                + plan(
                    SavedPlans.jdbc(7, "SELECT * FROM T"),
                    file(5, "nation"),
                    join(3, 7, 5, "ID", "nation_k"),
                    result(3, "nation_v")));
    DrillPlan edited = plan.apply(Rewrites.broadcast("T"));
    List<Object> shown =
        List.of(
            plan,
            plan.root(),
            plan.textPlan(),
            plan.diff(edited),
            edited.recipe(),
            RelOptUtil.toString(plan.toRel()),
            plan.table("T").meta().fields().get("config"),
            Picture.of(plan, edited).toHtml(),
            error("{\"head\": {}, \"password\": " + PASSWORD + "}"),
            assertThrows(ReplanException.class, () -> Drills.cluster().run(edited)).getMessage());
    shown.forEach(
        output ->
            assertFalse(
                output.toString().contains(PASSWORD) || output.toString().contains("in-the-url"),
                output::toString));
    edited.save(dir.resolve("plan.json"));
    assertTrue(Files.readString(dir.resolve("plan.json")).contains(PASSWORD));
    assertEquals(
        "rw-------",
        PosixFilePermissions.toString(Files.getPosixFilePermissions(dir.resolve("plan.json"))));
  }

  @Test
  void aSecretOptionIsMaskedAndASwitchThatSoundsLikeOneIsKept() {
    String key = "planner.enable_hash_single_key";
    Recipe recipe =
        Recipe.EMPTY
            .option("store.password", PASSWORD)
            .option("store.url", "db?token=" + PASSWORD)
            .option(key, false);
    DrillPlan plan = DrillPlan.parse(plan(file(5, "nation"), result(5, "nation_v")));
    DrillPlan edited = plan.apply(recipe);
    for (String output :
        List.of(
            recipe.toString(),
            edited.toString(),
            plan.diff(edited).toString(),
            Picture.of(plan, edited).toHtml())) {
      assertFalse(output.contains(PASSWORD), output);
      assertTrue(output.contains("store.password"), output);
    }
    assertEquals(Map.of(key, "false"), edited.recipe().options());
  }

  @Test
  void aPlanWithSecretsLeavesNoProfileUnlessAllowed() {
    String json =
        Drills.cluster()
            .explain("select n_name from nation")
            .toJson()
            .replace(
                "\"connection\"",
                "\"config\": {\"fs.s3a.secret.key\": \"" + PASSWORD + "\"}, \"connection\"");
    DrillPlan plan = Drills.cluster().parse(json);
    Rows rows = Drills.cluster().run(plan);
    assertEquals(25, rows.toList().size());
    assertThrows(
        ReplanException.class,
        () ->
            plan.state()
                .origin()
                .server("this")
                .server()
                .rest()
                .profile(rows.queryId().orElseThrow()));
    assertTrue(
        assertThrows(RefusedException.class, () -> Drills.cluster().analyze(plan))
            .getMessage()
            .contains("allowSecretsInProfiles"));
    assertEquals(
        25,
        Drills.cluster()
            .allowSecretsInProfiles()
            .analyze(plan)
            .actual(plan.table("nation"))
            .orElseThrow()
            .rows());
  }

  @Test
  void damagedPlansGiveAValueOrOurOwnError() {
    Random random = new Random(7);
    String whole =
        "00-00 Screen\n00-01 Project(b_v=[$1])\n00-08 Filter(condition=[SEARCH($1, Sarg[[0.5:DECIMAL(2, 1)..2)])]) : rowType = RecordType(ANY a): rowcount = 1\n"
            + TWO;
    int loaded = 0;
    for (int i = 0; i < 3000; i++) {
      StringBuilder text = new StringBuilder(whole);
      for (int edits = 1 + random.nextInt(3); edits > 0; edits--) {
        int at = random.nextInt(text.length());
        text.replace(
            at,
            Math.min(text.length(), at + random.nextInt(3)),
            Orders.pick(
                List.of("", "`", "'", "(", ")", "]", "9", "-", "e", "\\\\", "null", ":", "."),
                random));
      }
      try {
        DrillPlan.parse(text.toString()).toJson();
        loaded++;
      } catch (ReplanException e) {
        assertFalse(e.getMessage().contains(PASSWORD));
      }
    }
    assertTrue(loaded > 100);
  }
}
