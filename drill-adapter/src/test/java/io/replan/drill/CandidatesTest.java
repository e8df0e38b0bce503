package io.replan.drill;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.drill.internal.Runner;
import io.replan.internal.Workbench;
import io.replan.internal.Workbench.Outcome;
import io.replan.internal.compare.Snapshot;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What the tuner is offered on a real Drill, and in which order. */
class CandidatesTest {
  private static final String JOIN =
      "select count(*) n from %s l join %s c on l.l_suppkey = c.c_custkey where l.l_partkey = 7";
  private static final String SQL = JOIN.formatted("lineitem", "customer");
  private static final String STATISTICS = "planner.statistics.use";
  private static final Duration LIMIT = Duration.ofMinutes(1);
  private static final List<Outcome> FINISHED = List.of(new Outcome(Recipe.EMPTY, LIMIT, true));

  private static List<Recipe> all(Workbench bench, List<Outcome> soFar) {
    return Stream.generate(() -> bench.candidates(soFar))
        .takeWhile(recipes -> !recipes.isEmpty())
        .flatMap(Collection::stream)
        .toList();
  }

  @Test
  void optionsComeFirstUnlessTheQueryNeedsARescue() {
    List<Recipe> offered = all(Drills.single().workbench(SQL), FINISHED);
    assertEquals(List.of(), offered.get(0).rewrites());
    assertFalse(offered.get(1).rewrites().isEmpty());
    assertEquals(offered.stream().distinct().toList(), offered);
    assertTrue(offered.stream().noneMatch(recipe -> recipe.options().containsKey(STATISTICS)));

    List<Outcome> cutOff = List.of(new Outcome(Recipe.EMPTY, LIMIT, false));
    assertFalse(Drills.single().workbench(SQL).candidates(cutOff).get(0).rewrites().isEmpty());
  }

  @Test
  void statisticsAreOfferedWhereTheyChangeThePlanAndTheUserHasNoSay() {
    String sql =
        JOIN.formatted(
            analyzed("l_suppkey, l_partkey from lineitem"), analyzed("c_custkey from customer"));
    Recipe first = Drills.single().workbench(sql).candidates(FINISHED).get(0);
    assertEquals("true", first.options().get(STATISTICS));
    assertEquals(
        Drills.values(Drills.single().run(sql)), Drills.values(Drills.single().run(sql, first)));
    assertTrue(
        all(Drills.single().option(STATISTICS, false).workbench(sql), FINISHED).stream()
            .noneMatch(recipe -> recipe.options().containsKey(STATISTICS)));
  }

  private static String analyzed(String select) {
    String table = "dfs.tmp.t" + System.nanoTime();
    Drills.single().run("create table " + table + " as select " + select).close();
    Drills.single().run("analyze table " + table + " compute statistics").close();
    return table;
  }

  @Test
  void sqlThatHadNoMemoryToSpareKeepsSpilling() {
    Workbench bench =
        Drills.single().option("planner.memory.max_query_memory_per_node", 1 << 20).workbench(SQL);
    Recipe first = bench.candidates(FINISHED).get(0);
    assertTrue(first.options().entrySet().containsAll(Runner.NO_SPILLING.entrySet()));
    assertThrows(RefusedException.class, () -> Snapshot.of(bench.run(first, LIMIT), bench.order()));
    List<Recipe> later =
        all(bench, FINISHED).stream().filter(recipe -> recipe.rewrites().isEmpty()).toList();
    assertFalse(later.isEmpty());
    assertEquals(later.stream().map(Runner::withSpilling).toList(), later);
  }
}
