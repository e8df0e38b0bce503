package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.model.Expr;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A type to cast to, under Drill's name for it. */
record CastType(String name) {
  private static final Pattern SIZED =
      Pattern.compile("(?:VAR)?DECIMAL\\((\\d\\d?)(?:,(\\d\\d?))?\\)|VARCHAR\\(\\d{1,5}\\)");
  private static final String WHOLE = "VARDECIMAL(38, 0)";

  static CastType parse(String written) {
    String type = written.toUpperCase(Locale.ROOT).replace(" ", "");
    Matcher sized = SIZED.matcher(type);
    if (sized.matches() && sized.group(1) == null) {
      return new CastType(type);
    } else if (sized.matches()) {
      int precision = Integer.parseInt(sized.group(1));
      int scale = sized.group(2) == null ? 0 : Integer.parseInt(sized.group(2));
      if (precision >= Math.max(1, scale) && precision <= 38) {
        return new CastType("VARDECIMAL(" + precision + ", " + scale + ")");
      }
    }
    return new CastType(
        switch (type) {
          case "INT", "INTEGER" -> "INT";
          case "DOUBLE", "FLOAT8" -> "FLOAT8";
          case "FLOAT", "FLOAT4" -> "FLOAT4";
          case "VARCHAR" -> "VARCHAR(65535)";
          case "BIGINT", "DATE", "TIMESTAMP" -> type;
          default ->
              throw new RefusedException(
                  written
                      + " is not a type to cast to. Types: INT, BIGINT, FLOAT, DOUBLE, DECIMAL(p, s), VARCHAR, DATE, TIMESTAMP.");
        });
  }

  /** A cast that gives NULL where the plain one would fail. It tests the value's text first. */
  Expr orNull(Expr value) {
    if (name.startsWith("VARCHAR")) {
      return new Expr.Cast(value, name);
    }
    Expr text = Expr.call("btrim", new Expr.Cast(value, "VARCHAR(65535)"), Expr.of(" "));
    Expr cast = new Expr.Cast(text, name);
    return switch (name) {
      case "INT" -> whole(text, Integer.MIN_VALUE, Integer.MAX_VALUE);
      case "BIGINT" -> whole(text, Long.MIN_VALUE, Long.MAX_VALUE);
      case "FLOAT4", "FLOAT8" ->
          when(matches(text, "[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)([eE][+-]?[0-9]+)?"), cast);
      case "DATE", "TIMESTAMP" ->
          when(
              matches(
                  text,
                  "[0-9]{4}-[0-9]{1,2}-[0-9]{1,2}( ([01][0-9]|2[0-3])(:[0-5][0-9]){2}([.][0-9]{1,3})?)?"),
              when(Expr.call("isdate", text), cast));
      default -> decimal(text, cast);
    };
  }

  private Expr whole(Expr text, long least, long most) {
    Expr number = new Expr.Cast(text, WHOLE);
    Expr fits =
        Expr.call(
            Exprs.AND,
            Expr.call(
                "greater_than_or_equal_to",
                number,
                new Expr.Cast(Expr.of(Long.toString(least)), WHOLE)),
            Expr.call(
                "less_than_or_equal_to",
                number,
                new Expr.Cast(Expr.of(Long.toString(most)), WHOLE)));
    return when(matches(text, "[+-]?[0-9]{1,38}([.]0*)?"), when(fits, new Expr.Cast(number, name)));
  }

  /** The integer part must fit, also after rounding has carried into it. */
  private Expr decimal(Expr text, Expr cast) {
    String[] size = name.replaceAll("[^\\d,]", "").split(",");
    int scale = Integer.parseInt(size[1]);
    int digits = Integer.parseInt(size[0]) - scale;
    String carries = "(?![+-]?0*9{" + digits + "}[.]9{" + scale + "}[5-9])";
    return when(
        matches(text, carries + "(?=.*[0-9])[+-]?0*[0-9]{0," + digits + "}([.][0-9]*)?"), cast);
  }

  private static Expr matches(Expr text, String pattern) {
    return Expr.call("regexp_matches", text, Expr.of(pattern));
  }

  private Expr when(Expr condition, Expr value) {
    return Expr.call("if", condition, value, new Expr.Cast(Expr.NULL, name));
  }
}
