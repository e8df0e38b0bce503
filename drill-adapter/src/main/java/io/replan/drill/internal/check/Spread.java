package io.replan.drill.internal.check;

import io.replan.drill.internal.json.Pops;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How an operator's rows lie over the threads of its fragment.
 *
 * @param function the hash that placed them, with its columns left out; empty if none did
 * @param values for each hashed value, the columns that hold it
 * @param copied whether every thread has all the rows
 */
record Spread(String function, List<Value> values, boolean copied) {
  static final Spread ANY = new Spread("", List.of(), false);

  /** Beneath an opaque operator, the plan is taken to be right. */
  static final Spread TRUSTED = new Spread("?", List.of(), false);

  /**
   * One hashed value.
   *
   * @param always the columns that hold it in every row
   * @param unlessNull those that hold it or have been filled with NULL by an outer join
   */
  record Value(Set<Expr> always, Set<Expr> unlessNull) {
    Value map(UnaryOperator<Set<Expr>> edit) {
      return new Value(edit.apply(always), edit.apply(unlessNull));
    }

    boolean isIn(Expr column, boolean nullsMatch) {
      return (nullsMatch ? always : unlessNull).contains(column);
    }
  }

  static Spread of(Op op, Facts facts) {
    if (op instanceof Op.Exchange exchange) {
      Expr hash = Exprs.hash(exchange).orElse(null);
      return hash != null
          ? hashed(exchange, hash)
          : new Spread("", List.of(), exchange.kind() == Op.Exchange.Kind.BROADCAST);
    } else if (op instanceof Op.Opaque) {
      return op.inputs().isEmpty()
              || Pops.isExchange(op)
              || !facts.spread(op.inputs().get(0)).equals(ANY)
          ? TRUSTED
          : ANY;
    } else if (op instanceof Op.Scan) {
      return ANY;
    } else if (op instanceof Op.SetOp set) {
      List<Spread> all =
          set.branches().stream().map(b -> facts.spread(b).byPosition(b, set)).distinct().toList();
      return set.kind() == Op.SetOp.Kind.UNION && all.size() > 1 ? ANY : all.get(0);
    }
    Spread input =
        op instanceof Op.Join join
            ? joined(join.kind(), facts.spread(join.left()), facts.spread(join.right()))
            : facts.spread(op.inputs().get(0));
    return input.map(columns -> Facts.withCopies(columns, op));
  }

  private static Spread joined(Op.Join.Kind kind, Spread left, Spread right) {
    if (left.copied || right.copied || left.values.size() != right.values.size()) {
      return left.copied ? right : left;
    }
    List<Value> values = new ArrayList<>();
    for (int i = 0; i < left.values.size(); i++) {
      Value l = left.values.get(i);
      Value r = right.values.get(i);
      values.add(
          new Value(
              Set.copyOf(
                  Ops.concat(
                      kind.keepsUnmatchedRight() ? Set.of() : l.always,
                      kind.keepsUnmatchedLeft() ? Set.of() : r.always)),
              Set.copyOf(Ops.concat(l.unlessNull, r.unlessNull))));
    }
    return new Spread(left.function, values, false);
  }

  private Spread map(UnaryOperator<Set<Expr>> edit) {
    return new Spread(function, values.stream().map(value -> value.map(edit)).toList(), copied);
  }

  /** A branch's spread in terms of the set operation's own columns. */
  Spread byPosition(Op branch, Op.SetOp set) {
    List<Column> columns = branch.columns();
    return map(
        held ->
            IntStream.range(0, Math.min(columns.size(), set.outputs().size()))
                .filter(i -> held.contains(columns.get(i).ref()))
                .<Expr>mapToObj(i -> set.outputs().get(i).ref())
                .collect(Collectors.toSet()));
  }

  private static Spread hashed(Op.Exchange exchange, Expr whole) {
    List<Value> values = new ArrayList<>();
    Expr shape =
        whole.transform(
            e -> {
              if (e instanceof Expr.Ref) {
                values.add(new Value(Set.of(e), Set.of(e)));
                return Expr.NULL;
              }
              return e;
            });
    String demux = exchange.kind() == Op.Exchange.Kind.DEMUX ? "demux " : "";
    return new Spread(demux + shape.toString().toLowerCase(Locale.ROOT), values, false);
  }

  /** Whether rows that agree in these values are on one thread. */
  boolean groups(Collection<Expr> keys) {
    return equals(TRUSTED)
        || (!function.isEmpty()
            && values.stream().allMatch(value -> keys.stream().anyMatch(value.always::contains)));
  }

  /** Whether rows of this side and the other that agree in these keys are on one thread. */
  boolean meets(Spread other, List<Op.Join.Key> keys) {
    return equals(TRUSTED)
        || other.equals(TRUSTED)
        || (!function.isEmpty()
            && function.equals(other.function)
            && IntStream.range(0, values.size())
                .allMatch(
                    i ->
                        keys.stream()
                            .anyMatch(
                                key ->
                                    values.get(i).isIn(key.left(), key.nullSafe())
                                        && other.values.get(i).isIn(key.right(), key.nullSafe()))));
  }
}
