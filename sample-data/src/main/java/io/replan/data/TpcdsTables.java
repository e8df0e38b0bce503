package io.replan.data;

import io.replan.data.SourceTable.Column;
import io.replan.data.SourceTable.Type;
import io.trino.tpcds.Results;
import io.trino.tpcds.Session;
import io.trino.tpcds.Table;
import io.trino.tpcds.column.ColumnType;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.List;
import org.duckdb.DuckDBAppender;
import org.jspecify.annotations.Nullable;

/** Generates the TPC-DS tables. Only this class touches the optional generator. */
final class TpcdsTables {
  private TpcdsTables() {}

  static List<SourceTable> at(double scale) {
    return Table.getBaseTables().stream()
        .filter(table -> table != Table.DBGEN_VERSION)
        .map(table -> source(table, scale))
        .toList();
  }

  private static SourceTable source(Table table, double scale) {
    List<Column> columns =
        Arrays.stream(table.getColumns())
            .map(column -> new Column(column.getName(), type(column.getType())))
            .toList();
    return new SourceTable(table.getName(), columns, out -> append(table, columns, scale, out));
  }

  private static Type type(ColumnType type) {
    return switch (type.getBase()) {
      case IDENTIFIER -> Type.BIGINT;
      case INTEGER -> Type.INTEGER;
      case DECIMAL -> Type.DOUBLE;
      case DATE -> Type.DATE;
      case CHAR, VARCHAR, TIME -> Type.VARCHAR;
    };
  }

  private static long append(Table table, List<Column> columns, double scale, DuckDBAppender out)
      throws SQLException {
    Session session = Session.getDefaultSession().withScale(scale).withTable(table);
    long rows = 0;
    for (List<List<String>> rowAndChildren : Results.constructResults(table, session)) {
      List<String> row = rowAndChildren.get(0);
      out.beginRow();
      for (int i = 0; i < columns.size(); i++) {
        append(columns.get(i).type(), row.get(i), out);
      }
      out.endRow();
      rows++;
    }
    return rows;
  }

  private static void append(Type type, @Nullable String value, DuckDBAppender out)
      throws SQLException {
    if (value == null) {
      out.appendNull();
      return;
    }
    switch (type) {
      case BIGINT -> out.append(Long.parseLong(value));
      case INTEGER -> out.append(Integer.parseInt(value));
      case DOUBLE -> out.append(Double.parseDouble(value));
      case DATE -> out.append(LocalDate.parse(value));
      case VARCHAR -> out.append(value);
    }
  }
}
