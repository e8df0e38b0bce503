package io.replan.internal.compare;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;

/**
 * Pairs each row of one bag with its own matching row of another bag of the same size.
 *
 * <p>Matching within a tolerance is not transitive, so neither hashing nor a single sort decides
 * it. Both bags are sorted by the exact part and the first floating-point value, and cut into
 * blocks wherever no pair can cross. A block that does not pair off in that order is sorted by the
 * next floating-point value and cut again. What remains after the last is a bipartite matching.
 */
final class Pairing implements AutoCloseable {
  private static final int LARGEST_MATCHING = 2000;

  private final long memory;
  private final int number;
  private final Comparator<Entry> order;
  private final Store first;
  private final Store second;

  Pairing(long memory) {
    this(memory, 0);
  }

  private Pairing(long memory, int number) {
    this.memory = memory;
    this.number = number;
    order = (a, b) -> compare(a.row(), b.row(), number);
    first = new Store(memory, order);
    second = new Store(memory, order);
  }

  private static int compare(Value a, Value b, int number) {
    int result = a.exact().compareTo(b.exact());
    int count = a.numbers().length;
    for (int i = number; result == 0 && i < number + count; i++) {
      result = Double.compare(a.numbers()[i % count], b.numbers()[i % count]);
    }
    return result;
  }

  /** Adds one row to each bag. */
  void add(Value a, Value b) {
    first.add(new Entry(a, List.of()));
    second.add(new Entry(b, List.of()));
  }

  /** A row that is left without a partner, in words. */
  Optional<String> difference() {
    try (var block = new Pairing(memory / 2, number + 1)) {
      boolean paired = true;
      Value lastA = null;
      Value lastB = null;
      Iterator<Entry> others = second.iterator();
      for (Entry entry : first) {
        Value a = entry.row();
        Value b = others.next().row();
        if (lastA != null && lastB != null && !near(lastA, b) && !near(lastB, a)) {
          Optional<String> difference = paired ? Optional.empty() : block.settle(lastA);
          if (difference.isPresent()) {
            return difference;
          }
          block.first.clear();
          block.second.clear();
          paired = true;
        }
        if (!near(a, b)) {
          return Optional.of(compare(a, b, number) < 0 ? surplus(a, true) : surplus(b, false));
        }
        // With one floating-point value or none, the sorted order is the best pairing there is.
        if (a.numbers().length > 1) {
          block.add(a, b);
          paired &= a.matches(b);
        }
        lastA = a;
        lastB = b;
      }
      return paired || lastA == null ? Optional.empty() : block.settle(lastA);
    }
  }

  private boolean near(Value a, Value b) {
    return a.exact().equals(b.exact())
        && (a.numbers().length == 0 || Value.close(a.numbers()[number], b.numbers()[number]));
  }

  private Optional<String> settle(Value sample) {
    if (number < sample.numbers().length) {
      return difference();
    }
    if (first.size() > LARGEST_MATCHING) {
      return Optional.of(
          "%d rows like %s lie too close together in every floating-point column to be paired"
              .formatted(first.size(), sample));
    }
    var others = new ArrayList<Value>();
    second.forEach(entry -> others.add(entry.row()));
    var partners = new Value[others.size()];
    var visited = new boolean[others.size()];
    for (Entry entry : first) {
      Arrays.fill(visited, false);
      if (!place(entry.row(), others, partners, visited)) {
        return Optional.of(surplus(entry.row(), true));
      }
    }
    return Optional.empty();
  }

  /** Finds a partner for a row, moving earlier rows to other partners if need be. */
  private static boolean place(Value row, List<Value> others, Value[] partners, boolean[] visited) {
    for (int i = 0; i < partners.length; i++) {
      if (partners[i] == null && row.matches(others.get(i))) {
        partners[i] = row;
        return true;
      }
    }
    for (int i = 0; i < partners.length; i++) {
      if (!visited[i] && row.matches(others.get(i))) {
        visited[i] = true;
        if (place(partners[i], others, partners, visited)) {
          partners[i] = row;
          return true;
        }
      }
    }
    return false;
  }

  private static String surplus(Value row, boolean inFirst) {
    return "the row %s of the %s result has no partner in the %s"
        .formatted(row, inFirst ? "first" : "second", inFirst ? "second" : "first");
  }

  @Override
  public void close() {
    first.close();
    second.close();
  }
}
