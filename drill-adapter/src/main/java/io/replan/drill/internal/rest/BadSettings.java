package io.replan.drill.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Finds the setting that Drill refused. It says only "Query submission failed", so each is tried
 * alone on a query that reads nothing.
 */
final class BadSettings {
  private BadSettings() {}

  static String name(Server server, Submission submission) {
    String schema = submission.schema();
    if (schema != null && server.refuses(trial(Map.of(), schema))) {
      return "Drill has no schema \"" + schema + "\". SHOW SCHEMAS lists them.";
    }
    for (var option : new TreeMap<>(submission.options()).entrySet()) {
      if (server.refuses(trial(Map.ofEntries(option), null))) {
        return fault(option.getKey(), option.getValue(), server.options().get(option.getKey()));
      }
    }
    return "Drill refused to start the query, and gives the cause only in its log.";
  }

  private static Submission trial(Map<String, String> options, @Nullable String schema) {
    return new Submission(
        Submission.Kind.SQL, "VALUES (1)", options, schema, null, false, UnaryOperator.identity());
  }

  private static String fault(String name, String value, @Nullable JsonNode option) {
    if (option == null) {
      return "Drill has no option \"" + name + "\". The table sys.options lists them.";
    }
    if (!option.path("accessibleScopes").asText().matches("ALL|.*SESSION.*")) {
      return "The option \"" + name + "\" cannot be set for one query.";
    }
    return "Drill does not allow the value \"%s\" for the %s option \"%s\"."
        .formatted(value, option.path("kind").asText(), name);
  }
}
