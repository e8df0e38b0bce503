package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Decides which expressions may be shown rows that they did not see before. */
public final class Safety {
  private static final Pattern TOTAL =
      Pattern.compile(
          "(?i)boolean(And|Or)|not|if|equal|not_equal|(less|greater)_than(_or_equal_to)?"
              + "|is(not)?(null|true|false)|upper|lower|length|char_length|concat|concatOperator"
              + "|substr|substring|[blr]trim|hash(32|64)(AsDouble)?");
  private static final Pattern ARITHMETIC =
      Pattern.compile("(?i)add|subtract|multiply|negative|abs|casthigh");
  private static final Pattern CALENDAR =
      Pattern.compile("(?i)extract\\w+|date_trunc_\\w+|date_add|date_sub");

  /** Functions that can fail, but give the same answer every time. */
  private static final Pattern PARTIAL =
      Pattern.compile(
          "(?i)divide|div|mod|modulo|sqrt|power|pow|exp|log|log10|ln|round|trunc|floor|ceil|ceiling|sign"
              + "|i?like|similar|similar_to|regexp_\\w+|to_(char|date|time|timestamp|number)|isdate"
              + "|convert_(from|to)\\w*|replace|repeat|[lr]pad|left|right|position|strpos|split_part"
              + "|initcap|reverse|date_?diff|timestampdiff\\w*|count|sum|\\$sum0|min|max|single_value");

  private final Types types;

  public Safety(Types types) {
    this.types = types;
  }

  public Types types() {
    return types;
  }

  /** Whether an expression is deterministic and can fail on no row. */
  public boolean isSafe(Expr expr) {
    return !Exprs.any(expr, this::isRisky);
  }

  /** The same for an aggregate call. Drill sums text by casting it. */
  public boolean isSafeAggregate(Expr call) {
    boolean sums = call.isCall("sum") || call.isCall("$sum0");
    return call.operands().stream().allMatch(e -> isSafe(e) && (!sums || types.isNumber(e)));
  }

  /** Whether an expression is known to give the same answer for the same row. */
  public static boolean isDeterministic(Expr expr) {
    return !Exprs.any(
        expr,
        e ->
            e instanceof Expr.Call call
                && Stream.of(TOTAL, ARITHMETIC, PARTIAL, CALENDAR)
                    .noneMatch(p -> p.matcher(call.name()).matches()));
  }

  /** Whether a second run of a subtree gives the same rows. */
  public static boolean isRepeatable(Op subtree) {
    return subtree.find(Op.class).stream()
        .noneMatch(
            op ->
                op instanceof Op.Limit
                    || op instanceof Op.Window
                    || op instanceof Op.Opaque
                    || !op.expressions().stream().allMatch(Safety::isDeterministic));
  }

  private boolean isRisky(Expr expr) {
    if (expr instanceof Expr.Cast cast) {
      return !isSafeCast(cast);
    }
    if (!(expr instanceof Expr.Call call) || TOTAL.matcher(call.name()).matches()) {
      return false;
    }
    List<Expr> args = call.args();
    if (call.isCall("like") || call.isCall("ilike") || call.isCall("regexp_matches")) {
      return args.size() != 2 || !(args.get(1) instanceof Expr.Literal);
    } else if (call.isCall("divide")) {
      return args.size() != 2
          || !types.of(args.get(0)).equals("FLOAT8")
          || !(args.get(1) instanceof Expr.Literal divisor
              && divisor.type() == Expr.Literal.Type.INTEGER
              && !divisor.value().matches("-?0+"));
    } else if (ARITHMETIC.matcher(call.name()).matches()) {
      return !args.stream().allMatch(types::isNumber) && !args.stream().allMatch(this::isTemporal);
    }
    return !CALENDAR.matcher(call.name()).matches() || !args.stream().allMatch(this::isTemporal);
  }

  private boolean isTemporal(Expr expr) {
    return types.of(expr).matches("DATE|TIME.*|INTERVAL.*");
  }

  private boolean isSafeCast(Expr.Cast cast) {
    String to = types.of(cast);
    if (cast.input() instanceof Expr.Literal literal) {
      return literal.type() != Expr.Literal.Type.TEXT
          || to.matches("VARCHAR|VARBINARY")
          || to.startsWith("INTERVAL")
          || (to.matches("VARDECIMAL|FLOAT.")
              && literal.value().matches("-?\\d+(\\.\\d+)?(E[+-]?\\d+)?"));
    }
    if (to.equals("VARCHAR")) {
      return true;
    }
    String from = types.of(cast.input());
    return switch (to) {
      case "FLOAT8" -> types.isNumber(cast.input());
      case "BIGINT" -> from.equals("INT") || from.equals(to);
      case "DATE", "TIMESTAMP" -> from.equals("DATE") || from.equals("TIMESTAMP");
      case "VARDECIMAL" -> false;
      default -> from.equals(to);
    };
  }
}
