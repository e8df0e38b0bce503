package io.replan.drill.internal.sql;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.RefusedException;
import io.replan.drill.DrillSql;
import io.replan.drill.internal.State;
import io.replan.internal.Exprs;
import io.replan.internal.OpParts;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import io.replan.model.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Writes a plan as one query, with a named step for each operator. */
public final class SqlWriter {
  /** With these, Drill joins in the order written, and builds on the right. */
  private static final Map<String, String> KEEP_ORDER =
      Map.of("planner.enable_join_optimization", "false", "planner.enable_hashjoin_swap", "false");

  private final SqlTables tables;
  private final Map<Column, String> aliases = new HashMap<>();
  private final List<String> steps = new ArrayList<>();

  private SqlWriter(State state) {
    this.tables = new SqlTables(state);
  }

  public static DrillSql write(State state) {
    Op root = state.logical().root();
    if (root.find(Op.class).stream()
        .anyMatch(op -> op.columns().stream().anyMatch(Column::isStar))) {
      throw new RefusedException(
          "toSql: a star cannot be carried through the steps. Name the columns in the query.");
    } else if (!state.origin().loaded().problems().isEmpty()) {
      throw new RefusedException("toSql: " + state.origin().loaded().problems().get(0));
    }
    SqlWriter writer = new SqlWriter(state);
    Op result = root.inputs().get(0);
    Map<String, String> standIns = state.origin().loaded().standIns();
    String query =
        writer.ordered(
            result,
            column ->
                SqlExprs.name(
                    standIns.getOrDefault(
                        result.names().get(column),
                        Objects.requireNonNull(result.names().get(column)))));
    Map<String, String> options = new TreeMap<>(state.options());
    options.putAll(KEEP_ORDER);
    if (root.find(Join.class).stream().anyMatch(join -> join.keys().isEmpty())) {
      options.put("planner.enable_nljoin_for_scalar_only", "false");
    }
    return new DrillSql("WITH " + String.join(",\n", writer.steps) + "\n" + query, options);
  }

  private String alias(Column column) {
    String stem = column.name().replaceAll("[^A-Za-z0-9_]", "");
    return aliases.computeIfAbsent(column, c -> SqlExprs.name(stem + "_" + (aliases.size() + 1)));
  }

  /** How the columns of a step are written in a query that calls it {@code as}. */
  private Map<Column, String> from(Op input, String as) {
    Map<Column, String> columns = new HashMap<>();
    input.columns().forEach(column -> columns.put(column, as + "." + alias(column)));
    return columns;
  }

  private String select(
      List<Item> items, Map<Column, String> columns, Function<Column, String> names) {
    return "SELECT "
        + PlanText.list(
            items.stream()
                .map(
                    item ->
                        SqlExprs.write(item.expr(), columns) + " AS " + names.apply(item.column()))
                .toList());
  }

  /** A step has no order, so the projects, filters and limits above a sort repeat its ORDER BY. */
  private String ordered(Op top, Function<Column, String> names) {
    List<Item> items = Ops.passing(top);
    Op op = top;
    Op.Limit limit = null;
    List<Expr> conditions = new ArrayList<>();
    for (;
        op instanceof Op.Project || op instanceof Op.Limit || op instanceof Op.Filter;
        op = op.inputs().get(0)) {
      if ((op instanceof Op.Limit && (limit != null || !conditions.isEmpty()))
          || (op instanceof Op.Filter && order(op).isEmpty())) {
        break;
      }
      Map<Column, Expr> definitions = Exprs.definitions(OpParts.items(op));
      UnaryOperator<Expr> inline =
          expr ->
              Exprs.inline(expr, definitions)
                  .orElseThrow(
                      () ->
                          new RefusedException("toSql: " + expr + " reads into a computed value."));
      items = items.stream().map(item -> item.withExpr(inline.apply(item.expr()))).toList();
      conditions.replaceAll(inline);
      conditions.addAll(op instanceof Op.Filter filter ? List.of(filter.condition()) : List.of());
      limit = op instanceof Op.Limit own ? own : limit;
    }
    Op source = op instanceof Op.Sort sort ? sort.input() : op;
    Map<Column, String> columns = from(source, "t");
    List<SortKey> order =
        order(op).stream()
            .takeWhile(key -> columns.keySet().containsAll(key.expr().columns()))
            .toList();
    return select(items, columns, names)
        + " FROM "
        + step(source)
        + " t"
        + (conditions.isEmpty() ? "" : " WHERE " + SqlExprs.write(Exprs.and(conditions), columns))
        + orderBy(order, columns)
        + (limit == null || limit.count() < 0 ? "" : " LIMIT " + limit.count())
        + (limit == null || limit.offset() == 0 ? "" : " OFFSET " + limit.offset());
  }

  private static List<SortKey> order(Op op) {
    return op instanceof Op.Sort sort
        ? sort.keys()
        : op instanceof Op.Project || op instanceof Op.Limit || op instanceof Op.Filter
            ? order(op.inputs().get(0))
            : List.of();
  }

  private static String orderBy(List<SortKey> keys, Map<Column, String> columns) {
    return keys.isEmpty()
        ? ""
        : " ORDER BY "
            + PlanText.list(
                keys.stream()
                    .map(
                        key ->
                            SqlExprs.write(key.expr(), columns)
                                + (key.descending() ? " DESC" : "")
                                + (key.nullsFirst() ? " NULLS FIRST" : " NULLS LAST"))
                    .toList());
  }

  /** Adds the step for an operator, and gives its name. */
  private String step(Op op) {
    if (op instanceof Op.Sort sort) {
      return step(sort.input());
    }
    String query = query(op);
    steps.add("s" + (steps.size() + 1) + " AS (" + query + ")");
    return "s" + steps.size();
  }

  private String query(Op op) {
    if (op instanceof Op.Scan scan) {
      Map<Column, String> columns = new HashMap<>();
      scan.outputs().forEach(column -> columns.put(column, "t." + SqlExprs.name(column.name())));
      return (columns.isEmpty()
              ? "SELECT 1 AS one"
              : select(Ops.passing(scan), columns, this::alias))
          + " FROM "
          + tables.from(scan);
    } else if (op instanceof Op.Limit) {
      return ordered(op, this::alias);
    } else if (op instanceof Join join) {
      return join(join);
    } else if (op instanceof Op.SetOp set) {
      return set.branches().stream()
          .map(
              branch ->
                  select(
                          IntStream.range(0, set.outputs().size())
                              .mapToObj(
                                  i -> Item.of(set.outputs().get(i), branch.columns().get(i).ref()))
                              .toList(),
                          from(branch, "t"),
                          this::alias)
                      + " FROM "
                      + step(branch)
                      + " t")
          .collect(Collectors.joining(" " + set.kind() + (set.all() ? " ALL " : " ")));
    } else if (!(op instanceof Op.Unary)) {
      throw new RefusedException("toSql: " + PlanText.place(op) + " has no SQL that Replan knows.");
    }
    Op input = op.inputs().get(0);
    Map<Column, String> columns = from(input, "t");
    String from = " FROM " + step(input) + " t";
    if (op instanceof Op.Filter filter) {
      return select(Ops.passing(op), columns, this::alias)
          + from
          + " WHERE "
          + SqlExprs.write(filter.condition(), columns);
    } else if (op instanceof Op.Window window) {
      return select(Ops.passing(input), columns, this::alias)
          + window.calls().stream()
              .map(
                  call ->
                      ", "
                          + SqlExprs.write(call.expr(), columns)
                          + over(window, call.expr(), columns)
                          + " AS "
                          + alias(call.column()))
              .collect(Collectors.joining())
          + from;
    }
    List<Item> keys = op instanceof Op.Aggregate aggregate ? aggregate.keys() : List.of();
    return select(OpParts.items(op), columns, this::alias)
        + from
        + (keys.isEmpty()
            ? ""
            : " GROUP BY "
                + PlanText.list(
                    keys.stream().map(key -> SqlExprs.write(key.expr(), columns)).toList()));
  }

  private static String over(Op.Window window, Expr call, Map<Column, String> columns) {
    if (call.isCall("$sum0")) {
      throw new RefusedException(
          "toSql: " + PlanText.place(window) + " has a function that SQL lacks.");
    }
    JsonNode fields = window.meta().fields().reveal();
    if (Stream.of("start", "end")
        .map(fields::path)
        .anyMatch(
            bound -> !bound.path("unbounded").asBoolean() && bound.path("offset").asLong() != 0)) {
      throw new RefusedException(
          "toSql: "
              + PlanText.place(window)
              + " has a frame of so many rows, which cannot be written.");
    }
    boolean framed =
        !window.order().isEmpty()
            && Stream.of("count", "sum", "min", "max", "avg", "first_value", "last_value")
                .anyMatch(call::isCall);
    String frame =
        (fields.path("frameUnitsRows").asBoolean() ? " ROWS" : " RANGE")
            + " BETWEEN "
            + (fields.at("/start/unbounded").asBoolean() ? "UNBOUNDED PRECEDING" : "CURRENT ROW")
            + " AND "
            + (fields.at("/end/unbounded").asBoolean() ? "UNBOUNDED FOLLOWING" : "CURRENT ROW");
    String partition =
        window.partition().isEmpty()
            ? ""
            : "PARTITION BY "
                + PlanText.list(
                    window.partition().stream().map(key -> SqlExprs.write(key, columns)).toList());
    return " OVER ("
        + (partition + orderBy(window.order(), columns) + (framed ? frame : "")).strip()
        + ")";
  }

  private String join(Join join) {
    Map<Column, String> columns = from(join.left(), "l");
    columns.putAll(from(join.right(), "r"));
    String select =
        select(Ops.passing(join), columns, this::alias) + " FROM " + step(join.left()) + " l";
    String right = step(join.right()) + " r";
    if (join.kind() == Join.Kind.SEMI && join.keys().stream().noneMatch(Join.Key::nullSafe)) {
      Function<Function<Join.Key, Expr>, String> side =
          of ->
              PlanText.list(
                  join.keys().stream().map(key -> SqlExprs.write(of.apply(key), columns)).toList());
      return select
          + " WHERE ("
          + side.apply(Join.Key::left)
          + ") IN (SELECT "
          + side.apply(Join.Key::right)
          + " FROM "
          + right
          + ")";
    }
    List<String> conditions =
        Ops.concat(
            join.keys().stream()
                .map(
                    key ->
                        SqlExprs.write(key.left(), columns)
                            + (key.nullSafe() ? " IS NOT DISTINCT FROM " : " = ")
                            + SqlExprs.write(key.right(), columns))
                .toList(),
            Exprs.conjuncts(join.residual()).stream()
                .map(conjunct -> SqlExprs.write(conjunct, columns))
                .toList());
    String on = conditions.isEmpty() ? "TRUE" : String.join(" AND ", conditions);
    return join.kind() == Join.Kind.SEMI
        ? select + " WHERE EXISTS (SELECT 1 FROM " + right + " WHERE " + on + ")"
        : select + " " + join.kind() + " JOIN " + right + " ON " + on;
  }
}
