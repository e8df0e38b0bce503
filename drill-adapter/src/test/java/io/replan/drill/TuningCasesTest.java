package io.replan.drill;

import static io.replan.Rewrites.broadcast;
import static io.replan.Rewrites.buildOn;
import static io.replan.Rewrites.castColumn;
import static io.replan.Rewrites.castKey;
import static io.replan.Rewrites.feedKeys;
import static io.replan.Rewrites.guardCasts;
import static io.replan.Rewrites.joinOrder;
import static io.replan.Rewrites.orToUnion;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.Analysis;
import io.replan.Field;
import io.replan.QueryFailedException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rewrites.BadValues;
import io.replan.Rows;
import io.replan.data.Tpch;
import io.replan.drill.internal.json.Scans;
import io.replan.internal.Json;
import io.replan.internal.TextFiles;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Slow or failing queries, each solved in a line and held against its right answer. */
class TuningCasesTest {
  /** One folder of the cases. */
  private record Case(Path dir) {
    static Case of(String number) throws IOException {
      try (Stream<Path> cases = Files.list(Drills.resource("tuning"))) {
        return new Case(
            cases
                .filter(dir -> dir.getFileName().toString().startsWith(number))
                .findFirst()
                .orElseThrow());
      }
    }

    String sql() {
      Path data =
          Files.exists(dir.resolve("data")) ? dir.resolve("data") : Drills.TPCH.resolve("data");
      return TextFiles.read(dir.resolve("query.sql")).replace("${DATA}", data.toString());
    }

    Drill drill() {
      Drill drill = Drills.cluster();
      Path file = dir.resolve("options.json");
      for (Map.Entry<String, JsonNode> option :
          Json.parse(Files.exists(file) ? TextFiles.read(file) : "{}").properties()) {
        drill = drill.option(option.getKey(), option.getValue().asText());
      }
      return drill;
    }

    /** Applies rewrites by way of a saved recipe, and checks the rows. */
    DrillPlan solvedBy(Rewrite... rewrites) {
      Recipe recipe = Recipe.parse(drill().explain(sql()).apply(rewrites).recipe().toJson());
      DrillPlan plan = Drills.cluster().explain(sql(), recipe);
      JsonNode expected = Json.parse(TextFiles.read(dir.resolve("expected.json")));
      Rows rows = Drills.cluster().run(plan);
      UnaryOperator<Stream<String>> arrange =
          lines -> expected.path("ordered").asBoolean() ? lines : lines.sorted();
      assertEquals(
          expected.path("columns").valueStream().map(JsonNode::asText).toList(),
          rows.fields().stream().map(Field::name).toList());
      assertEquals(
          arrange
              .apply(
                  expected
                      .path("rows")
                      .valueStream()
                      .map(row -> row.valueStream().map(JsonNode::asText).toList().toString()))
              .toList(),
          arrange.apply(rows.stream().map(row -> row.values().toString())).toList(),
          plan::toString);
      return plan;
    }

    void assertFailsAsSql() {
      String message =
          assertThrows(QueryFailedException.class, () -> drill().run(sql()).toList()).getMessage();
      assertTrue(message.contains("castKey") || message.contains("guardCasts"), message);
    }
  }

  private static int files(DrillPlan plan, String table) {
    return Scans.files(plan.snapshot().table(table)).size();
  }

  @Test
  void aTextKeyIsCast() throws IOException {
    Case dirty = Case.of("01");
    dirty.assertFailsAsSql();
    assertTrue(
        dirty
            .solvedBy(castKey("sales.store_id", "BIGINT", BadValues.NULL))
            .notes()
            .toString()
            .contains("change the query's outcome"));
    dirty.solvedBy(castColumn("sales.store_id", "INT", BadValues.NULL));
    assertThrows(
        QueryFailedException.class,
        () -> dirty.solvedBy(castKey("sales.store_id", "BIGINT", BadValues.FAIL)));
  }

  @ParameterizedTest
  @ValueSource(strings = {"02", "03"})
  void aCastWaitsForItsGuard(String number) throws IOException {
    Case.of(number).assertFailsAsSql();
    Case.of(number).solvedBy(guardCasts());
    DrillPlan plan =
        Case.of(number)
            .solvedBy(guardCasts(), Rewrites.pushFilters(), Rewrites.dropUnusedColumns());
    Drills.cluster().run(plan.optimize()).close();
  }

  @Test
  void aJoinPrunesDirectories() throws IOException {
    assertEquals(2, files(Case.of("04").solvedBy(feedKeys("periods", "events")), "events"));
  }

  @Test
  void aLongInListPrunesDirectories() throws IOException {
    assertEquals(8, files(Case.of("05").solvedBy(feedKeys("values", "events")), "events"));
  }

  @Test
  void theSmallSideIsBuilt() throws IOException {
    assertEquals(List.of("lineitem", "part"), Case.of("06").solvedBy(buildOn("part")).tables());
  }

  @Test
  void anOrBecomesHashJoins() throws IOException {
    List<Op.Join> joins = Case.of("07").solvedBy(orToUnion("supplier")).find(Op.Join.class);
    assertEquals(
        List.of(Op.Join.Method.HASH, Op.Join.Method.HASH),
        joins.stream().map(join -> join.strategy().method()).toList());
  }

  @Test
  void aRefusedQueryNamesTheOptionThatPlansIt() throws IOException {
    String q19 = Tpch.queries().get("q19");
    String constantKey =
        "select count(*) from region r, (select 3 k from nation) n where r.r_regionkey + 0 = 3 and n.k = 3";
    for (String sql : List.of(Case.of("07").sql(), q19, constantKey)) {
      assertTrue(
          assertThrows(RefusedException.class, () -> Drills.cluster().explain(sql))
              .getMessage()
              .contains("planner.enable_nljoin_for_scalar_only=false"));
    }
    Drill allowed = Drills.cluster().option("planner.enable_nljoin_for_scalar_only", false);
    DrillPlan plan = allowed.explain(q19).optimize();
    assertTrue(
        plan.find(Op.Join.class).stream().noneMatch(join -> join.keys().isEmpty()), plan::toString);
    assertEquals(1, allowed.run(plan).toList().size());
  }

  @Test
  void aSkewedKeyIsNotHashed() throws IOException {
    Case skewed = Case.of("08");
    Analysis before = skewed.drill().analyze(skewed.drill().explain(skewed.sql()));
    assertEquals(
        List.of(broadcast("accounts", "hits")),
        before.findings().stream()
            .filter(f -> f.text().startsWith("Skew"))
            .flatMap(f -> f.fix().stream())
            .toList(),
        before::toString);
    DrillPlan plan = skewed.solvedBy(broadcast("accounts"));
    assertEquals(
        1.0,
        skewed
            .drill()
            .analyze(plan)
            .actual(plan.find(Op.Join.class).get(0).left())
            .orElseThrow()
            .skew());
  }

  @Test
  void theSelectiveJoinComesFirst() throws IOException {
    DrillPlan plan = Case.of("11").solvedBy(joinOrder("lineitem orders"));
    assertEquals(
        110,
        Drills.cluster()
            .analyze(plan)
            .actual(plan.find(Op.Join.class).get(1))
            .orElseThrow()
            .rows());
  }

  @ParameterizedTest
  @ValueSource(strings = {"13", "14", "15", "16"})
  void theUneditedPlanIsRight(String number) throws IOException {
    assertEquals(List.of(), Case.of(number).solvedBy().notes());
  }
}
