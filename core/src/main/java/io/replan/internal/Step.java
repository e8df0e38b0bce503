package io.replan.internal;

import com.fasterxml.jackson.databind.node.TextNode;
import io.replan.ReplanException;
import io.replan.Rewrite;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * A stock rewrite, as data: what a recipe stores and each engine carries out.
 *
 * @param arguments by parameter name, in the order in which the kind lists them
 */
public record Step(Kind kind, Map<String, String> arguments) implements Rewrite {
  /**
   * Every stock rewrite with its parameters, which are also its names in a recipe. A parameter that
   * ends in {@code ?} may be left out; a pattern after {@code =} says what it may hold.
   */
  public enum Kind {
    JOIN_ORDER("joinOrder", "order"),
    BUILD_ON("buildOn", "table", "with?"),
    JOIN_METHOD("joinMethod", "table", "with?", "method=HASH|MERGE|NESTED_LOOP"),
    PUSH_SEMI_JOIN("pushSemiJoin", "table"),
    OR_TO_UNION("orToUnion", "table", "with?"),
    BROADCAST("broadcast", "table", "with?"),
    REPARTITION("repartition", "table", "with?"),
    WIDTH("width", "perNode=[1-9][0-9]{0,3}"),
    DROP_EXCHANGES("dropExchanges"),
    AGGREGATE_PHASES("aggregatePhases", "table", "phases=1|2", "level?=[1-9][0-9]?"),
    RUNTIME_FILTER("runtimeFilter", "table", "with?", "on=true|false"),
    PUSH_FILTERS("pushFilters"),
    DROP_UNUSED_COLUMNS("dropUnusedColumns"),
    PUSH_LIMITS("pushLimits"),
    DROP_EMPTY_BRANCHES("dropEmptyBranches"),
    MERGE_AGGREGATES("mergeAggregates"),
    PUSH_AGGREGATE("pushAggregate", "table", "with?"),
    PUSH_JOIN("pushJoin", "from", "to", "with?"),
    PUSH_INTO_SOURCE("pushIntoSource", "table"),
    SOURCE_SQL("sourceSql", "table", "sql"),
    FEED_KEYS("feedKeys", "from", "to"),
    CAST_KEY("castKey", "column", "type", "badValues=FAIL|NULL"),
    CAST_COLUMN("castColumn", "column", "type", "badValues=FAIL|NULL"),
    GUARD_CASTS("guardCasts"),
    EXTERNAL_PUSHDOWN("externalPushdown", "mode=FORCE|DISABLE"),
    REDUCE("reduce", "table", "with?"),
    LABEL("label", "text"),
    STAGE("stage", "table", "distribution=HASH|REPLICATE|ROUND_ROBIN", "column?");

    private final String title;
    private final Map<String, Parameter> parameters = new LinkedHashMap<>();

    Kind(String title, String... specs) {
      this.title = title;
      for (String spec : specs) {
        String[] parts = spec.split("=", 2);
        parameters.put(
            parts[0].replace("?", ""),
            new Parameter(parts[0].endsWith("?"), parts.length > 1 ? parts[1] : "(?s).+"));
      }
    }

    public String title() {
      return title;
    }

    public List<String> parameters() {
      return List.copyOf(parameters.keySet());
    }

    /** A step with these arguments, in the order of the parameters; null leaves one out. */
    public Step of(@Nullable Object... values) {
      Map<String, String> arguments = new LinkedHashMap<>();
      for (int i = 0; i < values.length; i++) {
        if (values[i] != null) {
          arguments.put(parameters().get(i), String.valueOf(values[i]));
        }
      }
      return new Step(this, arguments);
    }
  }

  private record Parameter(boolean optional, String pattern) {}

  public Step {
    for (String name : arguments.keySet()) {
      if (!kind.parameters.containsKey(name)) {
        throw new ReplanException(
            kind.title + " has no field \"" + name + "\". Fields: " + kind.parameters() + ".");
      }
    }
    Map<String, String> ordered = new LinkedHashMap<>();
    for (Map.Entry<String, Parameter> entry : kind.parameters.entrySet()) {
      String value = arguments.get(entry.getKey());
      String pattern = entry.getValue().pattern();
      if (value == null ? !entry.getValue().optional() : value.isEmpty()) {
        throw new ReplanException(kind.title + " needs \"" + entry.getKey() + "\".");
      } else if (value != null && !value.matches(pattern)) {
        String valid =
            pattern.startsWith("[") ? "a small whole number above 0" : pattern.replace("|", " or ");
        throw new ReplanException(
            kind.title
                + ": \""
                + entry.getKey()
                + "\" is "
                + value
                + " but must be "
                + valid
                + ".");
      } else if (value != null) {
        ordered.put(entry.getKey(), value);
      }
    }
    arguments = Collections.unmodifiableMap(ordered);
    if (kind == Kind.JOIN_ORDER) {
      JoinOrder.parse(arguments.getOrDefault("order", ""));
    }
  }

  /** An argument that must be there. */
  public String get(String parameter) {
    return Objects.requireNonNull(arguments.get(parameter), parameter);
  }

  /** An argument that may be left out. */
  public @Nullable String find(String parameter) {
    return arguments.get(parameter);
  }

  @Override
  public boolean changesOutcome() {
    return kind == Kind.CAST_KEY || kind == Kind.CAST_COLUMN || kind == Kind.GUARD_CASTS;
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner(", ", kind.title + "(", ")");
    arguments.forEach(
        (name, value) -> text.add(isFreeText(name) ? TextNode.valueOf(value).toString() : value));
    return text.toString();
  }

  /** Whether a parameter holds a name or other text, rather than a number or a choice. */
  public boolean isFreeText(String parameter) {
    return Objects.requireNonNull(kind.parameters.get(parameter)).pattern().startsWith("(?s)");
  }
}
