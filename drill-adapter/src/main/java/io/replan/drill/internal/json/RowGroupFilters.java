package io.replan.drill.internal.json;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;

/**
 * Puts back conditions that the planner dropped. It drops one when every Parquet row group that it
 * kept matches, but the JSON names files only, so all their row groups come back.
 */
final class RowGroupFilters {
  private RowGroupFilters() {}

  static Op restore(Op op, TextPlan text, Set<Expr> tested) {
    if (op instanceof Op.Scan scan) {
      Optional<String> filter = text.line(scan.meta().id()).scanFilter();
      return filter.isPresent() && Pops.of(scan).equals("parquet-scan")
          ? restore(scan, filter.get(), tested)
          : scan;
    }
    Set<Expr> above =
        op instanceof Op.Filter filter
            ? new HashSet<>(Ops.concat(tested, Exprs.conjuncts(filter.condition())))
            : op instanceof Op.Project || op instanceof Op.Passthrough || op instanceof Op.Exchange
                ? tested
                : Set.of();
    return op.mapInputs(input -> restore(input, text, above));
  }

  private static Op restore(Op.Scan scan, String filter, Set<Expr> tested) {
    Scope scope = new Scope();
    scan.outputs().forEach(column -> scope.add(column.name(), column));
    Set<String> missing = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    scope.discoverInto(missing).parse(filter);
    List<Column> added = missing.stream().map(Column::new).toList();
    added.forEach(column -> scope.add(column.name(), column));
    List<Expr> lost =
        Exprs.conjuncts(scope.parse(filter)).stream()
            .filter(conjunct -> !tested.contains(conjunct))
            .toList();
    if (lost.isEmpty()) {
      return scan;
    }
    Op.Scan widened =
        Scans.withField(scan, "limit", JsonNodeFactory.instance.numberNode(-1))
            .withOutputs(Ops.concat(scan.outputs(), added));
    Set<String> paths = new LinkedHashSet<>();
    ExprWriter writer = new ExprWriter(Map.of(), () -> false);
    lost.forEach(
        conjunct ->
            conjunct.transform(
                e -> {
                  if (e instanceof Expr.Ref ref
                      && (added.contains(ref.column())
                          || (!ref.column().isStar() && !ref.path().isEmpty()))) {
                    paths.add(writer.write(e));
                  }
                  return e;
                }));
    for (String path : paths) {
      widened = Scans.withPath(widened, path);
    }
    Meta meta = Meta.NEW.withRows(scan.meta().rows());
    Op kept =
        new Op.Passthrough(
            meta,
            new Op.Filter(meta, widened, Exprs.and(lost).transform(e -> pinDecimals(e, scan))),
            Pops.REMOVER);
    return added.isEmpty() || scan.outputs().isEmpty()
        ? kept
        : Ops.project(kept, scan.outputs()).withMeta(meta);
  }

  /** A decimal column is compared with exact digits, as it was when the row groups were chosen. */
  private static Expr pinDecimals(Expr expr, Op.Scan scan) {
    boolean decimal =
        expr.operands().stream()
            .anyMatch(
                operand ->
                    operand instanceof Expr.Ref ref
                        && Scans.declaredType(
                                scan,
                                ref.column().isStar()
                                    ? ref.path().get(0).toString()
                                    : ref.column().name())
                            .orElse("")
                            .equals("VARDECIMAL"));
    return !decimal
        ? expr
        : expr.mapOperands(
            operand ->
                operand instanceof Expr.Literal literal
                        && literal.type() == Expr.Literal.Type.DOUBLE
                    ? LiteralTypes.typed(literal, TextLiterals.decimalType(literal.value()))
                    : operand);
  }
}
