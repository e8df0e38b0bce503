package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.internal.Lineage;
import io.replan.internal.PlanText;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Works out types where a rewrite depends on them, and probes a table only when it must. */
public final class Types {
  /** The type of a value that nothing is known about. */
  public static final String UNKNOWN = "ANY";

  private static final List<String> NUMBERS =
      List.of("INT", "BIGINT", "VARDECIMAL", "FLOAT4", "FLOAT8");

  private final Op root;
  private final Probe probe;
  private @Nullable Lineage lineage;

  public Types(Op root, Probe probe) {
    this.root = root;
    this.probe = probe;
  }

  public String of(Expr expr) {
    if (expr instanceof Expr.Ref ref) {
      return ofColumn(ref);
    } else if (expr instanceof Expr.Cast cast) {
      return cast.type().replaceFirst("\\(.*", "");
    } else if (expr instanceof Expr.Literal literal) {
      return switch (literal.type()) {
        case INTEGER ->
            new BigInteger(literal.value()).bitLength() < Integer.SIZE ? "INT" : "BIGINT";
        case DOUBLE -> "FLOAT8";
        case TEXT -> "VARCHAR";
        case BOOLEAN -> "BIT";
        case NULL -> UNKNOWN;
      };
    }
    List<Expr> args = expr.operands();
    String name = ((Expr.Call) expr).name().toLowerCase(Locale.ROOT);
    return switch (name) {
      case "count", "extractyear", "extractmonth", "extractday", "extractquarter" -> "BIGINT";
      case "min", "max", "add", "subtract", "multiply", "divide", "negative", "abs" -> common(args);
      case "sum", "$sum0" -> widened(common(args));
      case "casthigh" -> common(args).equals("VARDECIMAL") ? "VARDECIMAL" : "FLOAT8";
      case "if" -> common(args.stream().skip(1).filter(e -> !e.equals(Expr.NULL)).toList());
      case "substr", "substring", "upper", "lower", "concat", "concatoperator", "btrim" ->
          "VARCHAR";
      default -> UNKNOWN;
    };
  }

  private static String widened(String type) {
    return type.equals("INT") ? "BIGINT" : type.equals("FLOAT4") ? "FLOAT8" : type;
  }

  private String ofColumn(Expr.Ref ref) {
    if (lineage == null) {
      lineage = new Lineage(root);
    }
    Op.Scan scan = lineage.scan(ref.column());
    if (scan != null) {
      return probe.type(scan, ref).orElse(UNKNOWN);
    }
    List<Expr> definitions = new ArrayList<>();
    for (Expr definition : lineage.definitions(ref.column())) {
      definitions.add(Exprs.inline(ref, Map.of(ref.column(), definition)).orElse(Expr.NULL));
    }
    return common(definitions);
  }

  private String common(List<Expr> exprs) {
    Set<String> types = exprs.stream().map(this::of).collect(Collectors.toSet());
    if (types.size() == 1) {
      return types.iterator().next();
    }
    return NUMBERS.containsAll(types)
        ? types.stream().max(Comparator.comparing(NUMBERS::indexOf)).orElse(UNKNOWN)
        : UNKNOWN;
  }

  public boolean isNumber(Expr expr) {
    return NUMBERS.contains(of(expr));
  }

  /**
   * Whether equality between these values is exact, and so transitive. It is not once a value is
   * converted: two different BIGINTs can equal one double.
   */
  public boolean compareExactly(Collection<? extends Expr> exprs) {
    Set<String> types = new HashSet<>();
    for (Expr expr : exprs) {
      String type = of(expr);
      types.add(type.equals("INT") ? "BIGINT" : type);
      if (type.equals(UNKNOWN) || types.size() > 1) {
        return false;
      }
    }
    return true;
  }

  /** Why {@link #compareExactly} said no. */
  public String mismatch(Collection<? extends Expr> exprs) {
    String types =
        PlanText.list(
            exprs.stream()
                .map(e -> e + " is " + of(e).replace(UNKNOWN, "of unknown type"))
                .toList());
    return "the keys may not compare exactly (" + types + ")";
  }
}
