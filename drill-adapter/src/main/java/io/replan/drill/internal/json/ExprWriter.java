package io.replan.drill.internal.json;

import io.replan.ReplanException;
import io.replan.model.Column;
import io.replan.model.Expr;
import java.util.List;
import java.util.Map;
import java.util.function.BooleanSupplier;
import java.util.regex.Pattern;

/** Writes expressions in Drill's syntax, with the names that columns have at one operator. */
public final class ExprWriter {
  private static final Pattern WORD = Pattern.compile("[A-Za-z_$][A-Za-z0-9_$]*");
  private static final Pattern TYPE =
      Pattern.compile("[A-Z][A-Z0-9]*(\\(\\d+(, ?\\d+)?\\))?( repeat)?");
  private static final Pattern BARE =
      Pattern.compile("-?\\d+(\\.\\d*)?([eE][+-]?\\d+)?|true|false");

  private final Map<Column, String> names;
  private final BooleanSupplier open;

  /** {@code open} tells whether the input may hold columns beyond those named. */
  public ExprWriter(Map<Column, String> names, BooleanSupplier open) {
    this.names = names;
    this.open = open;
  }

  public String write(Expr expr) {
    StringBuilder out = new StringBuilder();
    write(expr, out);
    return out.toString();
  }

  public static String quote(String value, char quote) {
    return quote + value.replace("\\", "\\\\").replace(String.valueOf(quote), "\\" + quote) + quote;
  }

  private void write(Expr expr, StringBuilder out) {
    if (expr instanceof Expr.Ref ref) {
      reference(ref, out);
    } else if (expr instanceof Expr.Literal literal) {
      out.append(
          switch (literal.type()) {
            case TEXT -> quote(literal.value(), '\'');
            case NULL -> nothing();
            default -> checked(literal.value(), BARE, "number or truth value");
          });
    } else if (expr instanceof Expr.Cast cast) {
      write(cast.input(), out.append("cast(("));
      out.append(") as ").append(checked(cast.type(), TYPE, "type")).append(')');
    } else if (expr.isCall("if") && expr.operands().size() == 3) {
      write(expr.operands().get(0), out.append("(if ("));
      write(expr.operands().get(1), out.append(") then ("));
      write(expr.operands().get(2), out.append(") else ("));
      out.append(") end)");
    } else {
      // Drill reads the lower-case word as a keyword.
      out.append(
              expr.isCall("repeat")
                  ? "REPEAT"
                  : checked(((Expr.Call) expr).name(), WORD, "function name"))
          .append('(');
      for (int i = 0; i < expr.operands().size(); i++) {
        write(expr.operands().get(i), i == 0 ? out : out.append(", "));
      }
      out.append(')');
    }
  }

  /** Drill has no null literal. It reads any column that does not exist as NULL. */
  private String nothing() {
    return open.getAsBoolean() || names.values().stream().anyMatch("NULL"::equalsIgnoreCase)
        ? "`" + Scope.NO_SUCH_COLUMN + "`"
        : "NULL";
  }

  private void reference(Expr.Ref ref, StringBuilder out) {
    String name = names.getOrDefault(ref.column(), ref.column().name());
    List<Object> path = ref.path();
    if (ref.column().isStar() && !path.isEmpty()) {
      name = name.substring(0, name.indexOf("**")) + path.get(0);
      path = path.subList(1, path.size());
    }
    out.append(quote(name, '`'));
    path.forEach(
        step ->
            out.append(
                step instanceof Integer ? "[" + step + "]" : "." + quote(step.toString(), '`')));
  }

  private static String checked(String text, Pattern form, String what) {
    if (!form.matcher(text).matches()) {
      throw new ReplanException("\"" + text + "\" is not a " + what + " that Drill can read.");
    }
    return text;
  }
}
