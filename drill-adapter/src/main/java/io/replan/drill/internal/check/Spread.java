package io.replan.drill.internal.check;

import io.replan.drill.internal.json.Pops;
import io.replan.internal.Exprs;
import io.replan.internal.OpParts;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * How an operator's rows lie over the threads of its fragment.
 *
 * @param function the hash that placed them, with its columns left out; empty if none did
 * @param values for each hashed value, the columns that hold it
 * @param copied whether every thread has all the rows
 */
record Spread(String function, List<Set<Expr>> values, boolean copied) {
  static final Spread ANY = new Spread("", List.of(), false);

  /** Beneath an opaque operator, the plan is taken to be right. */
  static final Spread TRUSTED = new Spread("?", List.of(), false);

  static Spread of(Op op, Facts facts) {
    if (op instanceof Op.Exchange exchange) {
      Expr hash = exchange.hash();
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
    }
    Spread first = facts.spread(op.inputs().get(0));
    if (op instanceof Op.SetOp set) {
      List<Spread> all =
          set.branches().stream().map(b -> byPosition(facts.spread(b), b, set)).distinct().toList();
      return set.kind() == Op.SetOp.Kind.UNION && all.size() > 1 ? ANY : all.get(0);
    } else if (op instanceof Op.Join join) {
      Spread second = facts.spread(join.right());
      first =
          join.kind() == Op.Join.Kind.FULL
              ? ANY
              : join.kind() == Op.Join.Kind.RIGHT || first.copied ? second : first;
      if (join.kind() == Op.Join.Kind.INNER && first.values.size() == second.values.size()) {
        List<Set<Expr>> own = first.values;
        first =
            new Spread(
                first.function,
                IntStream.range(0, own.size())
                    .mapToObj(i -> Set.copyOf(Ops.concat(own.get(i), second.values.get(i))))
                    .toList(),
                first.copied);
      }
    }
    return new Spread(
        first.function,
        first.values.stream().map(values -> Facts.withCopies(values, op)).toList(),
        first.copied);
  }

  /** A branch's spread in terms of the set operation's own columns. */
  static Spread byPosition(Spread spread, Op branch, Op.SetOp set) {
    List<Column> columns = branch.columns();
    return new Spread(
        spread.function,
        spread.values.stream()
            .map(
                values ->
                    IntStream.range(0, Math.min(columns.size(), set.outputs().size()))
                        .filter(i -> values.contains(columns.get(i).ref()))
                        .<Expr>mapToObj(i -> set.outputs().get(i).ref())
                        .collect(Collectors.toSet()))
            .toList(),
        spread.copied);
  }

  /** Below a mux, a project computes the hash and the exchange only names it. */
  private static Spread hashed(Op.Exchange exchange, Expr hash) {
    Expr whole = hash;
    for (Op op = exchange.input();
        whole.asColumn() != null && op instanceof Op.Unary;
        op = op.inputs().get(0)) {
      whole = Exprs.inline(whole, Exprs.definitions(OpParts.items(op))).orElse(whole);
    }
    List<Set<Expr>> values = new ArrayList<>();
    Expr shape =
        whole.transform(
            e -> {
              if (e instanceof Expr.Ref) {
                values.add(Set.of(e));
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
            && values.stream().allMatch(held -> keys.stream().anyMatch(held::contains)));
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
                                    values.get(i).contains(key.left())
                                        && other.values.get(i).contains(key.right()))));
  }
}
