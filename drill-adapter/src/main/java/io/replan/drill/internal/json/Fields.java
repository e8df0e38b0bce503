package io.replan.drill.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.ReplanException;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.NativeFields;
import io.replan.model.SortKey;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/** Reads the fields that operators of several kinds have. */
final class Fields {
  private static final Set<String> COMMON =
      Set.of("@id", "child", "left", "right", "children", "cost");

  private Fields() {}

  static Meta meta(ObjectNode json, String... modelled) {
    ObjectNode rest = json.objectNode().setAll(json);
    rest.remove(COMMON).remove(List.of(modelled));
    double rows = json.path("cost").path("outputRowCount").asDouble(-1);
    return new Meta(
        Graph.id(json),
        rows,
        rows,
        json.path("cost").path("memoryCost").asDouble(0),
        new NativeFields(rest));
  }

  static List<SortKey> order(JsonNode list, Scope in) {
    List<SortKey> keys = new ArrayList<>();
    for (JsonNode entry : list) {
      boolean descending = entry.path("order").asText().toUpperCase(Locale.ROOT).startsWith("DESC");
      String nulls = entry.path("nullDirection").asText().toUpperCase(Locale.ROOT);
      keys.add(
          new SortKey(
              expr(entry, "expr", in),
              descending,
              nulls.equals("FIRST") || (descending && !nulls.equals("LAST"))));
    }
    return keys;
  }

  static Expr expr(JsonNode json, String field, Scope scope) {
    if (!json.path(field).isValueNode() || json.path(field).isNull()) {
      throw new ReplanException("an expression is missing from \"" + field + "\"");
    }
    return scope.parse(json.path(field).asText());
  }

  static JsonNode either(JsonNode json, String field, String alias) {
    return json.has(field) ? json.path(field) : json.path(alias);
  }

  static <T extends Enum<T>> T constant(Class<T> type, String name) {
    return Stream.of(type.getEnumConstants())
        .filter(c -> c.name().equalsIgnoreCase(name))
        .findFirst()
        .orElseThrow(
            () ->
                new ReplanException(
                    "its kind must be one of " + Arrays.toString(type.getEnumConstants())));
  }
}
