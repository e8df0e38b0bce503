package io.replan.internal.rewrite;

import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.Iterator;
import java.util.List;
import java.util.stream.IntStream;

/** Takes out of a union each branch that can have no rows and has no say in the columns' types. */
final class DropEmptyBranches {
  private DropEmptyBranches() {}

  static Op apply(Op root, Types types) {
    return root.transform(
        op ->
            op instanceof Op.SetOp set && set.kind() == Op.SetOp.Kind.UNION && set.all()
                ? drop(set, types)
                : op);
  }

  private static Op drop(Op.SetOp union, Types types) {
    List<Op> kept = union.branches().stream().filter(branch -> !isEmpty(branch)).toList();
    kept = kept.isEmpty() ? union.branches().subList(0, 1) : kept;
    if (kept.size() == union.branches().size() || !hasFixedTypes(union, types)) {
      return union;
    } else if (kept.size() > 1) {
      return union.withInputs(kept);
    }
    Iterator<Column> columns = kept.get(0).columns().iterator();
    return new Op.Project(
        Meta.NEW,
        kept.get(0),
        Ops.passing(union).stream().map(item -> item.withExpr(columns.next().ref())).toList());
  }

  private static boolean isEmpty(Op op) {
    return (op instanceof Op.Limit limit && limit.count() == 0)
        || ((op instanceof Op.Project || op instanceof Op.Filter) && isEmpty(op.inputs().get(0)));
  }

  /** A decimal's scale, which is not known here, may come from any branch. */
  private static boolean hasFixedTypes(Op.SetOp union, Types types) {
    return IntStream.range(0, union.outputs().size())
        .mapToObj(
            i ->
                union.branches().stream()
                    .map(branch -> types.of(branch.columns().get(i).ref()))
                    .distinct()
                    .toList())
        .allMatch(
            all -> all.size() == 1 && !all.contains(Types.UNKNOWN) && !all.contains("VARDECIMAL"));
  }
}
