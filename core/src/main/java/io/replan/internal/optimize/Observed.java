package io.replan.internal.optimize;

import io.replan.Analysis;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.model.Op;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The row counts that earlier runs showed, found again in other plans by the tables beneath them.
 */
final class Observed {
  /** The tables beneath an operator, and how many times they have been aggregated or limited. */
  record Key(Set<String> tables, long reductions) {
    static Key of(Op op) {
      return of(List.of(op));
    }

    static Key of(List<Op> ops) {
      return new Key(
          ops.stream().flatMap(op -> Tables.names(op).stream()).collect(Collectors.toSet()),
          ops.stream()
              .flatMap(op -> op.find(Op.Aggregate.class).stream())
              .filter(a -> a.phase() != Op.Aggregate.Phase.PARTIAL)
              .count());
    }
  }

  private final Map<Key, Double> rows = new LinkedHashMap<>();

  Observed(List<Analysis> analyses) {
    for (Analysis analysis : analyses) {
      for (Op op : analysis.plan().find(Op.class)) {
        if (op instanceof Op.Join || op instanceof Op.Aggregate) {
          // A broadcast multiplies rows, so they are counted where they were made.
          op.inputs().stream()
              .map(input -> Ops.producer(input, Op.Sort.class::isInstance))
              .filter(
                  input ->
                      !(input instanceof Op.Aggregate a && a.phase() == Op.Aggregate.Phase.PARTIAL)
                          && input.find(Op.Limit.class).isEmpty())
              .forEach(
                  input ->
                      analysis
                          .actual(input)
                          .ifPresent(
                              actual -> rows.put(Key.of(input), Math.max(0.5, actual.rows()))));
        }
      }
    }
  }

  Map<Key, Double> all() {
    return rows;
  }
}
