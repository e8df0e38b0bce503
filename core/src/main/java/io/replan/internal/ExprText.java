package io.replan.internal;

import io.replan.model.Expr;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;

/** Writes an expression for people to read. */
public final class ExprText {
  /** SQL's operator for each function that has one. */
  public static final Map<String, String> INFIX =
      Map.ofEntries(
          Map.entry(Exprs.AND, "and"),
          Map.entry(Exprs.OR, "or"),
          Map.entry("equal", "="),
          Map.entry("not_equal", "<>"),
          Map.entry("less_than", "<"),
          Map.entry("less_than_or_equal_to", "<="),
          Map.entry("greater_than", ">"),
          Map.entry("greater_than_or_equal_to", ">="),
          Map.entry("add", "+"),
          Map.entry("subtract", "-"),
          Map.entry("multiply", "*"),
          Map.entry("divide", "/"));

  private ExprText() {}

  public static String of(Expr expr) {
    if (expr instanceof Expr.Ref ref) {
      StringBuilder text = new StringBuilder(ref.column().name());
      ref.path()
          .forEach(step -> text.append(step instanceof Integer ? "[" + step + "]" : "." + step));
      return text.toString();
    } else if (expr instanceof Expr.Literal literal) {
      return literal.type() == Expr.Literal.Type.TEXT
          ? "'" + literal.value().replace("'", "''") + "'"
          : literal.value();
    } else if (expr instanceof Expr.Cast cast) {
      return date(cast)
          .map(day -> "date '" + day + "'")
          .orElseGet(() -> "cast(" + of(cast.input()) + " as " + cast.type() + ")");
    }
    Expr.Call call = (Expr.Call) expr;
    String operator = INFIX.get(call.name());
    boolean infix = operator != null && call.args().size() > 1;
    StringJoiner text =
        infix
            ? new StringJoiner(" " + operator + " ")
            : new StringJoiner(", ", call.name() + "(", ")");
    for (Expr arg : call.args()) {
      text.add(infix && rank(arg) <= rank(call) ? "(" + of(arg) + ")" : of(arg));
    }
    return text.toString();
  }

  /** The day, if this is a date constant, which plans hold as milliseconds. */
  public static Optional<LocalDate> date(Expr.Cast cast) {
    return cast.type().equals("DATE")
            && cast.input() instanceof Expr.Literal millis
            && millis.value().matches("-?\\d{1,15}")
            && millis.type() == Expr.Literal.Type.INTEGER
        ? Optional.of(
            LocalDate.ofEpochDay(Math.floorDiv(Long.parseLong(millis.value()), 86_400_000L)))
        : Optional.empty();
  }

  private static int rank(Expr expr) {
    return switch (expr instanceof Expr.Call call ? INFIX.getOrDefault(call.name(), "") : "") {
      case "or", "and" -> 1;
      case "+", "-" -> 3;
      case "*", "/" -> 4;
      case "" -> 5;
      default -> 2;
    };
  }
}
