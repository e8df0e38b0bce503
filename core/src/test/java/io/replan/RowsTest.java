package io.replan;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.internal.RowSource;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class RowsTest {
  private static final List<Field> FIELDS =
      List.of(new Field("name", "VARCHAR"), new Field("price", "DECIMAL"));

  private static final class Counter implements RowSource {
    private final long size;
    private final Object value;
    RuntimeException failure;
    long read;
    volatile boolean closed;

    Counter(long size, Object value) {
      this.size = size;
      this.value = value;
    }

    @Override
    public List<Field> fields() {
      return FIELDS;
    }

    @Override
    public Object[] next() {
      if (read == size && failure != null) {
        throw failure;
      }
      return read == size ? null : new Object[] {value, read++};
    }

    @Override
    public void close() {
      closed = true;
    }
  }

  @Test
  void smallResultIsCompleteAndReadableAgainEvenAfterClose() {
    var source = new Counter(10_000, "a");
    Rows rows = Rows.from(source);
    assertTrue(source.closed);
    assertEquals(10_000, rows.stream().count());
    rows.close();
    assertEquals(10_000, rows.toList().size());
  }

  @Test
  void smallResultThrowsAtOnce() {
    var source = new Counter(3, "a");
    source.failure = new ReplanException("broken");
    assertSame(source.failure, assertThrows(ReplanException.class, () -> Rows.from(source)));
    assertTrue(source.closed);
  }

  @Test
  void readAheadIsBoundedBySizeButOneHugeRowIsComplete() {
    String huge = "x".repeat(9 << 20);
    var one = new Counter(1, huge);
    var many = new Counter(1000, huge);
    Rows.from(one);
    Rows streaming = Rows.from(many);
    assertTrue(one.closed);
    assertEquals(2, many.read);
    assertFalse(many.closed);
    streaming.close();
  }

  @Test
  void largeResultStreamsOnceAndToStringConsumesNothing() {
    var source = new Counter(50_000, "a");
    Rows rows = Rows.from(source);
    assertTrue(rows.toString().endsWith("(first 20 of at least 10001 rows)"));
    long expected = 0;
    for (Row row : rows) {
      assertEquals(expected++, row.get(1));
    }
    assertEquals(50_000, expected);
    assertTrue(source.closed);
    assertTrue(assertThrows(ReplanException.class, rows::toList).getMessage().contains("once"));
  }

  @Test
  void lateFailureIsThrownEveryTime() {
    var source = new Counter(20_000, "a");
    source.failure = new ReplanException("broken");
    Iterator<Row> rows = Rows.from(source).iterator();
    assertThrows(ReplanException.class, () -> rows.forEachRemaining(Row::values));
    assertSame(source.failure, assertThrows(ReplanException.class, rows::hasNext));
    assertTrue(source.closed);
  }

  @Test
  void closedResultDoesNotLookFinished() {
    var source = new Counter(20_000, "a");
    Rows rows = Rows.from(source);
    Iterator<Row> iterator = rows.renamed(List.of("a", "b")).iterator();
    assertEquals(0L, iterator.next().get("b"));
    rows.close();
    assertTrue(source.closed);
    assertThrows(ReplanException.class, iterator::hasNext);
  }

  @Test
  @Timeout(30)
  void droppedResultIsCancelled() throws InterruptedException {
    var source = new Counter(20_000, "a");
    Rows.from(source);
    assertTrue(source.read < 20_000);
    while (!source.closed) {
      System.gc();
      Thread.sleep(10);
    }
  }

  @Test
  void printsATable() {
    Rows rows =
        ListRows.of(
            FIELDS,
            List.of(
                List.of("two\nlines", new BigDecimal("1E-8")),
                Arrays.asList(null, new BigDecimal("1.50"))));
    String table =
        """
        name       |      price
        -----------+-----------
        two\\nlines | 0.00000001
        null       |       1.50
        (2 rows)
        """;
    var printed = new StringBuilder();
    rows.print(printed);
    assertEquals(table, printed.toString());
    assertEquals(table.strip(), rows.toString());
  }

  @Test
  void getsValuesByNameAndClass() {
    List<Row> rows =
        ListRows.of(FIELDS, List.of(Arrays.asList(null, 7), List.of("a", new BigDecimal("1.5"))))
            .toList();
    assertNull(rows.get(0).get("name", String.class));
    assertEquals(7L, rows.get(0).get("PRICE", Long.class));
    assertEquals(1.5, rows.get(1).get("price", Double.class));
    assertThrows(ReplanException.class, () -> rows.get(1).get("price", Long.class));
    assertEquals(
        "There is no column cost. Columns: name, price.",
        assertThrows(ReplanException.class, () -> rows.get(0).get("cost")).getMessage());
  }

  @Test
  void refusesWrongWidths() {
    assertThrows(ReplanException.class, () -> ListRows.of(FIELDS, List.of()).renamed(List.of("a")));
  }
}
