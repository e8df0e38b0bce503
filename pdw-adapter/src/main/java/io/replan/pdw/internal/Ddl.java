package io.replan.pdw.internal;

import io.replan.ReplanException;
import io.replan.pdw.Distribution;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Token;
import io.replan.pdw.internal.sql.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads tables out of a script of CREATE statements. Other statements are passed over. */
public final class Ddl {
  private static final Set<String> NOT_A_COLUMN =
      Set.of("CONSTRAINT", "PRIMARY", "UNIQUE", "FOREIGN", "CHECK", "INDEX");
  private static final Map<String, String> SYNONYMS =
      Map.of(
          "INTEGER", "INT",
          "NUMERIC", "DECIMAL",
          "DEC", "DECIMAL");
  private static final Map<String, String> DEFAULT_SIZES =
      Map.of(
          "DECIMAL", "DECIMAL(18,0)",
          "FLOAT(53)", "FLOAT",
          "DATETIME2", "DATETIME2(7)",
          "TIME", "TIME(7)",
          "DATETIMEOFFSET", "DATETIMEOFFSET(7)");

  private record Statistics(List<String> table, String column) {}

  private final Span script;
  private final Tokens tokens;
  private final Map<String, Table.External> sources = new HashMap<>();
  private final List<Statistics> statistics = new ArrayList<>();

  private Ddl(Span script) {
    this.script = script;
    this.tokens = script.tokens();
  }

  /** Statistics count as known only if the script creates any. */
  public static List<Table> read(String text) {
    return new Ddl(Tokens.of(text)).tables();
  }

  private List<Table> tables() {
    List<Integer> names = new ArrayList<>();
    for (int i = 0; i < script.to(); i++) {
      if (!tokens.get(i).is("CREATE")) {
        continue;
      }
      int at = tokens.get(i + 1).in(Set.of("EXTERNAL", "MATERIALIZED")) ? i + 2 : i + 1;
      if (tokens.get(at).is("TABLE") || (at == i + 2 && tokens.get(at).is("VIEW"))) {
        names.add(at + 1);
      } else if (tokens.get(at).is("STATISTICS") && tokens.get(at + 2).is("ON")) {
        Span table = tokens.name(at + 3);
        statistics.add(new Statistics(table.parts(), script.inside(table.to()).at(0).value()));
      } else if (tokens.get(at).is("DATA") && tokens.get(at + 1).is("SOURCE")) {
        Span options = script.inside(at + 4);
        sources.put(
            Names.key(tokens.get(at + 2).value()),
            new Table.External(
                option(options, "LOCATION").at(0).value(),
                !option(options, "RESOURCE_MANAGER_LOCATION").isEmpty()));
      }
    }
    Map<List<String>, Table> latest = new LinkedHashMap<>();
    for (int at : names) {
      Table table = table(at);
      latest.put(table.name().stream().map(Names::key).toList(), table);
    }
    return List.copyOf(latest.values());
  }

  private Table table(int at) {
    Span name = tokens.name(at);
    if (name.isEmpty()) {
      throw new ReplanException("a CREATE TABLE has no name, but " + tokens.get(at).text());
    }
    Span list = script.inside(name.to());
    Map<String, String> columns = new LinkedHashMap<>();
    for (Span column : list.split()) {
      if (!column.isEmpty() && !column.at(0).in(NOT_A_COLUMN)) {
        columns.put(column.at(0).value(), type(column.drop(1)));
      }
    }
    int with = list.isEmpty() ? name.to() : list.to() + 1;
    Span options = script.inside(tokens.get(with).is("WITH") ? with + 1 : at);
    Span rest = script.with(with, script.with(with, script.to()).find("CREATE", ";"));
    if (options.isEmpty() && rest.has(Set.of("DISTRIBUTION"))) {
      throw new ReplanException(name + " has " + rest.at(0).text() + " where WITH ( belongs.");
    }
    Table.External external =
        tokens.get(at - 2).is("EXTERNAL")
            ? sources.getOrDefault(
                Names.key(option(options, "DATA_SOURCE").at(0).value()),
                new Table.External("", false))
            : null;
    Set<String> counted =
        statistics.stream()
            .filter(s -> Catalog.matches(s.table(), name.parts()))
            .map(s -> Names.key(s.column()))
            .collect(Collectors.toSet());
    return new Table(
        name.parts(),
        columns,
        !columns.isEmpty(),
        distribution(option(options, "DISTRIBUTION"), name, columns),
        statistics.isEmpty() ? null : counted,
        external);
  }

  private static Span option(Span options, String name) {
    return options.split().stream()
        .filter(option -> option.at(0).is(name) && option.at(1).is("="))
        .map(option -> option.drop(2))
        .findFirst()
        .orElse(options.drop(options.size()));
  }

  private static @Nullable Distribution distribution(
      Span value, Span table, Map<String, String> columns) {
    List<String> keys =
        value.inside(value.from() + 1).split().stream().map(key -> key.at(0).value()).toList();
    if (value.isEmpty()) {
      return null;
    } else if (value.at(0).is("REPLICATE")) {
      return Distribution.REPLICATE;
    } else if (value.at(0).is("ROUND_ROBIN")) {
      return Distribution.ROUND_ROBIN;
    } else if (!value.at(0).is("HASH") || keys.isEmpty()) {
      throw new ReplanException(
          table
              + " has DISTRIBUTION = "
              + value
              + ". Choices: HASH(column), REPLICATE, ROUND_ROBIN.");
    }
    for (String key : keys) {
      if (!columns.isEmpty() && columns.keySet().stream().noneMatch(key::equalsIgnoreCase)) {
        throw new ReplanException(table + " is hashed on " + key + ", which it does not have.");
      }
    }
    return Distribution.hash(keys.toArray(String[]::new));
  }

  /** The type that a column's definition starts with, in one spelling. */
  public static String type(Span definition) {
    String base = definition.at(0).value().toUpperCase(Locale.ROOT);
    String size =
        definition.inside(definition.from() + 1).stream()
            .map(Token::upper)
            .collect(Collectors.joining());
    base = SYNONYMS.getOrDefault(base, base);
    size += base.equals("DECIMAL") && size.matches("\\d+") ? ",0" : "";
    String type = size.isEmpty() ? base : base + "(" + size + ")";
    Span collation = definition.with(definition.find("COLLATE") + 1, definition.to());
    return DEFAULT_SIZES.getOrDefault(type, type)
        + (collation.isEmpty() ? "" : " COLLATE " + collation.at(0).upper());
  }
}
