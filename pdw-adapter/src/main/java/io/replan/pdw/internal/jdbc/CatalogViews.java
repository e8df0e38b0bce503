package io.replan.pdw.internal.jdbc;

import io.replan.Row;
import io.replan.pdw.Distribution;
import io.replan.pdw.internal.Ddl;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Tokens;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads tables' columns, distributions, statistics and data sources from the catalog views. */
public final class CatalogViews {
  private static final String COLUMNS =
      """
      SELECT s.name AS schema_name, o.name AS table_name, c.name AS column_name,
        y.name AS type_name, c.max_length, c.[precision] AS digits, c.scale, c.collation_name,
        p.distribution_policy, d.distribution_ordinal, k.column_id AS counted,
        x.data_source_id, e.location, e.resource_manager_location
      FROM sys.objects AS o
      JOIN sys.schemas AS s ON s.schema_id = o.schema_id
      JOIN sys.columns AS c ON c.object_id = o.object_id
      JOIN sys.types AS y ON y.user_type_id = c.user_type_id
      LEFT JOIN sys.pdw_table_distribution_properties AS p ON p.object_id = o.object_id
      LEFT JOIN sys.pdw_column_distribution_properties AS d
        ON d.object_id = c.object_id AND d.column_id = c.column_id
      LEFT JOIN (SELECT DISTINCT object_id, column_id FROM sys.stats_columns WHERE stats_column_id = 1) AS k
        ON k.object_id = c.object_id AND k.column_id = c.column_id
      LEFT JOIN sys.external_tables AS x ON x.object_id = o.object_id
      LEFT JOIN sys.external_data_sources AS e ON e.data_source_id = x.data_source_id
      WHERE o.name IN (%s)
      ORDER BY o.object_id, c.column_id""";

  private static final int HASH = 2;
  private static final int REPLICATE = 3;
  private static final int ROUND_ROBIN = 4;

  private CatalogViews() {}

  public static List<Table> read(Session session, Collection<String> names) {
    if (names.isEmpty()) {
      return List.of();
    }
    String database = session.database().orElse("");
    String list =
        names.stream().map(name -> Names.literal(name, true)).collect(Collectors.joining(", "));
    return session.query(COLUMNS.formatted(list)).toList().stream()
        .collect(
            Collectors.groupingBy(
                row -> List.of(database, text(row, "schema_name"), text(row, "table_name")),
                LinkedHashMap::new,
                Collectors.toList()))
        .entrySet()
        .stream()
        .map(table -> table(table.getKey(), table.getValue()))
        .toList();
  }

  private static Table table(List<String> name, List<Row> rows) {
    Map<String, String> columns = new LinkedHashMap<>();
    rows.forEach(row -> columns.put(text(row, "column_name"), type(row)));
    Row first = rows.get(0);
    Table.External external =
        first.get("data_source_id") == null
            ? null
            : new Table.External(
                text(first, "location"), !text(first, "resource_manager_location").isEmpty());
    Distribution distribution = external == null ? distribution(rows) : null;
    Set<String> counted =
        rows.stream()
            .filter(row -> row.get("counted") != null)
            .map(row -> Names.key(text(row, "column_name")))
            .collect(Collectors.toSet());
    boolean view = distribution == null && external == null;
    return new Table(name, columns, true, distribution, view ? null : counted, external);
  }

  private static @Nullable Distribution distribution(List<Row> rows) {
    String[] keys =
        rows.stream()
            .filter(row -> number(row, "distribution_ordinal") > 0)
            .sorted(Comparator.comparingLong(row -> number(row, "distribution_ordinal")))
            .map(row -> text(row, "column_name"))
            .toArray(String[]::new);
    return switch ((int) number(rows.get(0), "distribution_policy")) {
      case HASH -> keys.length == 0 ? null : Distribution.hash(keys);
      case REPLICATE -> Distribution.REPLICATE;
      case ROUND_ROBIN -> Distribution.ROUND_ROBIN;
      default -> null;
    };
  }

  private static String type(Row row) {
    String base = Names.key(text(row, "type_name"));
    long bytes = number(row, "max_length");
    String size =
        switch (base) {
          case "char", "varchar", "binary", "varbinary" -> bytes < 0 ? "MAX" : "" + bytes;
          case "nchar", "nvarchar" -> bytes < 0 ? "MAX" : "" + bytes / 2;
          case "decimal", "numeric" -> number(row, "digits") + "," + number(row, "scale");
          case "time", "datetime2", "datetimeoffset" -> "" + number(row, "scale");
          default -> "";
        };
    String collation = text(row, "collation_name");
    return Ddl.type(
        Tokens.of(
            Names.quote(base)
                + (size.isEmpty() ? "" : "(" + size + ")")
                + (collation.isEmpty() ? "" : " COLLATE " + collation)));
  }

  static String text(Row row, String column) {
    return Objects.toString(row.get(column), "");
  }

  /** A whole number; -1 for NULL. */
  static long number(Row row, String column) {
    return row.get(column) instanceof Number number ? number.longValue() : -1;
  }
}
