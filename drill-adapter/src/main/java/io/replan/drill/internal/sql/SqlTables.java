package io.replan.drill.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.RefusedException;
import io.replan.drill.internal.Runner;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.State;
import io.replan.drill.internal.Statement;
import io.replan.drill.internal.json.Loaded;
import io.replan.drill.internal.json.Pops;
import io.replan.drill.internal.json.Scans;
import io.replan.internal.Json;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.model.Op;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Names a scan's table in SQL, with the pruning that the planner had made of its filters. */
final class SqlTables {
  private final State state;
  private final Session session;
  private final Map<String, Op.Scan> whole = new HashMap<>();

  SqlTables(State state) {
    this.state = state;
    this.session = state.origin().server("toSql");
  }

  /** What follows FROM, with the table as {@code t}. */
  String from(Op.Scan scan) {
    if (Pops.of(scan).equals("Values")) {
      return values(scan);
    }
    String original = scan.name().replaceFirst("@\\d+$", "");
    Loaded loaded = state.origin().loaded();
    Op.Scan read = Tables.scan(loaded.root(), original);
    List<String> parts = loaded.text().line(read.meta().id()).table();
    if (parts.isEmpty()
        || !(Scans.readsFiles(scan) || Set.of("sys", "info-schema").contains(Pops.of(scan)))) {
      throw new RefusedException(
          "toSql: the plan does not say how SQL names "
              + scan.name()
              + ", or its source has taken over part of the query.");
    } else if (Pops.of(scan).equals("info-schema")
        && scan.meta().fields().reveal().hasNonNull("filter")) {
      throw new RefusedException("toSql: " + scan.name() + " has taken over a filter.");
    }
    String table = parts.stream().map(SqlExprs::name).collect(Collectors.joining("."));
    return table
        + " t"
        + (Scans.readsFiles(scan)
            ? pruning(scan, whole.computeIfAbsent(table, this::everything))
            : "");
  }

  private Op.Scan everything(String table) {
    return Runner.explain(session, Statement.of("SELECT * FROM " + table))
        .root()
        .find(Op.Scan.class)
        .get(0);
  }

  /**
   * The planner drops a filter on directories once it has chosen the files, so it is written anew.
   */
  private String pruning(Op.Scan scan, Op.Scan all) {
    if (!scan.meta().fields().get("format").equals(all.meta().fields().get("format"))) {
      throw new RefusedException(
          "toSql: "
              + scan.name()
              + " is read through a table function, whose arguments the plan has lost.");
    }
    Set<String> files = new TreeSet<>(Scans.files(scan));
    if (files.containsAll(Scans.files(all))
        || files.contains(scan.location())
        || scan.meta().fields().reveal().path("limit").asLong(-1) >= 0) {
      return "";
    }
    Set<List<String>> directories =
        files.stream()
            .map(file -> Scans.directories(scan, file))
            .collect(Collectors.toCollection(LinkedHashSet::new));
    if (Scans.files(all).stream()
            .anyMatch(
                file -> files.contains(file) != directories.contains(Scans.directories(all, file)))
        || directories.contains(List.of())) {
      // Files were chosen by their statistics, and the plan has the filter, unless it was a
      // partition column's.
      return " WHERE t.`fqn` IN ("
          + PlanText.list(
              files.stream().map(file -> SqlExprs.text(Scans.withoutScheme(file))).toList())
          + ")";
    }
    return " WHERE "
        + directories.stream()
            .map(
                steps ->
                    IntStream.range(0, steps.size())
                        .mapToObj(i -> "t.dir" + i + " = " + SqlExprs.text(steps.get(i)))
                        .collect(Collectors.joining(" AND ", "(", ")")))
            .collect(Collectors.joining(" OR "));
  }

  private static String values(Op.Scan scan) {
    JsonNode rows = Json.parse(scan.meta().fields().reveal().path("content").asText());
    if (rows.isEmpty()) {
      throw new RefusedException("toSql: SQL has no form for an empty list of values.");
    }
    return rows.valueStream()
        .map(
            row ->
                scan.outputs().stream()
                    .map(
                        column ->
                            value(
                                row.path(column.name()),
                                Scans.declaredType(scan, column.name()).orElse("")))
                    .collect(Collectors.joining(", ", "(", ")")))
        .collect(
            Collectors.joining(
                ", ",
                "(VALUES ",
                ") t ("
                    + PlanText.list(
                        scan.outputs().stream().map(c -> SqlExprs.name(c.name())).toList())
                    + ")"));
  }

  private static String value(JsonNode value, String type) {
    if (value.isContainerNode() || !type.matches("INT|BIGINT|FLOAT8|VARCHAR|BIT|DATE")) {
      throw new RefusedException("toSql: a list of " + type + " values cannot be written.");
    }
    String text =
        value.isTextual() ? SqlExprs.text(value.asText()) : value.asText().toUpperCase(Locale.ROOT);
    return type.matches("INT|BIT")
        ? text
        : "CAST(" + text + " AS " + type.replace("FLOAT8", "DOUBLE") + ")";
  }
}
