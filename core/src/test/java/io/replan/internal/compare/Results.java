package io.replan.internal.compare;

import io.replan.Field;
import io.replan.ListRows;
import io.replan.Rows;
import java.util.Arrays;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.IntStream;

/** Short ways to write results and orders in tests. */
final class Results {
  private Results() {}

  static List<Object> row(Object... values) {
    return Arrays.asList(values);
  }

  static List<Field> fields(int width) {
    return IntStream.range(0, width).mapToObj(i -> new Field("c" + i, "ANY")).toList();
  }

  static Rows rows(List<List<Object>> rows) {
    return ListRows.of(fields(rows.isEmpty() ? 4 : rows.get(0).size()), rows);
  }

  static ResultOrder by(Integer... keys) {
    return new ResultOrder(List.of(keys), false, OptionalLong.empty(), false);
  }

  static ResultOrder top(long limit, boolean offset, Integer... keys) {
    return new ResultOrder(List.of(keys), false, OptionalLong.of(limit), offset);
  }

  /** Matches in memory and again on disk, and requires the same verdict. */
  static Match match(List<List<Object>> a, List<List<Object>> b, ResultOrder order) {
    try (Snapshot inMemory = Snapshot.of(rows(a), order);
        Snapshot onDisk = Snapshot.of(rows(a), order, 2000)) {
      Match match = inMemory.match(rows(b));
      if (!match.equals(onDisk.match(rows(b)))) {
        throw new AssertionError("Spilling changed the verdict on " + a + " and " + b);
      }
      return match;
    }
  }
}
