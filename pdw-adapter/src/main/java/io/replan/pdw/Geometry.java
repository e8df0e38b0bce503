package io.replan.pdw;

import io.replan.ReplanException;
import io.replan.internal.TextFiles;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Ddl;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Tokens;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

/** What a plan does not say about tables: their distributions, column types and statistics. */
public final class Geometry {
  /** Knows no table. */
  public static final Geometry NONE = new Geometry(Catalog.EMPTY);

  private final Catalog catalog;

  Geometry(Catalog catalog) {
    this.catalog = catalog;
  }

  public static Geometry read(Path file) {
    return TextFiles.parse(file, Geometry::parse);
  }

  /**
   * Reads a script's CREATE statements for tables, external tables, materialized views, statistics
   * and external data sources. Statistics count as known only if it creates any.
   */
  public static Geometry parse(String script) {
    List<Table> tables = Ddl.read(script);
    if (tables.isEmpty()) {
      throw new ReplanException("the text holds no CREATE TABLE statement");
    }
    return new Geometry(new Catalog(tables));
  }

  /** This geometry with a table's distribution set. The name may have a schema. */
  public Geometry with(String table, Distribution distribution) {
    List<String> name = name(table);
    return new Geometry(
        catalog.with(catalog.find(name).orElse(Table.partial(name, Map.of())).with(distribution)));
  }

  public Optional<Distribution> distribution(String table) {
    return catalog.find(name(table)).map(Table::distribution);
  }

  /** The parts of a name, which needs brackets only if it holds a dot. */
  static List<String> name(String table) {
    if (!table.startsWith("[") && !table.contains(".[")) {
      return List.of(table.split("\\.", -1));
    }
    Span tokens = Tokens.of(table);
    if (!tokens.tokens().name(0).equals(tokens)) {
      throw new ReplanException(table + " is not a table's name.");
    }
    return tokens.parts();
  }

  Catalog catalog() {
    return catalog;
  }

  @Override
  public String toString() {
    return catalog.tables().stream()
        .map(
            table ->
                String.join(".", table.name())
                    + "  "
                    + (table.external() != null
                        ? "external"
                        : table.distribution() == null ? "not known" : table.distribution()))
        .collect(Collectors.joining("\n"));
  }
}
