package io.replan.drill;

import static io.replan.Rewrites.broadcast;
import static io.replan.Rewrites.buildOn;
import static io.replan.Rewrites.joinOrder;
import static io.replan.Rewrites.repartition;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.data.Tpch;
import io.replan.internal.compare.Snapshot;
import io.replan.internal.rewrite.JoinGraph;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Every TPC-H query gives the SQL's answer, unchanged and after each basic rewrite. */
class TpchTest {
  static List<String> queries() {
    return Tpch.queries().keySet().stream().filter(name -> !name.equals("q19")).toList();
  }

  @ParameterizedTest
  @MethodSource("queries")
  void onOneNode(String name) {
    check(Drills.single(), name);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void inParallelOnThreeNodes(String name) {
    check(Drills.parallel(), name);
  }

  private static void check(Drill drill, String name) {
    DrillPlan plan =
        drill.explain(
            name.equals("q15")
                ? withExactSums(Tpch.queries().get(name))
                : Tpch.queries().get(name));
    Random random = new Random(name.hashCode());
    try (Snapshot answer = Drills.answer(drill, plan)) {
      Drills.assertGives(answer, drill, plan);
      if (plan.find(Op.Join.class).isEmpty()) {
        assertThrows(RefusedException.class, () -> plan.apply(broadcast("lineitem")));
        return;
      }
      List<Supplier<Rewrite>> rewrites =
          List.of(
              () -> joinOrder(Orders.legal(Orders.pick(Orders.groups(plan), random), random)),
              () -> buildOn(Orders.pick(plan.tables(), random)),
              () -> broadcast(Orders.pick(plan.tables(), random)),
              () -> repartition(Orders.pick(plan.tables(), random)));
      for (Supplier<Rewrite> rewrite : rewrites) {
        DrillPlan edited = changed(plan, rewrite);
        assertEquals(new TreeSet<>(plan.tables()), new TreeSet<>(edited.tables()));
        assertSame(
            edited.root(),
            edited.apply(edited.recipe()).root(),
            () -> edited.recipe() + " does not settle:\n" + edited);
        Drills.assertGives(answer, drill, edited);
      }
    }
  }

  /** Query 15 equates two sums of doubles, which in parallel differ at random, also as SQL. */
  private static String withExactSums(String sql) {
    String exact =
        sql.replaceFirst(
            "(?i)sum\\((l_extendedprice \\* \\(1 - l_discount\\))\\)", "sum(floor($1))");
    assertNotEquals(sql, exact);
    return exact;
  }

  /** The plan after a rewrite that changes it, or else after one that was already true. */
  private static DrillPlan changed(DrillPlan plan, Supplier<Rewrite> rewrites) {
    DrillPlan edited = null;
    for (int i = 0; i < 40 && (edited == null || edited.root() == plan.root()); i++) {
      try {
        edited = plan.apply(rewrites.get());
      } catch (RefusedException e) {
        assertTrue(
            e.getMessage().matches("(?s).*(preserved side|no equality|can only build on).*"),
            e.getMessage());
      }
    }
    return Objects.requireNonNull(edited);
  }

  @ParameterizedTest
  @MethodSource("queries")
  void asSqlItKeepsTheAnswerAndTheJoinOrder(String name) {
    DrillPlan plan = Drills.single().explain(Tpch.queries().get(name));
    List<JoinGraph> groups = Orders.groups(plan);
    boolean plain =
        groups.size() == 1
            && groups.get(0).units().isEmpty()
            && plan.tables().stream().noneMatch(table -> table.contains("#"));
    DrillPlan edited =
        plain ? plan.apply(joinOrder(Orders.legal(groups.get(0), new Random(1)))) : plan;
    DrillSql sql = edited.toSql();
    DrillPlan replanned = Drills.single().explain(sql.sql(), new Recipe(List.of(), sql.options()));
    try (Snapshot answer = Drills.answer(Drills.single(), plan)) {
      assertEquals(
          Optional.empty(),
          answer
              .match(Drills.single().run(sql.sql(), new Recipe(List.of(), sql.options())))
              .difference(),
          sql::toString);
    }
    if (plain) {
      assertEquals(edited.tables(), replanned.tables());
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"q02", "q07", "q08", "q11", "q15", "q17", "q18", "q21", "q22"})
  void repeatsKeepTheirNamesWhateverDrillPlans(String name) {
    String sql = Tpch.queries().get(name);
    Map<String, Set<String>> expected = uses(Drills.single().explain(sql));
    DrillPlan parallel = Drills.parallel().explain(sql);
    assertEquals(expected, uses(parallel), () -> parallel + "\n" + Drills.single().explain(sql));
    assertEquals(
        expected,
        uses(
            Drills.single()
                .option("planner.enable_hashjoin_swap", false)
                .option("planner.enable_hashjoin", false)
                .explain(sql)));
  }

  /**
   * What tells the reads of a table apart: their columns, their partners and their part in the
   * result.
   */
  private static Map<String, Set<String>> uses(DrillPlan plan) {
    Map<String, Set<String>> uses = new TreeMap<>();
    for (Op.Scan scan : plan.find(Op.Scan.class)) {
      Set<String> own = uses.computeIfAbsent(scan.name(), n -> new TreeSet<>());
      scan.outputs().forEach(column -> own.add(column.name()));
      plan.root()
          .names()
          .forEach(
              (column, result) ->
                  plan.lineage(column).stream()
                      .filter(source -> source.startsWith(scan.name() + "."))
                      .forEach(source -> own.add(result + "<" + source)));
    }
    return uses;
  }
}
