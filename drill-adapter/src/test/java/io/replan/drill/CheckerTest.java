package io.replan.drill;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.RefusedException;
import io.replan.Rewrites;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.Joins;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Exchange;
import io.replan.model.Op.Join;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;

/**
 * Each way of breaking a plan that Drill would run, often to wrong rows, is caught before it runs.
 */
class CheckerTest {
  private static final String JOIN =
      "select o_orderkey, c_name from orders join customer on o_custkey = c_custkey where c_acctbal > 0";
  private static final String GROUP = "select o_custkey, count(*) n from orders group by o_custkey";
  private static final String SORT = "select o_orderkey, o_custkey from orders order by o_custkey";
  private static final String UNION =
      "select o_orderkey a, o_custkey b from orders union all select c_custkey a, c_nationkey b from customer";
  private static final String WINDOW =
      "select sum(o_totalprice) over (partition by o_custkey) from orders";

  private static DrillPlan serial(String sql) {
    return Drills.cluster().explain(sql);
  }

  private static DrillPlan parallel(String sql, String... off) {
    Drill drill =
        Drills.parallel()
            .option("planner.enable_broadcast_join", false)
            .option("planner.enable_mux_exchange", true);
    for (String feature : off) {
      drill = drill.option("planner.enable_" + feature, false);
    }
    return drill.explain(sql);
  }

  private static <T extends Op> DrillPlan edit(
      DrillPlan plan, Class<T> kind, Function<T, Op> edit) {
    return plan.transform(op -> kind.isInstance(op) ? edit.apply(kind.cast(op)) : op);
  }

  private static DrillPlan without(DrillPlan plan, Predicate<Op> unwanted) {
    return plan.transform(op -> unwanted.test(op) ? op.inputs().get(0) : op);
  }

  /** Edits the JSON, as a user with a text editor would. */
  private static DrillPlan retyped(DrillPlan plan, String from, String to) {
    assertTrue(plan.toJson().contains(from), from);
    return Drills.cluster().parse(plan.toJson().replace(from, to));
  }

  private static boolean is(Op op, Exchange.Kind kind) {
    return op instanceof Exchange exchange && exchange.kind() == kind;
  }

  private static DynamicTest caught(String name, String message, Supplier<DrillPlan> broken) {
    return DynamicTest.dynamicTest(
        name,
        () -> {
          DrillPlan plan = broken.get().snapshot();
          assertTrue(plan.check().toString().contains(message), () -> plan.check() + "\n" + plan);
          assertThrows(RefusedException.class, () -> Drills.cluster().run(plan));
          assertThrows(RefusedException.class, plan::toJson);
        });
  }

  @TestFactory
  List<DynamicTest> selectionsNamesAndForms() {
    Predicate<Op> remover = op -> op instanceof Op.Passthrough;
    return List.of(
        caught("filter into a join", "remover", () -> without(serial(JOIN), remover)),
        caught(
            "filter into an aggregate",
            "remover",
            () ->
                without(
                    serial("select o_custkey from orders where o_custkey > 5 group by o_custkey"),
                    remover)),
        caught("sort into a project", "remover", () -> without(serial(SORT), remover)),
        caught(
            "sort into the screen",
            "remover",
            () -> without(serial(SORT), remover.or(op -> op instanceof Op.Project))),
        caught(
            "a name on both sides",
            "two columns named",
            () ->
                retyped(
                    serial(
                        "select a.n_name, b.n_name from nation a join nation b on a.n_nationkey = b.n_regionkey"),
                    "`n_name0`",
                    "`N_NAME`")),
        caught(
            "an unknown column",
            "reads c_balance",
            () -> retyped(serial(JOIN), "(`c_acctbal`,", "(`c_balance`,")),
        caught(
            "an unknown key",
            "its left input",
            () -> retyped(serial(JOIN), "\"left\" : \"`o_custkey`", "\"left\" : \"`o_cust`")),
        caught(
            "an unknown function",
            "calls bigger_than",
            () -> retyped(serial(JOIN), "greater_than", "bigger_than")),
        caught(
            "inputs swapped alone",
            "does not give",
            () -> edit(serial(JOIN), Join.class, j -> j.withInputs(List.of(j.right(), j.left())))),
        caught(
            "anti",
            "anti join",
            () -> edit(serial(JOIN), Join.class, j -> Joins.withKind(j, Join.Kind.ANTI))),
        caught(
            "a right nested loop",
            "inner join",
            () ->
                edit(
                    serial(JOIN),
                    Join.class,
                    j -> Joins.withKind(j, Join.Kind.RIGHT).withStrategy(Join.Strategy.LOOP))),
        caught(
            "a full merge join",
            "takes a hash join",
            () ->
                retyped(
                    serial(JOIN).apply(Rewrites.joinMethod("customer", Join.Method.MERGE)),
                    "INNER",
                    "FULL")),
        caught(
            "an inequality",
            "needs equalities",
            () -> retyped(serial(JOIN), "EQUALS", "LESS_THAN")),
        caught(
            "no keys to hash",
            "has no keys",
            () ->
                edit(
                    serial("select sum(o_custkey) from orders"),
                    Op.Aggregate.class,
                    a ->
                        new Op.Aggregate(
                            a.meta(), a.input(), a.keys(), a.calls(), false, a.phase()))),
        caught(
            "a third input",
            "exactly two",
            () ->
                edit(
                    serial(UNION),
                    Op.SetOp.class,
                    s ->
                        s.withInputs(
                            Ops.concat(
                                s.branches(),
                                List.of(
                                    Ops.copy(
                                        s.branches().get(1), new HashSet<>(), new HashMap<>())))))),
        caught(
            "crossed columns",
            "by position",
            () ->
                edit(
                    serial(UNION),
                    Op.SetOp.class,
                    s -> {
                      List<Item> items = Ops.passing(s.branches().get(1));
                      return s.withInputs(
                          List.of(
                              s.branches().get(0),
                              new Op.Project(
                                  Meta.NEW,
                                  s.branches().get(1),
                                  List.of(items.get(1), items.get(0)))));
                    })));
  }

  @TestFactory
  List<DynamicTest> ordersAndDistribution() {
    Predicate<Op> sort = op -> op instanceof Op.Sort;
    Supplier<DrillPlan> merge =
        () -> serial(JOIN).apply(Rewrites.joinMethod("customer", Join.Method.MERGE));
    String limit = "select o_orderkey from orders where o_custkey + 1 > 0 limit 5000";
    return List.of(
        caught("an unsorted merge join", "sorted by", () -> without(merge.get(), sort)),
        caught("a descending one", "sorted by", () -> retyped(merge.get(), "ASC", "DESC")),
        caught("nulls first", "sorted by", () -> retyped(merge.get(), "LAST", "FIRST")),
        caught(
            "an unsorted aggregate", "sorted by", () -> without(parallel(GROUP, "hashagg"), sort)),
        caught("an unsorted window", "sorted by", () -> without(serial(WINDOW), sort)),
        caught(
            "a window spread at random",
            "its partition",
            () -> without(parallel(WINDOW, "mux_exchange"), op -> is(op, Exchange.Kind.HASH))),
        caught(
            "sides hashed differently",
            "rows would be lost",
            () -> retyped(parallel(JOIN), "(`o_custkey`, 1301011)", "(`o_custkey`, 7)")),
        caught(
            "one exchange removed",
            "rows would be lost",
            () ->
                without(
                    parallel(JOIN, "mux_exchange"),
                    op -> is(op, Exchange.Kind.HASH) && Tables.nameOf(op).equals("orders"))),
        caught(
            "the hash column dropped",
            "does not give",
            () ->
                edit(
                    parallel(JOIN),
                    Op.Project.class,
                    p ->
                        new Op.Project(
                            p.meta(),
                            p.input(),
                            p.items().stream().filter(Item::passesThrough).toList()))),
        caught(
            "no exchange between phases",
            "groups would be repeated",
            () -> without(parallel(GROUP, "mux_exchange"), op -> is(op, Exchange.Kind.HASH))),
        caught(
            "a broadcast that is preserved",
            "would repeat",
            () -> retyped(parallel(JOIN).apply(Rewrites.broadcast("customer")), "INNER", "RIGHT")),
        caught(
            "a gather for a merge",
            "loses its order",
            () ->
                edit(
                    parallel(SORT),
                    Exchange.class,
                    e ->
                        is(e, Exchange.Kind.MERGE)
                            ? new Exchange(
                                e.meta(), e.input(), Exchange.Kind.GATHER, null, List.of())
                            : e)),
        caught(
            "a limit below the exchange only",
            "each thread",
            () ->
                without(
                    parallel(limit).apply(Rewrites.dropUnusedColumns()),
                    op -> op instanceof Op.Limit && op.meta().fragment() == 0)),
        caught(
            "a limit raised",
            "has been raised",
            () ->
                retyped(
                    serial("select o_orderkey from orders limit 5"),
                    "\"last\" : 5",
                    "\"last\" : 9000")),
        caught(
            "no project under the screen",
            "lost over REST",
            () ->
                without(
                    parallel(GROUP), op -> op instanceof Op.Project && op.meta().fragment() == 0)));
  }

  @Test
  void editsThatAreRightPass() {
    Drills.assertSameAnswer(
        Drills.parallel(), without(parallel(JOIN), op -> is(op, Exchange.Kind.MUX)));
    Drills.assertSameAnswer(
        Drills.parallel(), without(parallel(JOIN), op -> op instanceof Exchange));
    Drills.assertSameAnswer(
        Drills.parallel(),
        edit(
            parallel(JOIN).apply(Rewrites.broadcast("customer")),
            Join.class,
            j -> Joins.withKind(j, Join.Kind.INNER)));
  }
}
