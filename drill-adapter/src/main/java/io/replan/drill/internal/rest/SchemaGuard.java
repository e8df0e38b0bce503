package io.replan.drill.internal.rest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.Optional;
import java.util.Set;

/**
 * Keeps garbled rows from passing as a result.
 *
 * <p>When the screen operator gets a second schema, Drill's REST server goes on reading the first
 * one's memory, and reports success. The response does not show it, but the profile does. A plan
 * that leaves no profile gets a window operator under its screen instead, which passes rows on as
 * they come and fails on a new schema.
 */
final class SchemaGuard {
  /** The column that the window adds at the end, and that the reader drops. */
  static final String COLUMN = "$replan";

  private static final int ROOT_FRAGMENT_IDS = 1 << 15;
  private static final String WINDOW =
      """
      {"pop": "window", "withins": [], "orderings": [], "frameUnitsRows": true,
       "aggregations": [{"ref": "`$replan`", "expr": "row_number(1)"}],
       "start": {"unbounded": false, "offset": 0}, "end": {"unbounded": false, "offset": 0}}
      """;

  private SchemaGuard() {}

  /** The plan with the window, or nothing if it is malformed, which Drill will report. */
  static Optional<String> guard(String plan) {
    try {
      JsonNode root =
          Http.JSON
              .reader(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
              .withFeatures(
                  JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
              .readTree(plan);
      if (!(root.path("graph") instanceof ArrayNode graph)) {
        return Optional.empty();
      }
      int id = 0;
      for (JsonNode operator : graph) {
        int used = operator.path("@id").asInt();
        id = used < ROOT_FRAGMENT_IDS ? Math.max(id, used + 1) : id;
      }
      for (int i = 0; i < graph.size(); i++) {
        if (graph.get(i) instanceof ObjectNode screen
            && screen.path("pop").asText().equals("screen")) {
          var window = (ObjectNode) Http.JSON.readTree(WINDOW);
          window.put("@id", id).set("child", screen.get("child"));
          screen.put("child", id);
          graph.insert(i, window);
          return Optional.of(root.toString());
        }
      }
      return Optional.empty();
    } catch (JsonProcessingException malformed) {
      return Optional.empty();
    }
  }

  /**
   * Whether batches came to the screen straight from an exchange, so that their rows were
   * miscounted.
   */
  static boolean miscounted(JsonNode profile) {
    return profile
        .path("fragmentProfile")
        .valueStream()
        .map(fragment -> fragment.at("/minorFragmentProfile/0/operatorProfile"))
        .filter(
            operators ->
                Set.copyOf(operators.findValuesAsText("operatorTypeName"))
                    .equals(Set.of("SCREEN", "UNORDERED_RECEIVER")))
        .flatMap(JsonNode::valueStream)
        .anyMatch(
            operator ->
                operator.path("operatorTypeName").asText().equals("SCREEN")
                    && operator.at("/inputProfile/0/batches").asInt() > 1);
  }

  /** Whether a finished query's profile shows that its rows were garbled. */
  static boolean garbled(JsonNode profile, String version) {
    for (JsonNode fragment : profile.path("fragmentProfile")) {
      int schemas = 0;
      boolean jsonScan = false;
      JsonNode operators = fragment.at("/minorFragmentProfile/0/operatorProfile");
      for (JsonNode operator : operators) {
        String type = operator.path("operatorTypeName").asText();
        jsonScan |= type.equals("JSON_SUB_SCAN");
        if (type.equals("SCREEN")) {
          schemas = operator.at("/inputProfile/0/schemas").asInt();
        }
      }
      // The JSON reader of 1.21 and later, right under the screen, does make the server look again.
      boolean announced =
          jsonScan
              && operators.size() == 2
              && !version.startsWith("1.20.")
              && !profile.path("optionsJson").asText().contains("store.json.enable_v2_reader");
      if (schemas > 1 && !announced) {
        return true;
      }
    }
    return false;
  }
}
