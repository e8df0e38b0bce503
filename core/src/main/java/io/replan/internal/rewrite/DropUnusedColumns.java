package io.replan.internal.rewrite;

import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Item;
import io.replan.model.Op;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Drops each column where the last operator that needs it has passed. */
public final class DropUnusedColumns {
  private DropUnusedColumns() {}

  public static Op apply(Op root) {
    return prune(root, Set.of());
  }

  /** The operator with at least the needed columns, and no work done for others. */
  private static Op prune(Op op, Set<Column> needed) {
    if (op instanceof Op.Scan scan) {
      return scan(scan, needed);
    } else if (op instanceof Op.SetOp set && set.kind() == Op.SetOp.Kind.UNION && set.all()) {
      return union(set, needed);
    } else if (op instanceof Op.Screen
        || op instanceof Op.Opaque
        || op instanceof Op.SetOp
        || (op instanceof Op.Project project && Ops.readsBareStar(project))) {
      return op.mapInputs(input -> prune(input, Set.copyOf(input.columns())));
    }
    Op trimmed = op;
    if (op instanceof Op.Project project) {
      trimmed = Ops.narrow(project, needed);
    } else if (op instanceof Op.Aggregate o && !needed.containsAll(columns(o.calls()))) {
      List<Item> calls = o.calls().stream().filter(call -> needed.contains(call.column())).toList();
      calls = calls.isEmpty() && o.keys().isEmpty() ? o.calls().subList(0, 1) : calls;
      trimmed =
          calls.equals(o.calls())
              ? o
              : new Op.Aggregate(o.meta(), o.input(), o.keys(), calls, o.sorted(), o.phase());
    }
    Set<Column> below = new HashSet<>(Ops.reads(trimmed));
    if (!(op instanceof Op.Project || op instanceof Op.Aggregate)) {
      below.addAll(needed);
    }
    // A project narrows by itself, and a filter copies nothing that a project before it would save.
    boolean narrows = op instanceof Op.Project || op instanceof Op.Filter;
    return trimmed.mapInputs(
        input -> narrows ? prune(input, below) : Ops.narrow(prune(input, below), below));
  }

  private static List<Column> columns(List<Item> items) {
    return items.stream().map(Item::column).toList();
  }

  private static Op scan(Op.Scan scan, Set<Column> needed) {
    // Rows are counted by a column of the file itself, not by its name or directory.
    Predicate<Column> stored = column -> !Tables.isFileAttribute(column.name());
    Column first = scan.outputs().stream().filter(stored).findFirst().orElse(null);
    boolean counted = scan.outputs().stream().filter(stored).anyMatch(needed::contains);
    List<Column> kept =
        scan.outputs().stream()
            .filter(column -> needed.contains(column) || (!counted && column == first))
            .toList();
    return !scan.narrowable() || kept.isEmpty() || kept.size() == scan.outputs().size()
        ? scan
        : scan.withOutputs(kept);
  }

  private static Op union(Op.SetOp set, Set<Column> needed) {
    List<Integer> used =
        IntStream.range(0, set.outputs().size())
            .filter(i -> needed.contains(set.outputs().get(i)))
            .boxed()
            .toList();
    List<Integer> kept = used.isEmpty() ? List.of(0) : used;
    Op pruned =
        set.mapInputs(
            branch -> {
              Set<Column> own =
                  kept.stream().map(branch.columns()::get).collect(Collectors.toSet());
              return Ops.narrow(prune(branch, own), own);
            });
    return kept.size() == set.outputs().size()
        ? pruned
        : new Op.SetOp(
            set.meta(),
            pruned.inputs(),
            set.kind(),
            true,
            kept.stream().map(set.outputs()::get).toList());
  }
}
