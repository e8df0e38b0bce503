package io.replan.drill;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.internal.Ops;
import io.replan.model.Op;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Queries and checks that the tests of the rewrites share. */
final class Edits {
  static final String THREE =
      "select count(*) n, sum(o_totalprice) t from orders, customer, nation where o_custkey = c_custkey and c_nationkey = n_nationkey and n_name < 'G'";
  static final String OUTER =
      "select c_name, o_orderkey, l_tax from customer left join orders on c_custkey = o_custkey left join lineitem on o_orderkey = l_orderkey and l_linenumber = 7 where c_custkey < 40";

  private Edits() {}

  static DrillPlan plan(String sql) {
    return Drills.parallel().explain(sql);
  }

  /** Applies rewrites, and checks that they change the plan, keep its answer and then settle. */
  static DrillPlan applied(DrillPlan plan, Rewrite... rewrites) {
    DrillPlan edited = plan.apply(rewrites);
    assertFalse(plan.diff(edited).isEmpty(), edited::toString);
    Drills.assertSameAnswer(Drills.parallel(), edited);
    assertSame(edited.root(), edited.apply(rewrites[rewrites.length - 1]).root(), edited::toString);
    return edited;
  }

  static void assertRefused(DrillPlan plan, Rewrite rewrite, String... parts) {
    String message = assertThrows(RefusedException.class, () -> plan.apply(rewrite)).getMessage();
    Stream.concat(Stream.of(rewrite.toString()), Stream.of(parts))
        .forEach(part -> assertTrue(message.contains(part), message));
  }

  /** The kinds of operator, apart from plumbing, on the way from a table up to the screen. */
  static String above(DrillPlan plan, String table) {
    List<Op> path = Ops.path(plan.root(), plan.table(table));
    Collections.reverse(path);
    return path.stream()
        .filter(
            op ->
                op instanceof Op.Filter
                    || op instanceof Op.Join
                    || op instanceof Op.Limit
                    || op instanceof Op.SetOp
                    || (op instanceof Op.Aggregate a && a.phase() != Op.Aggregate.Phase.PARTIAL))
        .map(
            op ->
                op instanceof Op.Join join && join.kind() == Op.Join.Kind.SEMI
                    ? "semi"
                    : op.getClass().getSimpleName().toLowerCase(Locale.ROOT))
        .collect(Collectors.joining(" "));
  }
}
