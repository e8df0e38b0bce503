package io.replan.data;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.Properties;
import java.util.stream.Collectors;
import org.duckdb.DuckDBAppender;
import org.duckdb.DuckDBConnection;
import org.duckdb.DuckDBDriver;

/** Writes a table as Parquet files, through an in-memory DuckDB. */
final class ParquetFiles {
  private static final int TINY_ROWS = 100;
  private static final int MIN_FILES = 4;
  private static final int MAX_ROWS_PER_FILE = 1_000_000;

  private ParquetFiles() {}

  /** Writes {@code dir/part-N.parquet}. DuckDB spills to {@code scratch} if memory runs out. */
  static void write(SourceTable table, Path dir, Path scratch) throws IOException, SQLException {
    Files.createDirectories(dir);
    Properties config = new Properties();
    config.setProperty("autoinstall_known_extensions", "false");
    config.setProperty("autoload_known_extensions", "false");
    config.setProperty("temp_directory", scratch.toString());
    config.setProperty("memory_limit", "2GB");
    try (DuckDBConnection db =
            new DuckDBDriver().connect("jdbc:duckdb:", config).unwrap(DuckDBConnection.class);
        Statement sql = db.createStatement()) {
      sql.execute(
          table.columns().stream()
              .map(column -> column.name() + " " + column.type())
              .collect(Collectors.joining(", ", "CREATE TABLE t (", ")")));
      long rows;
      try (DuckDBAppender appender = db.createAppender(DuckDBConnection.DEFAULT_SCHEMA, "t")) {
        rows = table.rows().appendTo(appender);
      }
      long files = rows < TINY_ROWS ? 1 : Math.max(MIN_FILES, (rows - 1) / MAX_ROWS_PER_FILE + 1);
      for (long part = 0; part < files; part++) {
        String file = dir.resolve("part-" + part + ".parquet").toString();
        sql.execute(
            "COPY (SELECT * FROM t WHERE rowid >= %s AND rowid < %s) TO '%s' (FORMAT parquet)"
                .formatted(
                    rows * part / files, rows * (part + 1) / files, file.replace("'", "''")));
      }
    }
  }
}
