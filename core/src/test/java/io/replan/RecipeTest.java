package io.replan;

import static io.replan.Rewrites.broadcast;
import static io.replan.Rewrites.buildOn;
import static io.replan.Rewrites.joinOrder;
import static io.replan.Rewrites.repartition;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.internal.JoinOrder;
import io.replan.internal.Step;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecipeTest {
  private static final List<String> ODD =
      List.of("t", "nation#2", "a b", "say \"x\"", "é`'\\", "(1,2)", "true", "7");

  @Test
  void theShortFormReads() {
    assertEquals(
        Recipe.of(
            joinOrder("lineitem (orders customer)"),
            buildOn("nation#1"),
            broadcast("nation#1"),
            repartition("orders")),
        Recipe.parse(
            """
        {"format": 1, "rewrites": [{"joinOrder": "lineitem (orders customer)"}, {"buildOn": "nation#1"}, {"broadcast": "nation#1"}, {"repartition": "orders"}]}"""));
    assertEquals(
        Recipe.EMPTY.option("planner.slice_target", 1),
        Recipe.parse(
            "\uFEFF// mine\r\n{\"format\": 1, \"options\": {\"planner.slice_target\": 1}}"));
  }

  /** Users have stored files of this format, so it must open whole in every release. */
  @Test
  void aFileOfFormatOneHoldsEveryRewriteAndIsWrittenAsItWasRead(@TempDir Path dir)
      throws IOException {
    try (InputStream stored = RecipeTest.class.getResourceAsStream("/format-1.recipe.json")) {
      String text = new String(stored.readAllBytes(), StandardCharsets.UTF_8);
      Recipe recipe = Recipe.parse(text);
      assertEquals(
          Set.of(Step.Kind.values()),
          recipe.rewrites().stream()
              .map(rewrite -> ((Step) rewrite).kind())
              .collect(Collectors.toSet()));
      recipe.save(dir.resolve("r.json"));
      assertEquals(text, Files.readString(dir.resolve("r.json")));
      assertEquals(List.of("r.json"), List.of(dir.toFile().list()));
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "{\"format\": 2} | use a newer Replan",
        "{\"rewrites\": []} | needs \"format\"",
        "{\"format\": 1, \"rewrite\": []} | unknown recipe field",
        "{\"format\": 1, \"rewrites\": [{\"shuffle\": \"t\"}]} | rewrite 1: unknown rewrite \"shuffle\". Rewrites: joinOrder",
        "{\"format\": 1, \"rewrites\": [{\"broadcast\": \"t\", \"buildOn\": \"u\"}]} | one field",
        "{\"format\": 1, \"rewrites\": [{\"broadcast\": \"t\", \"broadcast\": \"u\"}]} | Duplicate field",
        "{\"format\": 1, \"rewrites\": [{\"joinMethod\": {\"table\": \"t\", \"method\": \"fast\"}}]} | HASH or MERGE or NESTED_LOOP",
        "{\"format\": 1, \"rewrites\": [{\"pushJoin\": \"t\"}]} | needs \"to\"",
        "{\"format\": 1, \"rewrites\": [{\"pushFilters\": false}]} | takes only true",
        "{\"format\": 1, \"rewrites\": [{\"joinOrder\": \"a (b c\"}]} | is not closed"
      })
  void aBadRecipeSaysWhy(String json, String cause) {
    String message = assertThrows(ReplanException.class, () -> Recipe.parse(json)).getMessage();
    assertTrue(message.contains(cause), message);
  }

  private static JoinOrder order(Random random, int depth) {
    return depth == 0 || (depth < 4 && random.nextInt(3) == 0)
        ? new JoinOrder.Table(ODD.get(random.nextInt(ODD.size())))
        : new JoinOrder.Pair(order(random, depth - 1), order(random, depth - 1));
  }

  @Test
  void anyNameSurvivesAJoinOrderAndARecipe() {
    Random random = new Random(5);
    for (int i = 0; i < 2000; i++) {
      JoinOrder order = order(random, 4);
      assertEquals(order, JoinOrder.parse(order.toString()));
      Recipe recipe =
          Recipe.of(joinOrder(order.toString()), broadcast(order.tables().get(0)))
              .option(order.tables().get(0), order.tables().get(1));
      assertEquals(recipe, Recipe.parse(recipe.toJson()));
      JoinOrder damaged;
      try {
        damaged =
            JoinOrder.parse(
                new StringBuilder(order.toString())
                    .deleteCharAt(random.nextInt(order.toString().length()))
                    .toString());
      } catch (ReplanException e) {
        continue;
      }
      assertEquals(damaged, JoinOrder.parse(damaged.toString()));
    }
  }
}
