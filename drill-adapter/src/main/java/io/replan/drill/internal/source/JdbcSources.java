package io.replan.drill.internal.source;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import io.replan.RefusedException;
import io.replan.drill.internal.json.ExprWriter;
import io.replan.drill.internal.json.Pops;
import io.replan.drill.internal.json.Scans;
import io.replan.internal.ExprText;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.DropUnusedColumns;
import io.replan.internal.rewrite.KeyLink;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/**
 * Edits the SQL of a {@code jdbc-scan}. A condition goes to the database only if it keeps at least
 * the rows that Drill's would under any collation, and Drill's own filter stays.
 */
public final class JdbcSources {
  /** The longest IN list, which is Oracle's limit. */
  static final int MOST_KEYS = 1000;

  private static final Set<String> COMPARISONS = Set.of("=", "<>", "<", "<=", ">", ">=");

  private JdbcSources() {}

  static boolean isJdbc(Op.Scan scan) {
    return Pops.of(scan).equals("jdbc-scan");
  }

  private static String sql(Op.Scan scan) {
    if (!isJdbc(scan)) {
      throw new RefusedException(scan.name() + " is not read over JDBC.");
    }
    return scan.meta().fields().reveal().path("sql").asText();
  }

  public static Op replace(Op root, Op.Scan scan, String sql) {
    return sql(scan).equals(sql)
        ? root
        : Ops.replace(root, scan, Scans.withField(scan, "sql", TextNode.valueOf(sql)));
  }

  /** Columns are bound by position, so the SQL can be wrapped only if it gives them their names. */
  static void requireWrappable(Op.Scan scan) {
    String sql = sql(scan);
    boolean plain =
        sql.matches("(?is)\\s*SELECT \\*\\s+FROM (?!.*\\b(JOIN|SELECT)\\b)[^,]*?(\\sWHERE\\s.*)?");
    if (sql.matches("(?is).*\\bORDER\\s+BY\\b.*")
        || scan.outputs().isEmpty()
        || !scan.outputs().stream()
            .allMatch(
                column ->
                    !column.isStar() && (plain || sql.contains(quote(scan, column.name()))))) {
      throw new RefusedException(
          "the SQL of "
              + scan.name()
              + " sorts, or does not name its columns, so it cannot be wrapped. Use sourceSql.");
    }
  }

  /** Gives the source the filters on its table, and only the columns that the plan uses. */
  public static Op push(Op root, Op.Scan scan) {
    requireWrappable(scan);
    List<String> conditions = new ArrayList<>();
    for (Op op : Ops.path(KeyLink.table(root, scan), scan)) {
      if (op instanceof Op.Filter filter) {
        Exprs.conjuncts(filter.condition())
            .forEach(
                c ->
                    condition(c, scan)
                        .filter(text -> !sql(scan).contains(text))
                        .ifPresent(conditions::add));
      }
    }
    Op.Scan narrowable =
        new Op.Scan(
            scan.meta(), scan.name(), scan.location(), scan.outputs(), false, true, scan.splits());
    Op pruned = DropUnusedColumns.apply(Ops.replace(root, scan, narrowable));
    Op.Scan used = Tables.scan(pruned, scan.name());
    if (conditions.isEmpty() && used.outputs().size() == scan.outputs().size()) {
      return root;
    }
    return Ops.replace(pruned, used, wrapped(scan.withOutputs(used.outputs()), conditions));
  }

  /** The scan with an IN list; unchanged if the keys are too many or cannot be written exactly. */
  static Op.Scan withKeys(Op.Scan scan, String column, List<?> keys) {
    List<String> literals = keys.stream().flatMap(key -> literal(key).stream()).sorted().toList();
    if (keys.size() > MOST_KEYS || literals.size() < keys.size()) {
      return scan;
    }
    String name =
        scan.outputs().stream()
            .map(Column::name)
            .filter(column::equalsIgnoreCase)
            .findFirst()
            .orElseThrow();
    return wrapped(
        scan,
        List.of(
            keys.isEmpty()
                ? "1 = 0"
                : quote(scan, name) + " IN (" + String.join(", ", literals) + ")"));
  }

  private static Op.Scan wrapped(Op.Scan scan, List<String> conditions) {
    String sql =
        "SELECT "
            + scan.outputs().stream()
                .map(column -> quote(scan, column.name()))
                .collect(Collectors.joining(", "))
            + "\nFROM ("
            + sql(scan)
            + "\n) "
            + quote(scan, "t")
            + (conditions.isEmpty() ? "" : "\nWHERE " + String.join(" AND ", conditions));
    ArrayNode columns = JsonNodeFactory.instance.arrayNode();
    scan.outputs().forEach(column -> columns.add(ExprWriter.quote(column.name(), '`')));
    return Scans.withField(Scans.withField(scan, "sql", TextNode.valueOf(sql)), "columns", columns);
  }

  /** A name in the quotes that the scan's SQL uses already. */
  private static String quote(Op.Scan scan, String name) {
    Matcher first = Pattern.compile("[\"`\\[]").matcher(sql(scan));
    String open = first.find() ? first.group() : "\"";
    String close = open.equals("[") ? "]" : open;
    return open + name.replace(close, close + close) + close;
  }

  private static Optional<String> condition(Expr expr, Op.Scan scan) {
    if (!(expr instanceof Expr.Call call) || call.args().isEmpty()) {
      return Optional.empty();
    }
    String operator = ExprText.INFIX.getOrDefault(call.name(), "");
    if (operator.equals("and") || operator.equals("or")) {
      List<String> parts =
          call.args().stream().flatMap(arg -> condition(arg, scan).stream()).toList();
      return parts.isEmpty() || (operator.equals("or") && parts.size() < call.args().size())
          ? Optional.empty()
          : Optional.of(
              "(" + String.join(" " + operator.toUpperCase(Locale.ROOT) + " ", parts) + ")");
    }
    Column column = call.args().get(0).asColumn();
    if (column == null || !scan.outputs().contains(column)) {
      return Optional.empty();
    }
    String name = quote(scan, column.name());
    if (call.isCall("isnull") || call.isCall("isnotnull")) {
      return Optional.of(name + (call.isCall("isnull") ? " IS NULL" : " IS NOT NULL"));
    }
    return !COMPARISONS.contains(operator)
        ? Optional.empty()
        : value(call.args().get(1))
            .filter(value -> operator.equals("=") || !(value instanceof String))
            .flatMap(JdbcSources::literal)
            .map(text -> name + " " + operator + " " + text);
  }

  private static Optional<Object> value(Expr expr) {
    if (expr instanceof Expr.Cast cast
        && cast.input() instanceof Expr.Literal literal
        && literal.type() != Expr.Literal.Type.NULL) {
      return cast.type().matches("VARDECIMAL.*|BIGINT")
              && literal.value().matches("-?\\d+(\\.\\d+)?")
          ? Optional.of(new BigDecimal(literal.value()))
          : ExprText.date(cast).map(Object.class::cast);
    }
    if (!(expr instanceof Expr.Literal literal)) {
      return Optional.empty();
    }
    return switch (literal.type()) {
      case INTEGER, DOUBLE -> Optional.of(new BigDecimal(literal.value()));
      case TEXT -> Optional.of(literal.value());
      default -> Optional.empty();
    };
  }

  /** A constant that every database reads alike. Backslashes and other scripts are not. */
  private static Optional<String> literal(Object value) {
    if (value instanceof String text) {
      return text.matches("[ -\\[\\]-~]+")
          ? Optional.of("'" + text.replace("'", "''") + "'")
          : Optional.empty();
    } else if (value instanceof LocalDate day) {
      return Optional.of("{d '" + day + "'}");
    } else if (value instanceof Double number
        && number == Math.rint(number)
        && Math.abs(number) < 1e15) {
      return Optional.of(Long.toString(number.longValue()));
    }
    return value instanceof Integer || value instanceof Long || value instanceof BigDecimal
        ? Optional.of(new BigDecimal(value.toString()).toPlainString())
        : Optional.empty();
  }
}
