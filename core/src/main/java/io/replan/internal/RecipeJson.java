package io.replan.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.replan.Recipe;
import io.replan.ReplanException;
import io.replan.Rewrite;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The recipe file format. */
public final class RecipeJson {
  private static final int FORMAT = 1;
  private static final List<String> FIELDS = List.of("format", "rewrites", "options", "comment");

  private RecipeJson() {}

  /** One rewrite or option to a line, so that a change is easy to review. */
  public static String write(Recipe recipe) {
    String rewrites = block("[", recipe.rewrites().stream().map(r -> line((Step) r)), "]");
    String options =
        block(
            "{",
            recipe.options().entrySet().stream()
                .map(e -> quote(e.getKey()) + ": " + quote(e.getValue())),
            "}");
    return "{\n  \"format\": "
        + FORMAT
        + ",\n  \"rewrites\": "
        + rewrites
        + (recipe.options().isEmpty() ? "" : ",\n  \"options\": " + options)
        + "\n}\n";
  }

  private static String block(String open, Stream<String> lines, String close) {
    String body = lines.collect(Collectors.joining(",\n    "));
    return body.isEmpty() ? open + close : open + "\n    " + body + "\n  " + close;
  }

  private static String line(Step step) {
    Map<String, String> values = new LinkedHashMap<>();
    step.arguments()
        .forEach(
            (name, value) ->
                values.put(
                    name,
                    !step.isFreeText(name) && value.matches("\\d+|true|false")
                        ? value
                        : quote(value)));
    String argument =
        values.isEmpty()
            ? "true"
            : values.size() == 1
                ? values.values().iterator().next()
                : values.entrySet().stream()
                    .map(e -> quote(e.getKey()) + ": " + e.getValue())
                    .collect(Collectors.joining(", ", "{", "}"));
    return "{" + quote(step.kind().title()) + ": " + argument + "}";
  }

  private static String quote(String text) {
    return TextNode.valueOf(text).toString();
  }

  public static Recipe read(String text) {
    JsonNode json = Json.parse(text);
    if (!json.path("format").isIntegralNumber() || json.path("format").asLong() < 1) {
      throw new ReplanException(
          json.has("graph")
              ? "this is a plan, not a recipe"
              : "not a recipe: it needs \"format\": "
                  + FORMAT
                  + ", as a whole number without quotes");
    } else if (json.path("format").asLong() > FORMAT) {
      throw new ReplanException(
          "the recipe has format "
              + json.get("format")
              + ", but this release reads up to format "
              + FORMAT
              + "; use a newer Replan");
    }
    for (Map.Entry<String, JsonNode> field : json.properties()) {
      if (!FIELDS.contains(field.getKey())) {
        throw new ReplanException(
            "unknown recipe field \""
                + field.getKey()
                + "\". Fields: "
                + String.join(", ", FIELDS)
                + ".");
      }
    }
    if ((json.has("rewrites") && !json.get("rewrites").isArray())
        || (json.has("options") && !json.get("options").isObject())) {
      throw new ReplanException("\"rewrites\" must be a list and \"options\" an object");
    }
    List<Rewrite> rewrites = new ArrayList<>();
    for (JsonNode entry : json.path("rewrites")) {
      try {
        rewrites.add(step(entry));
      } catch (ReplanException e) {
        throw new ReplanException("rewrite " + (rewrites.size() + 1) + ": " + e.getMessage(), e);
      }
    }
    return new Recipe(rewrites, scalars(json.path("options")));
  }

  private static Step step(JsonNode entry) {
    if (!entry.isObject() || entry.size() != 1) {
      throw new ReplanException(
          "each rewrite is an object with one field, such as {\"broadcast\": \"nation\"}");
    }
    String title = entry.fieldNames().next();
    Step.Kind kind =
        Stream.of(Step.Kind.values())
            .filter(k -> k.title().equals(title))
            .findFirst()
            .orElseThrow(
                () ->
                    new ReplanException(
                        "unknown rewrite \""
                            + title
                            + "\". Rewrites: "
                            + PlanText.list(
                                Stream.of(Step.Kind.values()).map(Step.Kind::title).toList())
                            + "."));
    JsonNode argument = entry.get(title);
    if (argument.isObject()) {
      return new Step(kind, scalars(argument));
    } else if (!kind.parameters().isEmpty()) {
      return kind.of(scalar(title, argument));
    } else if (argument.equals(BooleanNode.TRUE)) {
      return kind.of();
    }
    throw new ReplanException(title + " takes only true; delete the entry to leave it out");
  }

  private static Map<String, String> scalars(JsonNode object) {
    Map<String, String> values = new LinkedHashMap<>();
    object.properties().forEach(e -> values.put(e.getKey(), scalar(e.getKey(), e.getValue())));
    return values;
  }

  private static String scalar(String name, JsonNode value) {
    if (value.isContainerNode() || value.isNull()) {
      throw new ReplanException("\"" + name + "\" must be text, a number, true or false");
    }
    return value.asText();
  }
}
