package io.replan.drill.internal.physical;

import io.replan.drill.internal.json.Pops;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Exchange;
import io.replan.model.SortKey;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Adds one piece of plumbing above an operator, unless it is not needed. */
final class Plumbing {
  private final Layout layout;

  Plumbing(Layout layout) {
    this.layout = layout;
  }

  /** An operator that emits a selection vector, with the remover that most consumers need. */
  static Op compacted(Op op) {
    return new Op.Passthrough(Meta.NEW.withRows(op.meta().rows()), op, Pops.REMOVER);
  }

  /** Sorts each thread's rows; {@code top} is how many are needed, or -1. */
  static Placed sort(Placed input, List<SortKey> keys, long top) {
    if (Orders.satisfies(input.order(), keys)) {
      return input;
    }
    Meta meta = Meta.NEW.withRows(top < 0 ? input.rows() : Math.min(top, input.rows()));
    return input.then(compacted(new Op.Sort(meta, input.op(), keys, top))).ordered(keys);
  }

  /** Brings all rows to one thread, in this order if one is given. */
  Placed gather(Placed input, List<SortKey> order) {
    return !input.parallel()
        ? input
        : new Placed(
            send(input, order.isEmpty() ? Exchange.Kind.GATHER : Exchange.Kind.MERGE, null, order),
            false,
            List.of(),
            order);
  }

  Placed hash(Placed input, List<Expr> keys) {
    Placed source =
        layout.mux() && input.parallel()
            ? input.then(send(input, Exchange.Kind.MUX, null, List.of()))
            : input;
    return new Placed(
        send(source, Exchange.Kind.HASH, Pops.hash(keys), List.of()),
        true,
        keys.stream().map(Set::of).toList(),
        List.of());
  }

  /** Puts rows that agree in these values on one thread. */
  Placed group(Placed input, List<Expr> keys) {
    return input.groups(keys)
        ? input
        : keys.isEmpty() ? gather(input, List.of()) : hash(input, keys);
  }

  /**
   * An input that can be cancelled before it has run, as a join does when its other side is empty.
   * Drill's top-n, and its sort or streaming aggregate of a file, then fail, unless they lie in a
   * fragment of their own.
   */
  Placed cancellable(Placed input) {
    return isFragile(input.op(), false)
        ? new Placed(
            send(input, Exchange.Kind.GATHER, null, List.of()),
            false,
            List.of(),
            input.parallel() ? List.of() : input.order())
        : input;
  }

  private static boolean isFragile(Op op, boolean buffered) {
    if (op instanceof Op.Scan || (op instanceof Op.Sort sort && sort.top() >= 0)) {
      return buffered || op instanceof Op.Sort;
    }
    boolean buffers =
        op instanceof Op.Sort || (op instanceof Op.Aggregate aggregate && aggregate.sorted());
    return !Pops.isExchange(op)
        && op.inputs().stream().anyMatch(input -> isFragile(input, buffered || buffers));
  }

  Placed broadcast(Placed input) {
    return new Placed(
        send(input, Exchange.Kind.BROADCAST, null, List.of()), false, List.of(), List.of());
  }

  private static Op send(
      Placed input, Exchange.Kind kind, @Nullable Expr hash, List<SortKey> order) {
    return input.parallel() || !reliesOnOneThread(input.op())
        ? new Exchange(input.meta(), input.op(), kind, hash, order)
        : new Exchange(input.meta().withCost(1), narrowed(input.op()), kind, hash, order);
  }

  private static boolean reliesOnOneThread(Op op) {
    if (op instanceof Op.Scan || op instanceof Exchange) {
      return false;
    }
    return !(op instanceof Op.Filter || op instanceof Op.Project || op instanceof Op.Passthrough)
        || reliesOnOneThread(op.inputs().get(0));
  }

  /** A fragment that costs 1 runs on one thread, whatever options the plan is submitted with. */
  private static Op narrowed(Op op) {
    return Pops.isExchange(op)
        ? op
        : op.mapInputs(Plumbing::narrowed).withMeta(op.meta().withCost(1));
  }
}
