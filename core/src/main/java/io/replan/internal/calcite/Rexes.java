package io.replan.internal.calcite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.rewrite.Safety;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.apache.calcite.plan.Strong;
import org.apache.calcite.rel.type.RelDataType;
import org.apache.calcite.rel.type.RelDataTypeFactory;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.rex.RexCall;
import org.apache.calcite.rex.RexInputRef;
import org.apache.calcite.rex.RexLiteral;
import org.apache.calcite.rex.RexNode;
import org.apache.calcite.rex.RexUtil;
import org.apache.calcite.sql.SqlFunction;
import org.apache.calcite.sql.SqlFunctionCategory;
import org.apache.calcite.sql.SqlKind;
import org.apache.calcite.sql.fun.SqlStdOperatorTable;
import org.apache.calcite.sql.type.ReturnTypes;
import org.apache.calcite.sql.type.SqlTypeName;

/**
 * Converts expressions. Calcite sees AND, OR and equalities of columns, which its rules need. All
 * else is an opaque function, so that it cannot be simplified under types that nobody knows.
 */
final class Rexes {
  private static final Pattern COMPARISON =
      Pattern.compile("equal|not_equal|(less|greater)_than(_or_equal_to)?|i?like");
  private static final Map<SqlKind, String> FUNCTIONS =
      Map.ofEntries(
          Map.entry(SqlKind.AND, Exprs.AND),
          Map.entry(SqlKind.OR, Exprs.OR),
          Map.entry(SqlKind.NOT, "not"),
          Map.entry(SqlKind.EQUALS, "equal"),
          Map.entry(SqlKind.NOT_EQUALS, "not_equal"),
          Map.entry(SqlKind.LESS_THAN, "less_than"),
          Map.entry(SqlKind.LESS_THAN_OR_EQUAL, "less_than_or_equal_to"),
          Map.entry(SqlKind.GREATER_THAN, "greater_than"),
          Map.entry(SqlKind.GREATER_THAN_OR_EQUAL, "greater_than_or_equal_to"),
          Map.entry(SqlKind.IS_NULL, "isnull"),
          Map.entry(SqlKind.IS_NOT_NULL, "isnotnull"),
          Map.entry(SqlKind.IS_TRUE, "istrue"),
          Map.entry(SqlKind.IS_NOT_TRUE, "isnottrue"),
          Map.entry(SqlKind.IS_FALSE, "isfalse"),
          Map.entry(SqlKind.IS_NOT_FALSE, "isnotfalse"),
          Map.entry(SqlKind.PLUS, "add"),
          Map.entry(SqlKind.MINUS, "subtract"),
          Map.entry(SqlKind.TIMES, "multiply"));

  /** A function that only Replan understands: it knows how to rebuild its expression. */
  private static final class Opaque extends SqlFunction {
    private final Function<List<Expr>, Expr> rebuild;
    private final boolean deterministic;

    Opaque(
        String name, RelDataType type, boolean deterministic, Function<List<Expr>, Expr> rebuild) {
      super(
          name,
          SqlKind.OTHER_FUNCTION,
          ReturnTypes.explicit(type),
          null,
          null,
          SqlFunctionCategory.USER_DEFINED_FUNCTION);
      this.rebuild = rebuild;
      this.deterministic = deterministic;
    }

    @Override
    public boolean isDeterministic() {
      return deterministic;
    }

    @Override
    public Supplier<Strong.Policy> getStrongPolicyInference() {
      return () ->
          COMPARISON.matcher(getName()).matches() ? Strong.Policy.ANY : Strong.Policy.AS_IS;
    }
  }

  private final RexBuilder builder;
  private final RelDataType any;
  private final RelDataType truth;

  Rexes(RexBuilder builder) {
    RelDataTypeFactory types = builder.getTypeFactory();
    this.builder = builder;
    this.any = types.createTypeWithNullability(types.createSqlType(SqlTypeName.ANY), true);
    this.truth = types.createTypeWithNullability(types.createSqlType(SqlTypeName.BOOLEAN), true);
  }

  RelDataType any() {
    return any;
  }

  RexNode condition(Expr expr, Map<Column, RexNode> inputs) {
    if (expr.isCall(Exprs.AND) || expr.isCall(Exprs.OR)) {
      List<Expr> parts = expr.isCall(Exprs.AND) ? Exprs.conjuncts(expr) : Exprs.disjuncts(expr);
      return builder.makeCall(
          expr.isCall(Exprs.AND) ? SqlStdOperatorTable.AND : SqlStdOperatorTable.OR,
          parts.stream().map(part -> condition(part, inputs)).toList());
    } else if (expr.equals(Expr.TRUE)) {
      return builder.makeLiteral(true);
    } else if (expr.isCall("equal")
        && expr.operands().stream().allMatch(operand -> operand.asColumn() != null)) {
      return builder.makeCall(truth, SqlStdOperatorTable.EQUALS, operands(expr, inputs));
    }
    return expr instanceof Expr.Call
        ? opaque(expr, truth, inputs)
        : builder.makeCall(
            new Opaque("truth", truth, true, args -> args.get(0)), value(expr, inputs));
  }

  RexNode key(Op.Join.Key key, Map<Column, RexNode> inputs) {
    return builder.makeCall(
        key.nullSafe() ? SqlStdOperatorTable.IS_NOT_DISTINCT_FROM : SqlStdOperatorTable.EQUALS,
        value(key.left(), inputs),
        value(key.right(), inputs));
  }

  RexNode value(Expr expr, Map<Column, RexNode> inputs) {
    if (expr instanceof Expr.Ref ref) {
      RexNode input = Objects.requireNonNull(inputs.get(ref.column()), ref.column().name());
      return ref.path().isEmpty()
          ? input
          : builder.makeCall(
              new Opaque("item" + ref.path(), any, true, args -> member(args.get(0), ref.path())),
              input);
    } else if (expr.columns().isEmpty() && !(expr instanceof Expr.Call)) {
      return builder.makeCall(new Opaque(expr.toString(), any, true, args -> expr));
    }
    return opaque(expr, any, inputs);
  }

  private static Expr member(Expr whole, List<Object> path) {
    if (whole instanceof Expr.Ref ref) {
      return new Expr.Ref(ref.column(), Ops.concat(ref.path(), path));
    }
    throw new RefusedException(
        "a rule made a path lead into a computed value, which cannot be lowered.");
  }

  private List<RexNode> operands(Expr expr, Map<Column, RexNode> inputs) {
    return expr.operands().stream().map(operand -> value(operand, inputs)).toList();
  }

  private RexNode opaque(Expr expr, RelDataType type, Map<Column, RexNode> inputs) {
    String name =
        expr instanceof Expr.Cast cast ? "cast " + cast.type() : ((Expr.Call) expr).name();
    return builder.makeCall(
        new Opaque(
            name,
            type,
            Safety.isDeterministic(expr),
            args -> {
              Iterator<Expr> next = args.iterator();
              return expr.mapOperands(operand -> next.next());
            }),
        operands(expr, inputs));
  }

  static Expr lower(RexNode rex, List<Column> inputs, RexBuilder builder) {
    if (rex instanceof RexInputRef ref) {
      return inputs.get(ref.getIndex()).ref();
    } else if (rex instanceof RexLiteral literal) {
      return literal(literal);
    }
    if (rex instanceof RexCall call) {
      if (call.isA(SqlKind.SEARCH)) {
        return lower(RexUtil.expandSearch(builder, null, call), inputs, builder);
      }
      List<Expr> args =
          call.getOperands().stream().map(operand -> lower(operand, inputs, builder)).toList();
      String function = FUNCTIONS.get(call.getKind());
      SqlTypeName type = call.getType().getSqlTypeName();
      if (call.getOperator() instanceof Opaque opaque) {
        return opaque.rebuild.apply(args);
      } else if (function != null) {
        return new Expr.Call(function, args);
      } else if (call.isA(SqlKind.IS_NOT_DISTINCT_FROM)) {
        return Expr.call(
            "istrue", Exprs.condition(new Op.Join.Key(args.get(0), args.get(1), true)));
      } else if (call.isA(SqlKind.CAST)
          && (type == SqlTypeName.ANY
              || type == call.getOperands().get(0).getType().getSqlTypeName())) {
        return args.get(0);
      } else if (call.isA(SqlKind.CASE)) {
        Expr rest = args.get(args.size() - 1);
        for (int i = args.size() - 3; i >= 0; i -= 2) {
          rest = Expr.call("if", args.get(i), args.get(i + 1), rest);
        }
        return rest;
      }
    }
    throw new RefusedException("the expression " + rex + " cannot be lowered.");
  }

  private static Expr literal(RexLiteral literal) {
    SqlTypeName type = literal.getType().getSqlTypeName();
    if (literal.isNull()) {
      return Expr.NULL;
    } else if (type == SqlTypeName.BOOLEAN) {
      return new Expr.Literal(Expr.Literal.Type.BOOLEAN, String.valueOf(literal.isAlwaysTrue()));
    } else if (SqlTypeName.CHAR_TYPES.contains(type)) {
      return Expr.of(String.valueOf(RexLiteral.stringValue(literal)));
    } else if (SqlTypeName.INT_TYPES.contains(type)) {
      Expr number = Expr.of(Objects.requireNonNull(literal.getValueAs(Long.class)));
      return type == SqlTypeName.BIGINT ? new Expr.Cast(number, "BIGINT") : number;
    }
    throw new RefusedException(
        "the constant "
            + literal
            + " cannot be lowered; whole numbers, text, truth values and NULL can.");
  }
}
