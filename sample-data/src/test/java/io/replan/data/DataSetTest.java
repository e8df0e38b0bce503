package io.replan.data;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;

class DataSetTest {
  private static final SourceTable.Rows BROKEN =
      out -> {
        throw new SQLException("disk full");
      };

  @TempDir Path dir;

  @Test
  void splitsAllButTinyTables() throws IOException {
    set(1, table("big", count(100)), table("tiny", count(99))).write(dir);
    assertEquals(List.of(".data-set", "big.view.drill", "data", "tiny.view.drill"), names(dir));
    assertEquals(4, names(dir.resolve("data/big")).size());
    assertEquals(List.of("part-0.parquet"), names(dir.resolve("data/tiny")));
  }

  @Test
  void keepsDataThatWasMovedAndRepointsItsViews() throws IOException {
    set(1, table("t", count(1))).write(dir.resolve("old"));
    Path moved = Files.move(dir.resolve("old"), dir.resolve("new"));
    set(1, table("t", BROKEN)).write(moved);
    assertTrue(Files.readString(moved.resolve("t.view.drill")).contains("new/data/t`"));
  }

  @Test
  void aFailureLeavesNothing() throws IOException {
    DataSet set = set(1, table("a", count(1)), table("b", BROKEN));
    String message =
        assertThrows(UncheckedIOException.class, () -> set.write(dir.resolve("out"))).getMessage();
    assertTrue(message.contains("table b: disk full"), message);
    assertEquals(List.of(), names(dir));
  }

  @Test
  void acceptsThatAnotherWriterFinishedFirst() throws IOException {
    Path out = dir.resolve("out");
    SourceTable.Rows overtaken =
        appender -> {
          set(1, table("t", count(1))).write(out);
          return count(1).appendTo(appender);
        };
    set(1, table("t", overtaken)).write(out);
    assertEquals(List.of("out"), names(dir));
  }

  @Test
  void refusesWhatItCannotDo() {
    Path out = dir.resolve("out");
    set(0.5, table("t", count(1))).write(out);
    assertRefused("it holds Test scale 0.5", () -> Tpch.write(out, 0.5));
    assertRefused("it holds Test scale 0.5", () -> set(1).write(out));
    assertRefused("lost its table u", () -> set(0.5, table("u", BROKEN)).write(out));
    assertRefused("it holds other files", () -> Tpch.write(dir, 1));
    assertRefused("not a directory", () -> Tpch.write(out.resolve("t.view.drill"), 1));
    assertRefused("scale of TPC-DS", () -> Tpcds.write(out, Double.NaN));
    assertRefused("as a pattern", () -> Tpch.write(dir.resolve("run[1]"), 0.01));
  }

  private static void assertRefused(String expected, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(expected), message);
  }

  private static DataSet set(double scale, SourceTable... tables) {
    return new DataSet("Test", scale, List.of(tables));
  }

  private static SourceTable table(String name, SourceTable.Rows rows) {
    return new SourceTable(
        name, List.of(new SourceTable.Column("n", SourceTable.Type.INTEGER)), rows);
  }

  private static SourceTable.Rows count(int rows) {
    return out -> {
      for (int n = 0; n < rows; n++) {
        out.beginRow().append(n).endRow();
      }
      return rows;
    };
  }

  private static List<String> names(Path dir) throws IOException {
    try (Stream<Path> entries = Files.list(dir)) {
      return entries.map(entry -> entry.getFileName().toString()).sorted().toList();
    }
  }
}
