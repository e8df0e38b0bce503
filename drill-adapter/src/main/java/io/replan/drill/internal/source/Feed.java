package io.replan.drill.internal.source;

import io.replan.QueryFailedException;
import io.replan.RefusedException;
import io.replan.Rows;
import io.replan.drill.internal.json.Pops;
import io.replan.drill.internal.json.Scans;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Step;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.KeyLink;
import io.replan.internal.rewrite.Probe;
import io.replan.internal.rewrite.Safety;
import io.replan.internal.rewrite.Types;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * A cut of one table by the keys of the other side of its join, made anew at each run. The join
 * stays in the plan, so where a cut cannot be made the table is simply read whole.
 *
 * @param source the other side of the join
 * @param keys a value in terms of the table's own columns on the left, the source's on the right
 */
public record Feed(Step step, String table, Op source, List<Join.Key> keys) {
  private static final Pattern DIRECTORY = Pattern.compile("(?i)dir(\\d{1,3})|filename");

  public static Feed of(Op root, Step step, Probe probe) {
    Op.Scan scan = Tables.scan(root, step.get("to"));
    KeyLink link = KeyLink.between(root, step.get("from"), step.get("to"), new Types(root, probe));
    boolean jdbc = JdbcSources.isJdbc(scan);
    List<Join.Key> keys = new ArrayList<>();
    for (Join.Key key : link.keys()) {
      Optional<Expr> value = Optional.of(key.left());
      for (Op op : Ops.path(link.target(), scan)) {
        value = value.flatMap(expr -> Exprs.inline(expr, op));
      }
      value
          .filter(
              expr ->
                  jdbc
                      ? expr.asColumn() != null
                      : Scans.readsFiles(scan) && dependsOnPathOnly(expr))
          .ifPresent(expr -> keys.add(new Join.Key(expr, key.right(), false)));
    }
    if (keys.isEmpty()) {
      throw new RefusedException(
          scan.name()
              + " is joined on "
              + PlanText.list(link.keys().stream().map(Join.Key::left).toList())
              + ". Files can be cut by dir0, dir1 and so on or by filename, and a JDBC source by a column that is not cast. Try pushJoin or runtimeFilter.");
    }
    if (jdbc) {
      JdbcSources.requireWrappable(scan);
    }
    return new Feed(step, scan.name(), link.repeatableSource(), keys);
  }

  private static boolean dependsOnPathOnly(Expr expr) {
    return !expr.columns().isEmpty()
        && Safety.isDeterministic(expr)
        && !Exprs.any(
            expr, e -> e instanceof Expr.Ref ref && !DIRECTORY.matcher(name(ref)).matches());
  }

  private static String name(Expr.Ref ref) {
    return (ref.column().isStar() && ref.path().size() == 1
            ? ref.path().get(0).toString()
            : ref.toString())
        .toLowerCase(Locale.ROOT);
  }

  /** The scan, reading only what today's keys can match. */
  public Op.Scan cut(Op.Scan scan, Probe probe) {
    return JdbcSources.isJdbc(scan) ? cutRows(scan, probe) : cutFiles(scan, probe);
  }

  private Op.Scan cutRows(Op.Scan scan, Probe probe) {
    Op.Scan cut = scan;
    for (Join.Key key : keys) {
      Op distinct =
          new Op.Limit(
              Meta.NEW, Ops.distinct(source, key.right().columns()), 0, JdbcSources.MOST_KEYS + 2L);
      try (Rows rows = probe.run(distinct)) {
        cut =
            JdbcSources.withKeys(
                cut,
                name((Expr.Ref) key.left()),
                rows.stream().map(row -> row.get(0)).filter(Objects::nonNull).toList());
      }
    }
    return cut;
  }

  /** Drill itself joins the directory names with the source, so they compare as in the query. */
  private Op.Scan cutFiles(Op.Scan scan, Probe probe) {
    Map<String, Column> columns = new LinkedHashMap<>();
    List<Item> values =
        keys.stream()
            .map(
                key ->
                    Item.of(
                        new Column("key"),
                        key.left()
                            .transform(
                                e ->
                                    e instanceof Expr.Ref ref
                                        ? columns.computeIfAbsent(name(ref), Column::new).ref()
                                        : e)))
            .toList();
    Map<Map<String, String>, List<String>> groups = new LinkedHashMap<>();
    List<String> kept = new ArrayList<>();
    for (String file : Scans.files(scan)) {
      // A Parquet scan may list a directory, whose files are not known here.
      boolean isFile = Pops.of(scan).equals("fs-scan") || file.endsWith(".parquet");
      (isFile
              ? groups.computeIfAbsent(
                  parts(scan, file, columns.keySet()), parts -> new ArrayList<>())
              : kept)
          .add(file);
    }
    List<List<String>> files = List.copyOf(groups.values());
    if (files.isEmpty()) {
      return scan;
    }
    Column number = new Column("number");
    Op names =
        Ops.extend(
            Scans.values(List.copyOf(columns.values()), number, List.copyOf(groups.keySet())),
            values);
    List<Join.Key> pairs =
        IntStream.range(0, keys.size())
            .mapToObj(i -> new Join.Key(values.get(i).column().ref(), keys.get(i).right(), false))
            .toList();
    try (Rows rows =
        probe.run(
            Ops.project(
                new Join(
                    Meta.NEW, names, source, Join.Kind.SEMI, pairs, Expr.TRUE, Join.Strategy.HASH),
                List.of(number)))) {
      rows.forEach(row -> kept.addAll(files.get(Integer.parseInt(String.valueOf(row.get(0))))));
    } catch (QueryFailedException e) {
      // A cast can fail on a directory that the query itself filters out first.
      return scan;
    }
    // A scan needs a file, and a star takes its directory columns from the deepest one.
    ToIntFunction<String> depth = file -> Scans.directories(scan, file).size();
    String deepest = Collections.max(Scans.files(scan), Comparator.comparingInt(depth));
    if (kept.isEmpty()
        || (scan.open()
            && kept.stream()
                .allMatch(file -> depth.applyAsInt(file) < depth.applyAsInt(deepest)))) {
      kept.add(deepest);
    }
    return Scans.withFiles(scan, kept);
  }

  private static Map<String, String> parts(Op.Scan scan, String file, Set<String> wanted) {
    List<String> directories = Scans.directories(scan, file);
    Map<String, String> parts =
        new HashMap<>(Map.of("filename", file.substring(file.lastIndexOf('/') + 1)));
    IntStream.range(0, directories.size()).forEach(i -> parts.put("dir" + i, directories.get(i)));
    parts.keySet().retainAll(wanted);
    return parts;
  }
}
