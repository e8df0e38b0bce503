package io.replan.internal.optimize;

import io.replan.Statistic;
import io.replan.Statistic.Source;
import io.replan.Statistics;
import io.replan.internal.Exprs;
import io.replan.internal.Lineage;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The rows and distinct values of tables, each from the best source that there is. */
final class TableFacts {
  /** A column with this many values for each row is taken as a key. */
  private static final double UNIQUE = 0.99;

  private final Catalog catalog;
  private final Map<Column, List<Lineage.Source>> partners = new HashMap<>();
  private final Sampler sampler;
  private final Map<String, Long> givenRows = new HashMap<>();
  private final Map<String, Long> givenDistinct = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
  private final Map<String, Statistic> used = new TreeMap<>();
  private final Observed observed;

  TableFacts(Op root, Catalog catalog, Statistics given) {
    this.catalog = catalog;
    this.sampler = new Sampler(catalog);
    this.observed = new Observed(given.analyses());
    given
        .tableRows()
        .forEach((table, rows) -> givenRows.put(Tables.scan(root, table).name(), rows));
    given
        .distinctValues()
        .forEach(
            (name, count) -> {
              int dot = name.lastIndexOf('.');
              Op.Scan scan = Tables.scan(root, name.substring(0, Math.max(0, dot)));
              givenDistinct.put(scan.name() + "." + scan.column(name.substring(dot + 1)), count);
            });
    fetchKeys(root);
  }

  /** One probe for each table reads all its join and group keys. */
  private void fetchKeys(Op root) {
    Lineage lineage = new Lineage(root);
    for (Op.Join join : root.find(Op.Join.class)) {
      join.keys().stream()
          .flatMap(key -> Stream.of(key, key.swapped()))
          .forEach(key -> link(key, lineage));
    }
    Map<Op.Scan, List<Expr>> keys = new IdentityHashMap<>();
    for (Op op : root.find(Op.class)) {
      List<Expr> exprs =
          op instanceof Op.Join join
              ? join.keys().stream().flatMap(key -> Stream.of(key.left(), key.right())).toList()
              : op instanceof Op.Aggregate aggregate
                  ? aggregate.keys().stream().map(Item::expr).toList()
                  : List.of();
      Exprs.columns(exprs).stream()
          .flatMap(column -> lineage.sources(column).stream())
          .filter(source -> isSampled(source.scan(), source.column()))
          .forEach(
              source ->
                  keys.computeIfAbsent(source.scan(), scan -> new ArrayList<>())
                      .add(source.column().ref()));
    }
    root.find(Op.Scan.class).stream()
        .filter(keys::containsKey)
        .forEach(scan -> sampler.fetch(scan, keys.getOrDefault(scan, List.of())));
  }

  private void link(Op.Join.Key key, Lineage lineage) {
    Column left = key.left().asColumn();
    Column right = key.right().asColumn();
    if (left != null && right != null) {
      lineage
          .sources(left)
          .forEach(
              source ->
                  partners
                      .computeIfAbsent(source.column(), c -> new ArrayList<>())
                      .addAll(lineage.sources(right)));
    }
  }

  /** A column that is joined to a table's unique key is taken to hold no other values. */
  private double mostValues(Collection<Column> columns) {
    return columns.stream()
        .mapToDouble(
            column ->
                partners.getOrDefault(column, List.of()).stream()
                    .filter(
                        partner ->
                            sampled(partner.scan(), List.of(partner.column())).orElse(0)
                                >= UNIQUE * rows(partner.scan()))
                    .mapToDouble(partner -> rows(partner.scan()))
                    .max()
                    .orElse(Double.POSITIVE_INFINITY))
        .reduce(1, (a, b) -> a * b);
  }

  private OptionalDouble sampled(Op.Scan scan, Collection<Column> columns) {
    return columns.stream().allMatch(column -> isSampled(scan, column))
        ? sampler.distinct(scan, sorted(columns), rows(scan))
        : OptionalDouble.empty();
  }

  private static List<Expr> sorted(Collection<Column> columns) {
    return columns.stream()
        .sorted(Comparator.comparing(Column::name))
        .<Expr>map(Column::ref)
        .toList();
  }

  /** In a tiny table every value may be taken as distinct, which saves a probe. */
  private boolean isSampled(Op.Scan scan, Column column) {
    Statistic rows = catalog.tableRows(scan);
    return !column.isStar() && (rows.source() == Source.GUESS || rows.value() > 50);
  }

  Observed observed() {
    return observed;
  }

  List<Statistic> used() {
    // A second read of a table has the numbers of the first.
    return used.values().stream().filter(statistic -> !statistic.what().contains("@")).toList();
  }

  double note(String what, double value, Source source) {
    used.put(what, new Statistic(what, value, source));
    return value;
  }

  /** All of a table's rows. Where the plan only guesses, a short table is counted. */
  double rows(Op.Scan scan) {
    Statistic known = catalog.tableRows(scan);
    Optional<Sampler.Passed> counted =
        known.source() == Source.GUESS ? sampler.filter(scan, List.of()) : Optional.empty();
    String what = "rows of " + scan.name();
    return counted.isPresent() && counted.get().isWholeTable()
        ? note(what, counted.get().read(), Source.PROBE)
        : note(
            what,
            Math.max(known.value(), counted.map(Sampler.Passed::read).orElse(0.0)),
            known.source());
  }

  /** The rows of a scan after the filters and projects that stand directly on it. */
  double rowsAfter(Op top, Op.Scan scan) {
    String what = "rows of " + scan.name() + " after its filters";
    double all = rows(scan);
    Double seen = observed.all().get(Observed.Key.of(top));
    Long given = givenRows.get(scan.name().replaceFirst("@\\d+$", ""));
    List<Expr> conditions = new ArrayList<>();
    for (Op op : Ops.path(top, scan)) {
      conditions.replaceAll(condition -> Exprs.inline(condition, op).orElse(Expr.TRUE));
      if (op instanceof Op.Filter filter) {
        conditions.add(0, filter.condition());
      }
    }
    if (given != null || seen != null) {
      return given != null
          ? note(what, given, Source.USER)
          : note(what, Objects.requireNonNull(seen), Source.ANALYSIS);
    } else if (conditions.isEmpty()) {
      return all;
    }
    // In a sample with no match, the table may well be sorted by the filtered column.
    Optional<Sampler.Passed> probed =
        sampler
            .filter(scan, conditions)
            .filter(p -> p.read() > 0 && (p.passed() > 0 || p.isWholeTable()));
    return probed.isPresent()
        ? note(what, all * Math.max(0.5, probed.get().passed()) / probed.get().read(), Source.PROBE)
        : note(what, all * Selectivity.of(Exprs.and(conditions)), Source.GUESS);
  }

  /** The distinct combinations of some columns in a whole table. */
  double distinct(Op.Scan scan, Collection<Column> columns) {
    List<Expr> sorted = sorted(columns);
    String name = scan.name() + "." + (sorted.size() == 1 ? sorted.get(0) : sorted);
    Long given = givenDistinct.get(name);
    double rows = rows(scan);
    OptionalDouble probed = given == null ? sampled(scan, columns) : OptionalDouble.empty();
    return given != null
        ? note("distinct " + name, given, Source.USER)
        : note(
            "distinct " + name,
            Math.min(
                rows,
                probed.isPresent() && probed.getAsDouble() < UNIQUE * rows
                    ? Math.min(probed.getAsDouble(), mostValues(columns))
                    : probed.orElse(rows)),
            probed.isPresent() ? Source.PROBE : Source.GUESS);
  }
}
