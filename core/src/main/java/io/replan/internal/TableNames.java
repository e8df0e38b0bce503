package io.replan.internal;

import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Numbers the repeats of a table by what they are, so that a name means the same read of the table
 * whatever order the joins are in: by columns, then filters, then join partners, then use.
 */
public final class TableNames {
  private final Op root;
  private final Lineage lineage;
  private final Map<Op.Scan, Traits> traits = new IdentityHashMap<>();

  private record Partner(String link, Op.Scan scan) {}

  private static final class Traits {
    final Set<String> filters = new TreeSet<>();
    final Set<String> literals = new TreeSet<>();
    final Set<String> uses = new TreeSet<>();
    final List<Partner> partners = new ArrayList<>();
    String own = "";
  }

  private TableNames(Op root) {
    this.root = root;
    this.lineage = new Lineage(root);
  }

  /** Gives {@code #1}, {@code #2} and so on to the scans that share a name. */
  public static Op assign(Op root) {
    Map<String, List<Op.Scan>> groups = new LinkedHashMap<>();
    root.find(Op.Scan.class)
        .forEach(
            scan ->
                groups
                    .computeIfAbsent(scan.name().toLowerCase(Locale.ROOT), n -> new ArrayList<>())
                    .add(scan));
    groups.values().removeIf(group -> group.size() == 1);
    if (groups.isEmpty()) {
      return root;
    }
    Map<Op.Scan, String> keys = new TableNames(root).sortKeys();
    Map<Op, Op> renamed = new IdentityHashMap<>();
    for (List<Op.Scan> group : groups.values()) {
      group.sort(Comparator.comparing(scan -> keys.getOrDefault(scan, "")));
      for (int i = 0; i < group.size(); i++) {
        renamed.put(group.get(i), group.get(i).withName(group.get(i).name() + "#" + (i + 1)));
      }
    }
    return root.transform(op -> renamed.getOrDefault(op, op));
  }

  private Traits of(Op.Scan scan) {
    return traits.computeIfAbsent(scan, s -> new Traits());
  }

  private Map<Op.Scan, String> sortKeys() {
    root.find(Op.class).forEach(this::observe);
    List<Column> result = root.columns();
    for (int i = 0; i < result.size(); i++) {
      for (Lineage.Source source : lineage.sources(result.get(i))) {
        of(source.scan()).uses.add(String.format(Locale.ROOT, "%05d", i));
      }
    }
    List<Op.Scan> scans = root.find(Op.Scan.class);
    for (Op.Scan scan : scans) {
      Traits t = of(scan);
      // Whether a directory column is read depends on the pruning, and so on the files.
      List<String> columns =
          scan.outputs().stream()
              .map(Column::name)
              .filter(n -> !n.matches("dir\\d+"))
              .sorted()
              .toList();
      t.own =
          String.join(
              "\0",
              scan.location(),
              String.join("\1", columns),
              String.join("\1", t.filters),
              join(t.partners.stream().map(Partner::link)),
              t.uses.isEmpty() ? "~" : String.join("\1", t.uses));
    }
    Map<Op.Scan, String> keys = new IdentityHashMap<>();
    for (Op.Scan scan : scans) {
      Traits t = of(scan);
      keys.put(
          scan,
          String.join(
              "\0",
              t.own,
              join(t.partners.stream().map(p -> Integer.toHexString(of(p.scan()).own.hashCode()))),
              String.join("\1", t.literals),
              join(t.partners.stream().map(p -> of(p.scan()).literals.toString()))));
    }
    return keys;
  }

  private static String join(Stream<String> parts) {
    return parts.sorted().distinct().collect(Collectors.joining("\1"));
  }

  private void observe(Op op) {
    if (op instanceof Op.Filter filter) {
      Exprs.conjuncts(filter.condition()).forEach(this::observeCondition);
    } else if (op instanceof Op.Join join) {
      Exprs.conjuncts(join.residual()).forEach(this::observeCondition);
      for (Op.Join.Key key : join.keys()) {
        link(key.left(), key.right(), join.kind().keepsUnmatchedLeft());
        link(key.right(), key.left(), join.kind().keepsUnmatchedRight());
      }
    }
  }

  private void link(Expr from, Expr to, boolean outer) {
    List<Lineage.Source> partners = sources(to);
    for (Lineage.Source source : sources(from)) {
      for (Lineage.Source other : partners) {
        of(source.scan())
            .partners
            .add(new Partner((outer ? "<" : "=") + source.column() + " " + other, other.scan()));
      }
    }
  }

  private void observeCondition(Expr condition) {
    // Drill may test an equality as a join key or in a filter above a nested loop.
    Set<Column> read = condition.columns();
    Optional<Op.Join.Key> key = Exprs.key(condition, read, read);
    if (key.isPresent()) {
      link(key.get().left(), key.get().right(), false);
      link(key.get().right(), key.get().left(), false);
      return;
    }
    Expr bare =
        condition.transform(
            e ->
                e instanceof Expr.Cast cast && cast.input() instanceof Expr.Literal
                    ? cast.input()
                    : e);
    String shape = bare.transform(e -> e instanceof Expr.Literal ? Expr.NULL : e).toString();
    String text = bare.toString().replace("'", "");
    List<Column> columns = List.copyOf(condition.columns());
    for (int i = 0; i < columns.size(); i++) {
      for (Lineage.Source source : lineage.sources(columns.get(i))) {
        of(source.scan()).filters.add(shape + " " + i);
        of(source.scan()).literals.add(text);
      }
    }
  }

  private List<Lineage.Source> sources(Expr expr) {
    return expr.columns().stream().flatMap(column -> lineage.sources(column).stream()).toList();
  }
}
