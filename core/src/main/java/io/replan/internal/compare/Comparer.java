package io.replan.internal.compare;

import io.replan.Comparison;
import io.replan.ReplanException;
import io.replan.Row;
import io.replan.Rows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;

/** Runs two queries, matches their rows and times them. */
public final class Comparer {
  private Comparer() {}

  /**
   * Runs each side once to match the rows, which also warms the engine up, and then {@code
   * timedRuns} more times in the order AB BA AB, so that drift hits both alike. With no timed runs,
   * the times are those of the matching runs. Only one result is open at a time.
   */
  public static Comparison compare(
      Supplier<Rows> a, Supplier<Rows> b, ResultOrder order, int timedRuns) {
    if (timedRuns < 0) {
      throw new ReplanException("The number of timed runs cannot be " + timedRuns + ".");
    }
    var first = new Side("first", a);
    var second = new Side("second", b);
    Match match;
    try (Snapshot one = first.snapshot(order);
        Snapshot other = second.snapshot(order)) {
      match = one.match(other);
    }
    for (int run = 0; run < timedRuns; run++) {
      for (Side side : run % 2 == 0 ? List.of(first, second) : List.of(second, first)) {
        long count = side.time();
        if (count != side.rowCount && match.sameRows()) {
          match =
              Match.differs(
                  "the %s side gave %d rows in one run and %d in another"
                      .formatted(side.name, side.rowCount, count));
        }
      }
    }
    return new Comparison(
        first.rowCount, match.difference(), match.caveat(), first.times(), second.times());
  }

  private static final class Side {
    private final String name;
    private final Supplier<Rows> query;
    private final List<Duration> times = new ArrayList<>();
    private long rowCount;

    Side(String name, Supplier<Rows> query) {
      this.name = name;
      this.query = query;
    }

    Snapshot snapshot(ResultOrder order) {
      long start = System.nanoTime();
      Snapshot snapshot = Snapshot.of(query.get(), order);
      times.add(Duration.ofNanos(System.nanoTime() - start));
      rowCount = snapshot.rowCount();
      return snapshot;
    }

    /** Times one run and gives its number of rows. */
    long time() {
      long start = System.nanoTime();
      long count = 0;
      try (Rows rows = query.get()) {
        for (Iterator<Row> row = rows.iterator(); row.hasNext(); row.next()) {
          count++;
        }
      }
      times.add(Duration.ofNanos(System.nanoTime() - start));
      return count;
    }

    List<Duration> times() {
      return times.size() == 1 ? times : times.subList(1, times.size());
    }
  }
}
