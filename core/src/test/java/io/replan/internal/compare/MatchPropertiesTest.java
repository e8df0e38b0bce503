package io.replan.internal.compare;

import static io.replan.internal.compare.Results.match;
import static io.replan.internal.compare.Results.row;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.OptionalLong;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class MatchPropertiesTest {
  /** Values lie a fraction of the tolerance apart, so that matching is far from transitive. */
  @Test
  void agreesWithTryingEveryPairing() {
    int same = 0;
    for (int seed = 0; seed < 3000; seed++) {
      var random = new Random(seed);
      int size = 1 + random.nextInt(6);
      int width = 1 + random.nextInt(3);
      var a = crowded(random, size, width);
      var b = crowded(random, size, width);
      boolean expected = pairs(a, b);
      assertEquals(expected, match(a, b, ResultOrder.NONE).sameRows(), "seed " + seed);
      same += expected ? 1 : 0;
    }
    assertTrue(same > 500 && same < 2500, "both verdicts are exercised: " + same);
  }

  private static List<List<Object>> crowded(Random random, int size, int width) {
    return IntStream.range(0, size)
        .mapToObj(
            i -> random.ints(width, 0, 5).<Object>mapToObj(step -> 1 + step * 0.6e-9).toList())
        .toList();
  }

  private static boolean pairs(List<List<Object>> a, List<List<Object>> b) {
    for (int i = 0; i < b.size(); i++) {
      List<Object> other = b.get(i);
      var rest = new ArrayList<>(b);
      rest.remove(i);
      if (IntStream.range(0, other.size())
              .allMatch(c -> Math.abs((Double) a.get(0).get(c) - (Double) other.get(c)) < 1e-9)
          && pairs(a.subList(1, a.size()), rest)) {
        return true;
      }
    }
    return a.isEmpty();
  }

  @Test
  void anyTwoValidRunsMatch() {
    for (int seed = 0; seed < 2000; seed++) {
      var query = new Query(new Random(seed));
      assertEquals(
          "",
          match(query.run(), query.run(), query.order()).difference().orElse(""),
          "seed " + seed);
    }
  }

  @Test
  void aChangedOrMisplacedRowIsFound() {
    int checked = 0;
    for (int seed = 0; seed < 2000; seed++) {
      var random = new Random(seed);
      var query = new Query(random);
      List<List<Object>> right = query.run();
      if (right.isEmpty() || query.keys.isEmpty()) {
        continue;
      }
      int key = query.keys.get(0);
      int at = random.nextInt(right.size());
      if (apart(right, at, 0, key) && apart(right, at, right.size() - 1, key)) {
        var changed = new ArrayList<>(query.run());
        List<Object> row = changed.get(at);
        changed.set(at, row(row.get(0), row.get(1), row.get(2), "wrong"));
        assertFalse(match(right, changed, query.order()).sameRows(), "seed " + seed);
        var swapped = new ArrayList<>(query.run());
        Collections.swap(swapped, 0, at);
        assertFalse(match(right, swapped, query.order()).sameRows(), "seed " + seed);
        checked++;
      }
    }
    assertTrue(checked > 100, "cases checked: " + checked);
  }

  private static boolean apart(List<List<Object>> rows, int i, int j, int key) {
    return Math.abs(number(rows.get(i), key) - number(rows.get(j), key)) > 0.5;
  }

  private static double number(List<Object> row, int column) {
    return ((Number) row.get(column)).doubleValue();
  }

  /** A random ORDER BY, OFFSET and LIMIT, run by an engine that rounds and breaks ties at will. */
  private static final class Query {
    private final Random random;
    private final List<List<Object>> table = new ArrayList<>();
    private final List<Integer> keys;
    private final int offset;
    private final int limit;
    private final boolean rounds;

    Query(Random random) {
      this.random = random;
      for (int i = random.nextInt(40); i > 0; i--) {
        table.add(
            row(random.nextInt(4), 1.0 + random.nextInt(4), 1.0 + random.nextInt(3), "row " + i));
      }
      var columns = new ArrayList<>(List.of(0, 1, 2));
      Collections.shuffle(columns, random);
      keys = columns.subList(0, random.nextInt(4));
      offset = random.nextBoolean() ? 0 : random.nextInt(8);
      limit = 1 + random.nextInt(50);
      rounds = random.nextBoolean();
    }

    ResultOrder order() {
      return new ResultOrder(keys, false, OptionalLong.of(limit), offset > 0);
    }

    List<List<Object>> run() {
      var rows = new ArrayList<List<Object>>();
      table.forEach(r -> rows.add(row(r.get(0), round(r.get(1)), round(r.get(2)), r.get(3))));
      Collections.shuffle(rows, random);
      Comparator<List<Object>> order = (a, b) -> 0;
      for (int key : keys) {
        order = order.thenComparingDouble(row -> number(row, key));
      }
      return rows.stream().sorted(order).skip(offset).limit(limit).toList();
    }

    private double round(Object value) {
      return (Double) value * (rounds ? 1 + 1e-11 * random.nextDouble() : 1);
    }
  }
}
