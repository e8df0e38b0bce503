package io.replan.drill;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.StringJoiner;

/**
 * Small tables with NULL and duplicate keys, shared column names and mixed types, in three formats.
 */
final class RandomSchema {

  private RandomSchema() {}

  /** For each table, the SQL that gives it the columns id, a, b, s and v. */
  static List<String> write(Path dir, Random random) throws IOException, SQLException {
    List<String> tables = new ArrayList<>();
    try (Connection duck = DriverManager.getConnection("jdbc:duckdb:");
        java.sql.Statement statement = duck.createStatement()) {
      for (int t = 0; t < 7; t++) {
        Path folder = Files.createDirectories(dir.resolve("t" + t));
        String format =
            List.of("parquet", "parquet", "parquet", "parquet", "json", "csvh", "parquet").get(t);
        String keyType = t == 1 ? "INTEGER" : t == 3 ? "DOUBLE" : "BIGINT";
        for (int file = 0; file < (t == 6 ? 1 : 3); file++) {
          StringJoiner rows = new StringJoiner(", ");
          for (int row = 0, count = 2 + random.nextInt(6); row < count; row++) {
            // The first row has no NULL, as a JSON file takes its types from it.
            rows.add(
                "(%d, %s, %s, %s, %d)"
                    .formatted(
                        file * 10 + row,
                        value(random, row, "%d", 6),
                        value(random, row, "%d", 9),
                        value(random, row, "'x%d'", 4),
                        random.nextInt(20)));
          }
          statement.execute(
              "COPY (SELECT id::BIGINT id, a::%s a, b::BIGINT b, s::VARCHAR s, v::BIGINT v FROM (VALUES %s) t(id, a, b, s, v) WHERE %s) TO '%s' (FORMAT %s)"
                  .formatted(
                      keyType,
                      rows,
                      t != 6,
                      folder.resolve(file + "." + format),
                      format.equals("csvh") ? "csv, HEADER" : format));
        }
        String path = "dfs.`" + folder + "`";
        tables.add(
            format.equals("csvh")
                ? "(select cast(id as bigint) id, cast(nullif(a, '') as bigint) a, cast(nullif(b, '') as bigint) b, s, cast(v as bigint) v from "
                    + path
                    + ")"
                : path);
      }
    }
    return tables;
  }

  private static String value(Random random, int row, String form, int range) {
    return row > 0 && random.nextInt(6) == 0 ? "NULL" : form.formatted(random.nextInt(range));
  }
}
