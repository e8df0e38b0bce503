package io.replan.drill.internal.json;

import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Drill's names for the operators that the model tells apart by a field. */
public final class Pops {
  public static final String REMOVER = "selection-vector-remover";
  public static final String RUNTIME_FILTER = "runtime-filter";

  static final Map<Op.Exchange.Kind, String> EXCHANGES =
      Map.of(
          Op.Exchange.Kind.GATHER, "union-exchange",
          Op.Exchange.Kind.MERGE, "single-merge-exchange",
          Op.Exchange.Kind.BROADCAST, "broadcast-exchange",
          Op.Exchange.Kind.HASH, "hash-to-random-exchange",
          Op.Exchange.Kind.HASH_MERGE, "hash-to-merge-exchange",
          Op.Exchange.Kind.MUX, "unordered-mux-exchange",
          Op.Exchange.Kind.ORDERED_MUX, "ordered-mux-exchange",
          Op.Exchange.Kind.DEMUX, "unordered-demux-exchange");

  static final Map<Op.Join.Method, String> JOINS =
      Map.of(
          Op.Join.Method.HASH, "hash-join",
          Op.Join.Method.MERGE, "merge-join",
          Op.Join.Method.NESTED_LOOP, "nested-loop-join");

  private static final int DISTRIBUTION_SEED = 1301011;

  private Pops() {}

  /** The {@code pop} that an operator was read with; empty for a new one. */
  public static String of(Op op) {
    return op.meta().fields().reveal().path("pop").asText();
  }

  /** Whether a new fragment starts beneath this operator. */
  public static boolean isExchange(Op op) {
    return op instanceof Op.Exchange
        || (op instanceof Op.Opaque opaque && opaque.kind().endsWith("-exchange"));
  }

  /** Whether an operator marks the rows that it keeps in a selection vector, and moves none. */
  public static boolean marksRows(Op op) {
    return op instanceof Op.Filter
        || op instanceof Op.Limit
        || (op instanceof Op.Passthrough p && p.kind().equals(RUNTIME_FILTER));
  }

  /** The hash by which Drill spreads rows. Equal numbers of different types hash alike. */
  public static Expr hash(List<Expr> keys) {
    Expr hash = Expr.of(DISTRIBUTION_SEED);
    for (Expr key : keys) {
      hash = Expr.call("hash32AsDouble", key, hash);
    }
    return hash;
  }

  static <T> Optional<T> find(Map<T, String> table, String pop) {
    for (Map.Entry<T, String> entry : table.entrySet()) {
      if (entry.getValue().equals(pop)) {
        return Optional.of(entry.getKey());
      }
    }
    return Optional.empty();
  }
}
