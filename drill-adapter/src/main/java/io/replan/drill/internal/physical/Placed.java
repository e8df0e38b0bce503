package io.replan.drill.internal.physical;

import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.SortKey;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;

/**
 * An operator with its plumbing, and what its output is known to be like.
 *
 * @param parallel whether its fragment may run on several threads
 * @param hashed if its rows are spread by a hash: for each hashed value, the columns that hold it
 * @param order the order of each thread's rows
 */
record Placed(Op op, boolean parallel, List<Set<Expr>> hashed, List<SortKey> order) {
  /** An operator above this one that leaves rows where they are, and in their order. */
  Placed then(Op above) {
    return new Placed(above, parallel, hashed, order);
  }

  Placed ordered(List<SortKey> keys) {
    return new Placed(op, parallel, hashed, keys);
  }

  double rows() {
    return op.meta().rows();
  }

  /** For a new operator above this one that gives as many rows. */
  Meta meta() {
    return Meta.NEW.withRows(rows());
  }

  /** Whether rows that agree in these values are on one thread. */
  boolean groups(List<Expr> keys) {
    return !parallel
        || (!hashed.isEmpty()
            && hashed.stream().allMatch(columns -> keys.stream().anyMatch(columns::contains)));
  }

  /** Whether rows are spread by exactly these values. */
  boolean isHashedOn(List<Expr> keys) {
    return hashed.size() == keys.size()
        && IntStream.range(0, keys.size()).allMatch(i -> hashed.get(i).contains(keys.get(i)));
  }
}
