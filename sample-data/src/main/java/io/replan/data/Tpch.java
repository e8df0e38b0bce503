package io.replan.data;

import io.replan.data.SourceTable.Column;
import io.replan.data.SourceTable.Type;
import io.trino.tpch.TpchColumn;
import io.trino.tpch.TpchEntity;
import io.trino.tpch.TpchTable;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.duckdb.DuckDBAppender;

/** The TPC-H tables and queries. Money and quantities are DOUBLE, and keys are BIGINT. */
public final class Tpch {
  private Tpch() {}

  /**
   * Writes {@code dir/data/TABLE/part-N.parquet} and a view {@code dir/TABLE.view.drill} for each
   * table, all at once. Data of this scale that is already there is kept.
   *
   * @param scale 1 is six million line items
   * @throws IllegalArgumentException if {@code dir} holds something else
   * @throws java.io.UncheckedIOException if the files cannot be written
   */
  public static void write(Path dir, double scale) {
    List<SourceTable> tables = TpchTable.getTables().stream().map(t -> source(t, scale)).toList();
    new DataSet("TPC-H", scale, tables).write(dir);
  }

  /**
   * Returns {@code q01} to {@code q22}, in order. They run with a workspace on the directory given
   * to {@link #write} as the default schema.
   */
  public static Map<String, String> queries() {
    return QueryTexts.load("io/trino/tpch/queries", 22, Set.of(), "io.trino.tpch:tpch:1.2");
  }

  private static <E extends TpchEntity> SourceTable source(TpchTable<E> table, double scale) {
    List<Column> columns =
        table.getColumns().stream().map(c -> new Column(c.getColumnName(), type(c))).toList();
    return new SourceTable(table.getTableName(), columns, out -> append(table, scale, out));
  }

  private static Type type(TpchColumn<?> column) {
    return switch (column.getType().getBase()) {
      case IDENTIFIER -> Type.BIGINT;
      case INTEGER -> Type.INTEGER;
      case DOUBLE -> Type.DOUBLE;
      case DATE -> Type.DATE;
      case VARCHAR -> Type.VARCHAR;
    };
  }

  private static <E extends TpchEntity> long append(
      TpchTable<E> table, double scale, DuckDBAppender out) throws SQLException {
    long rows = 0;
    for (E row : table.createGenerator(scale, 1, 1)) {
      out.beginRow();
      for (TpchColumn<E> column : table.getColumns()) {
        switch (type(column)) {
          case BIGINT -> out.append(column.getIdentifier(row));
          case INTEGER -> out.append(column.getInteger(row));
          case DOUBLE -> out.append(column.getDouble(row));
          case DATE -> out.appendEpochDays(column.getDate(row));
          case VARCHAR -> out.append(column.getString(row));
        }
      }
      out.endRow();
      rows++;
    }
    return rows;
  }
}
