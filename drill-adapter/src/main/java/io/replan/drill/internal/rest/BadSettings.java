package io.replan.drill.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Works out which setting Drill refused, since it says only "Query submission failed". */
final class BadSettings {
  private BadSettings() {}

  static String name(Server server, Submission submission) {
    Map<String, String> options = new TreeMap<>(submission.options());
    Map<String, JsonNode> known = options.isEmpty() ? Map.of() : server.options();
    for (var option : options.entrySet()) {
      Optional<String> fault = fault(option.getKey(), option.getValue(), known);
      if (fault.isPresent() && !known.isEmpty()) {
        return fault.get();
      }
    }
    var suspects = new ArrayList<String>();
    if (submission.schema() != null) {
      suspects.add("it has no schema \"" + submission.schema() + "\"");
    }
    if (!options.isEmpty()) {
      suspects.add("a value is not allowed for one of the options " + options.keySet());
    }
    return "Drill refused the query: "
        + (suspects.isEmpty()
            ? "it gives the cause only in its log"
            : String.join(", or ", suspects))
        + ".";
  }

  private static Optional<String> fault(String name, String value, Map<String, JsonNode> known) {
    JsonNode option = known.get(name);
    if (option == null) {
      return Optional.of("Drill has no option \"" + name + "\". The table sys.options lists them.");
    }
    if (!option.path("accessibleScopes").asText().matches("ALL|.*SESSION.*")) {
      return Optional.of("The option \"" + name + "\" cannot be set for one query.");
    }
    String kind = option.path("kind").asText();
    try {
      if (kind.equals("LONG")) {
        Long.parseLong(value);
      } else if (kind.equals("DOUBLE")) {
        Double.parseDouble(value);
      }
      return Optional.empty();
    } catch (NumberFormatException e) {
      return Optional.of(
          "The option \"%s\" takes a %s, not \"%s\"."
              .formatted(name, kind.equals("LONG") ? "whole number" : "number", value));
    }
  }
}
