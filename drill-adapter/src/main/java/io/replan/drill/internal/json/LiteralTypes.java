package io.replan.drill.internal.json;

import io.replan.internal.OpParts;
import io.replan.internal.PlanText;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/**
 * Pins each constant to the type that it has when Drill runs the SQL. Fragments below an exchange
 * travel as JSON for SQL too, so their constants already have it. The root fragment's do not: the
 * JSON drops their types, which the text plan keeps.
 */
final class LiteralTypes {
  private final TextPlan text;
  private final List<String> problems;

  LiteralTypes(TextPlan text, List<String> problems) {
    this.text = text;
    this.problems = problems;
  }

  Op pin(Op op) {
    Op pinned = Pops.isExchange(op) ? op : op.mapInputs(this::pin);
    String body = text.line(op.meta().id()).body();
    List<String> fields =
        op.inputs().stream()
            .flatMap(input -> text.line(input.meta().id()).fields().stream())
            .toList();
    if (pinned instanceof Op.Project project) {
      return new Op.Project(project.meta(), project.input(), pinItems(project, body, fields));
    } else if (pinned instanceof Op.Filter || pinned instanceof Op.Join) {
      return OpParts.map(
          pinned,
          expr -> expr instanceof Expr.Ref ? expr : pin(expr, body, fields, op),
          UnaryOperator.identity());
    }
    return pinned;
  }

  private List<Item> pinItems(Op.Project project, String body, List<String> fields) {
    List<String> parts = split(body);
    List<Item> items = new ArrayList<>();
    for (Item item : project.items()) {
      String part = parts.size() == project.items().size() ? parts.get(items.size()) : body;
      Expr expr =
          item.expr() instanceof Expr.Ref ? item.expr() : pin(item.expr(), part, fields, project);
      // Beside a star, Drill would drop an untyped NULL as a column that it cannot find.
      items.add(item.withExpr(expr.equals(Expr.NULL) ? new Expr.Cast(expr, "INT") : expr));
    }
    return items;
  }

  /** The expressions of {@code Project(a=[...], b=[...])}. */
  private static List<String> split(String body) {
    List<String> parts = new ArrayList<>();
    for (int at = body.indexOf("=["); at >= 0; at = body.indexOf("=[", at)) {
      int start = at + 2;
      boolean quoted = false;
      for (at = start;
          at < body.length()
              && (quoted || !(body.startsWith("], ", at) || body.startsWith("])", at)));
          at++) {
        quoted ^= body.charAt(at) == '\'';
        at = !quoted && body.startsWith("Sarg[", at) ? sargEnd(body, at) : at;
      }
      parts.add(body.substring(start, Math.min(at, body.length())));
    }
    return parts;
  }

  /** A range list has unbalanced brackets, and ends at a ] that no range starts after. */
  private static int sargEnd(String body, int start) {
    boolean quoted = false;
    for (int at = start; at < body.length(); at++) {
      quoted ^= body.charAt(at) == '\'';
      if (!quoted && (body.startsWith("])", at) || body.startsWith("]:", at))) {
        return at;
      }
    }
    return body.length();
  }

  private Expr pin(Expr expr, String printed, List<String> fields, Op op) {
    Map<String, List<String>> types = new HashMap<>();
    TextLiterals.in(printed, fields)
        .forEach(
            found -> types.computeIfAbsent(found.key(), k -> new ArrayList<>()).add(found.type()));
    Map<String, Integer> counts = new HashMap<>();
    eachLiteral(
        expr,
        literal -> {
          counts.merge(key(literal), 1, Integer::sum);
          return literal;
        });
    Map<String, Integer> seen = new HashMap<>();
    return eachLiteral(
        expr,
        literal -> {
          String key = key(literal);
          // The length of a text matters only to the type of a result.
          boolean matters = literal.type() != Expr.Literal.Type.TEXT || op instanceof Op.Project;
          List<String> candidates = matters ? types.getOrDefault(key, List.of("")) : List.of("");
          int index = seen.merge(key, 1, Integer::sum) - 1;
          if (candidates.size() == counts.getOrDefault(key, 0)) {
            return typed(literal, candidates.get(index));
          }
          List<Expr> choices =
              candidates.stream().map(type -> typed(literal, type)).distinct().toList();
          if (choices.size() > 1 && literal.type() != Expr.Literal.Type.TEXT) {
            problems.add(
                "the constant "
                    + literal
                    + " in "
                    + PlanText.place(op)
                    + " has several types, which the plan does not tell apart. Write its uses differently, or run the SQL.");
          }
          return choices.get(0);
        });
  }

  /** Dates and intervals are casts of a constant that the text shows in another form. */
  private static Expr eachLiteral(Expr expr, Function<Expr.Literal, Expr> edit) {
    if (expr instanceof Expr.Cast cast
        && cast.type().matches("DATE|TIME.*|INTERVAL.*")
        && cast.input() instanceof Expr.Literal) {
      return expr;
    }
    return expr instanceof Expr.Literal literal
        ? edit.apply(literal)
        : expr.mapOperands(operand -> eachLiteral(operand, edit));
  }

  private static String key(Expr.Literal literal) {
    return switch (literal.type()) {
      case INTEGER, DOUBLE -> TextLiterals.numberKey(literal.value());
      case TEXT -> "'" + literal.value();
      case NULL -> "null";
      case BOOLEAN -> literal.value();
    };
  }

  /** The constant, cast if the JSON's form would give it another type than Calcite's. */
  static Expr typed(Expr.Literal literal, String calciteType) {
    String type = drillType(calciteType);
    boolean needed =
        switch (literal.type()) {
          case NULL -> !type.isEmpty();
          case TEXT ->
              type.startsWith("VARCHAR(")
                  && !type.equals("VARCHAR(" + literal.value().length() + ")")
                  && calciteType.startsWith("VARCHAR");
          case INTEGER, DOUBLE ->
              type.matches("VARDECIMAL.*|FLOAT4")
                  || (type.equals("BIGINT")
                      && new BigDecimal(literal.value()).toBigInteger().bitLength() < Integer.SIZE);
          case BOOLEAN -> false;
        };
    if (!needed) {
      return literal;
    }
    if (literal.type() == Expr.Literal.Type.TEXT) {
      // Drill skips a cast to a longer text, and with it the length.
      return new Expr.Cast(new Expr.Cast(literal, "VARBINARY(65535)"), type);
    }
    // Digits in quotes do not pass through a double.
    boolean quote = type.startsWith("VARDECIMAL") && literal.type() != Expr.Literal.Type.NULL;
    return new Expr.Cast(
        quote ? Expr.of(new BigDecimal(literal.value()).toPlainString()) : literal, type);
  }

  private static String drillType(String type) {
    String name = type.replaceFirst("\\(.*", "");
    String size = type.substring(name.length());
    return switch (name) {
      case "DECIMAL" ->
          "VARDECIMAL"
              + (size.contains(",")
                  ? size
                  : size.isEmpty() ? "(38, 0)" : size.replace(")", ", 0)"));
      case "CHAR", "VARCHAR" -> "VARCHAR" + (size.isEmpty() ? "(65535)" : size);
      case "INTEGER" -> "INT";
      case "FLOAT" -> "FLOAT4";
      case "DOUBLE" -> "FLOAT8";
      case "BOOLEAN" -> "BIT";
      case "BIGINT", "DATE", "TIME", "TIMESTAMP" -> name;
      default ->
          name.matches("INTERVAL (YEAR|MONTH).*")
              ? "INTERVALYEAR"
              : name.startsWith("INTERVAL") ? "INTERVALDAY" : "";
    };
  }
}
