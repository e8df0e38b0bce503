package io.replan.data;

import java.sql.SQLException;
import java.util.List;
import org.duckdb.DuckDBAppender;

/** A table to write: its name, its columns and the generator of its rows. */
record SourceTable(String name, List<Column> columns, Rows rows) {
  /** The column types, named as in DuckDB's SQL. */
  enum Type {
    INTEGER,
    BIGINT,
    DOUBLE,
    DATE,
    VARCHAR
  }

  record Column(String name, Type type) {}

  interface Rows {
    /** Appends every row, and returns their number. */
    long appendTo(DuckDBAppender out) throws SQLException;
  }
}
