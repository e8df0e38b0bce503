package io.replan.internal.optimize;

import io.replan.QueryFailedException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.Arrays;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Measures filters and keys on the first rows of a table, and remembers what it found. */
final class Sampler {
  private static final int KEY_ROWS = 20_000;
  private static final int FILTER_ROWS = 150_000;
  private static final int LONG_RUN = 50;
  private static final int COUNTED_ROWS = 20_000_000;

  /** Of the rows that were read, how many met the filters. */
  record Passed(double read, double passed) {
    boolean isWholeTable() {
      return read < FILTER_ROWS;
    }
  }

  /** A column's first values as hashes, and how they change along the table. */
  private record Values(long[] hashes, boolean rising, boolean drifting) {
    /**
     * Whether its few values depend on the place in the table, so that the first rows lack most.
     */
    boolean isClustered() {
      return hashes.length == KEY_ROWS
          && ((drifting && Arrays.stream(hashes).distinct().count() < KEY_ROWS / LONG_RUN)
              || IntStream.range(1, hashes.length).filter(i -> hashes[i] != hashes[i - 1]).count()
                  < KEY_ROWS / LONG_RUN);
    }
  }

  private final Catalog catalog;

  Sampler(Catalog catalog) {
    this.catalog = catalog;
  }

  /** Counts the rows that meet each condition in turn; the conditions read only the scan. */
  Optional<Passed> filter(Op.Scan scan, List<Expr> conditions) {
    Expr flag = Expr.of(1);
    for (int i = conditions.size() - 1; i >= 0; i--) {
      flag = Expr.call("if", conditions.get(i), flag, Expr.of(0));
    }
    String key = "filter " + flag;
    Map<String, Object> memory = catalog.memory(scan);
    if (!memory.containsKey(key)) {
      Column met = new Column("met");
      Op flags = new Op.Project(Meta.NEW, first(scan, FILTER_ROWS), List.of(Item.of(met, flag)));
      List<Item> counts =
          List.of(rowCount(), Item.of(new Column("m"), Expr.call("$sum0", met.ref())));
      totals(flags, counts)
          .forEach(row -> memory.put(key, new Passed(number(row.get(0)), number(row.get(1)))));
    }
    return Optional.ofNullable((Passed) memory.get(key));
  }

  private static Item rowCount() {
    return Item.of(new Column("n"), Expr.call("count", Expr.of(1)));
  }

  private List<Row> totals(Op input, List<Item> calls) {
    return rows(
        new Op.Aggregate(Meta.NEW, input, List.of(), calls, true, Op.Aggregate.Phase.SINGLE));
  }

  private static double number(@Nullable Object value) {
    return value instanceof Number number ? number.doubleValue() : 0;
  }

  private static Op first(Op.Scan scan, int rows) {
    return new Op.Limit(Meta.NEW, scan, 0, rows);
  }

  /** A failed probe only leaves the optimizer with a guess. */
  private List<Row> rows(Op query) {
    try {
      return catalog.sample(query).map(Rows::toList).orElse(List.of());
    } catch (QueryFailedException e) {
      return List.of();
    }
  }

  /** Reads, in one query, the columns that have not been read before. */
  void fetch(Op.Scan scan, Collection<Expr> columns) {
    Map<String, Object> memory = catalog.memory(scan);
    List<Expr> missing =
        columns.stream()
            .filter(column -> !memory.containsKey("values " + column))
            .distinct()
            .toList();
    if (missing.isEmpty()) {
      return;
    }
    List<Item> items =
        IntStream.range(0, missing.size())
            .mapToObj(i -> Item.of(new Column("c" + i), missing.get(i)))
            .toList();
    List<Row> rows = rows(new Op.Project(Meta.NEW, first(scan, KEY_ROWS), items));
    for (int c = 0; c < missing.size(); c++) {
      long[] hashes = new long[rows.size()];
      boolean rising = true;
      double highest = Double.NEGATIVE_INFINITY;
      for (int r = 0; r < hashes.length; r++) {
        Object value = rows.get(r).get(c);
        hashes[r] = Objects.hashCode(value);
        if (value != null) {
          rising &= value instanceof Number && number(value) >= highest;
          highest = number(value);
        }
      }
      memory.put("values " + missing.get(c), new Values(hashes, rising, drifts(rows, c)));
    }
  }

  /** Whether a number is on average clearly different in the two halves of the sample. */
  private static boolean drifts(List<Row> rows, int column) {
    double[] numbers =
        rows.stream()
            .map(row -> row.get(column))
            .filter(Number.class::isInstance)
            .mapToDouble(Sampler::number)
            .toArray();
    double first = Arrays.stream(numbers, 0, numbers.length / 2).average().orElse(0);
    double mean = Arrays.stream(numbers).average().orElse(0);
    return Math.abs(first - mean)
        > 0.15 * Arrays.stream(numbers).map(number -> Math.abs(number - mean)).average().orElse(0);
  }

  /** The distinct combinations of some columns in a table of this many rows. */
  OptionalDouble distinct(Op.Scan scan, List<Expr> columns, double rows) {
    fetch(scan, columns);
    Map<String, Object> memory = catalog.memory(scan);
    List<Values> values =
        columns.stream()
            .map(column -> (Values) Objects.requireNonNull(memory.get("values " + column)))
            .toList();
    int size = values.stream().mapToInt(v -> v.hashes().length).min().orElse(0);
    return size == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of(
            (Double)
                    memory.computeIfAbsent(
                        "distinct " + columns + rows, key -> extrapolate(values, size, rows))
                * unseen(scan, columns, values, rows));
  }

  /**
   * How many times more values the clustered columns have than the sample suggests. They are
   * counted.
   */
  private double unseen(Op.Scan scan, List<Expr> columns, List<Values> values, double rows) {
    double factor = 1;
    Map<String, Object> memory = catalog.memory(scan);
    for (int i = 0; i < columns.size(); i++) {
      Values own = values.get(i);
      String key = "unseen " + columns.get(i);
      if (!memory.containsKey(key)) {
        double counted = own.isClustered() ? count(scan, columns.get(i).columns(), rows) : 0;
        memory.put(key, counted == 0 ? 1.0 : counted / extrapolate(List.of(own), KEY_ROWS, rows));
      }
      double found = (Double) Objects.requireNonNull(memory.get(key));
      factor *= columns.size() == 1 ? found : Math.max(1, found);
    }
    return factor;
  }

  private double count(Op.Scan scan, Set<Column> column, double rows) {
    Op groups = Ops.distinct(rows > COUNTED_ROWS ? first(scan, COUNTED_ROWS) : scan, column);
    return totals(groups, List.of(rowCount())).stream().mapToDouble(row -> number(row.get(0))).sum()
        * Math.max(1, rows / COUNTED_ROWS);
  }

  /**
   * Compares the values in the sample's first half with those in all of it. If each further half
   * finds x times as many new ones as the last, the total is a geometric series.
   */
  private static double extrapolate(List<Values> columns, int size, double rows) {
    Set<Long> seen = new HashSet<>();
    double half = 1;
    for (int r = 0; r < size; r++) {
      long hash = 0;
      for (Values column : columns) {
        hash = hash * 0x9E3779B97F4A7C15L + column.hashes()[r];
      }
      seen.add(hash);
      half = r < size / 2 ? seen.size() : half;
    }
    double found = seen.size();
    double growth = found / half - 1;
    if (size < KEY_ROWS || rows <= size) {
      return found;
    } else if (growth > 0.995 || (found > 1 && columns.stream().allMatch(Values::rising))) {
      return found * rows / size;
    }
    return found * (1 - Math.pow(growth, 2 * rows / size)) / (1 - growth * growth);
  }
}
