package io.replan.drill.internal.sql;

import io.replan.internal.ExprText;
import io.replan.model.Column;
import io.replan.model.Expr;
import java.time.Instant;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes expressions as Drill SQL. */
public final class SqlExprs {
  private static final Map<String, String> POSTFIX =
      Map.of(
          "isnull",
          "IS NULL",
          "isnotnull",
          "IS NOT NULL",
          "istrue",
          "IS TRUE",
          "isnottrue",
          "IS NOT TRUE",
          "isfalse",
          "IS FALSE",
          "isnotfalse",
          "IS NOT FALSE");

  private SqlExprs() {}

  public static String name(String name) {
    return "`" + name.replace("`", "``") + "`";
  }

  public static String text(String value) {
    return "'" + value.replace("'", "''") + "'";
  }

  /** {@code columns} has the SQL of each column. */
  static String write(Expr expr, Map<Column, String> columns) {
    if (expr instanceof Expr.Ref ref) {
      return columns.get(ref.column())
          + ref.path().stream()
              .map(step -> "[" + (step instanceof Integer ? step : text(step.toString())) + "]")
              .collect(Collectors.joining());
    } else if (expr instanceof Expr.Literal literal) {
      return switch (literal.type()) {
        case TEXT -> text(literal.value());
        case DOUBLE ->
            literal.value().toUpperCase(Locale.ROOT).contains("E")
                ? literal.value()
                : literal.value() + "E0";
        default -> literal.value().toUpperCase(Locale.ROOT);
      };
    } else if (expr instanceof Expr.Cast cast) {
      return constant(cast)
          .orElseGet(
              () -> "CAST(" + write(cast.input(), columns) + " AS " + type(cast.type()) + ")");
    }
    return call(
        ((Expr.Call) expr).name(),
        expr.operands().stream().map(operand -> write(operand, columns)).toList());
  }

  private static String call(String function, List<String> args) {
    String name = function.toLowerCase(Locale.ROOT);
    String operator =
        name.equals("concatoperator")
            ? "||"
            : name.equals("like") && args.size() == 2 ? "LIKE" : ExprText.INFIX.get(function);
    if (operator != null) {
      return "(" + String.join(" " + operator.toUpperCase(Locale.ROOT) + " ", args) + ")";
    } else if (POSTFIX.containsKey(name)) {
      return "(" + args.get(0) + " " + POSTFIX.get(name) + ")";
    } else if (name.matches(
        "extract(year|quarter|month|week|day|hour|minute|second|epoch|dow|doy)")) {
      return "EXTRACT("
          + name.substring("extract".length()).toUpperCase(Locale.ROOT)
          + " FROM "
          + args.get(0)
          + ")";
    } else if (name.startsWith("date_trunc_")) {
      return "DATE_TRUNC("
          + text(name.substring("date_trunc_".length()))
          + ", "
          + args.get(0)
          + ")";
    }
    return switch (name) {
      case "if" ->
          "CASE WHEN " + args.get(0) + " THEN " + args.get(1) + " ELSE " + args.get(2) + " END";
      case "not" -> "(NOT " + args.get(0) + ")";
      case "negative" -> "(- " + args.get(0) + ")";
      case "like" -> "(" + args.get(0) + " LIKE " + args.get(1) + " ESCAPE " + args.get(2) + ")";
      case "similar", "similar_to" ->
          "("
              + args.get(0)
              + " SIMILAR TO "
              + String.join(" ESCAPE ", args.subList(1, args.size()))
              + ")";
      case "$sum0" -> "COALESCE(SUM(" + args.get(0) + "), 0)";
      case "row_number", "rank", "dense_rank", "cume_dist", "percent_rank" ->
          name.toUpperCase(Locale.ROOT) + "()";
      case "count",
          "sum",
          "min",
          "max",
          "substring",
          "floor",
          "ceil",
          "lead",
          "lag",
          "ntile",
          "first_value",
          "last_value",
          "mod",
          "upper",
          "lower",
          "abs" ->
          name.toUpperCase(Locale.ROOT) + "(" + String.join(", ", args) + ")";
      default -> name(function) + "(" + String.join(", ", args) + ")";
    };
  }

  /** Dates and intervals, which a plan holds as casts of milliseconds and of ISO periods. */
  private static Optional<String> constant(Expr.Cast cast) {
    if (!(cast.input() instanceof Expr.Literal literal)) {
      return Optional.empty();
    } else if (literal.type() == Expr.Literal.Type.INTEGER
        && cast.type().matches("DATE|TIME|TIMESTAMP")) {
      LocalDateTime moment =
          LocalDateTime.ofInstant(
              Instant.ofEpochMilli(Long.parseLong(literal.value())), ZoneOffset.UTC);
      String time = DateTimeFormatter.ISO_LOCAL_TIME.format(moment);
      return Optional.of(
          cast.type()
              + " "
              + text(
                  cast.type().equals("TIME")
                      ? time
                      : moment.toLocalDate() + (cast.type().equals("DATE") ? "" : " " + time)));
    }
    Matcher period = Pattern.compile("P(-?\\d{1,9})([MD])").matcher(literal.value());
    return cast.type().startsWith("INTERVAL") && period.matches()
        ? Optional.of(
            "INTERVAL "
                + text(period.group(1))
                + (period.group(2).equals("M") ? " MONTH(9)" : " DAY(9)"))
        : Optional.empty();
  }

  private static String type(String type) {
    return switch (type) {
      case "FLOAT4" -> "FLOAT";
      case "FLOAT8" -> "DOUBLE";
      case "BIT" -> "BOOLEAN";
      case "INTERVALDAY" -> "INTERVAL SECOND";
      case "INTERVALYEAR" -> "INTERVAL YEAR";
      default -> type.replace("VARDECIMAL", "DECIMAL");
    };
  }
}
