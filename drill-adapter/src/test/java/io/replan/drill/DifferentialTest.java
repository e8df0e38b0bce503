package io.replan.drill;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.replan.QueryFailedException;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.internal.compare.Snapshot;
import io.replan.model.Op;
import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Random sequences of rewrites on random queries give the SQL's answer on three nodes. For a long
 * run set {@code replan.plans} and {@code replan.seed}.
 */
class DifferentialTest {
  private static final int PLANS_FOR_EACH_QUERY = 8;

  private final Map<String, Integer> counts = new TreeMap<>();
  private final List<AssertionError> failures = new ArrayList<>();

  private int count(String what, int more) {
    return counts.merge(what, more, Integer::sum);
  }

  @Test
  void rewritesKeepTheAnswer(@TempDir Path temporary) throws IOException, SQLException {
    long seed = Long.getLong("replan.seed", 1);
    Path dir =
        System.getProperty("replan.seed") == null
            ? temporary
            : Path.of("target", "differential-" + seed).toAbsolutePath();
    Random random = new Random(seed);
    for (int round = 0;
        count("plans run", 0) < Integer.getInteger("replan.plans", 60) && failures.size() < 5;
        round++) {
      RandomQueries queries =
          new RandomQueries(RandomSchema.write(dir.resolve("schema" + round), random), random);
      for (int i = 0; i < 8; i++) {
        Drill drill =
            Drills.cluster()
                .option("planner.slice_target", Orders.pick(List.of(1, 1, 8, 100_000), random))
                .option("planner.width.max_per_node", 1 + random.nextInt(4) / 3)
                .option("planner.enable_nljoin_for_scalar_only", false)
                .option("planner.enable_mux_exchange", random.nextInt(4) == 0)
                .option("planner.enable_broadcast_join", random.nextBoolean())
                .option("exec.hashjoin.num_partitions", 1)
                .option("exec.hashagg.num_partitions", 1);
        tryQuery(drill, queries.next(), new Random(random.nextLong()));
      }
    }
    System.out.println("Differential test, seed " + seed + ": " + counts);
    assertEquals(List.of(), failures.stream().map(Throwable::getMessage).toList());
  }

  private void tryQuery(Drill drill, String sql, Random random) {
    DrillPlan plan;
    Snapshot answer;
    try {
      plan = drill.explain(sql);
      answer = Drills.answer(drill, plan);
    } catch (QueryFailedException | RefusedException e) {
      count("queries that Drill cannot run", 1);
      return;
    }
    try (answer) {
      if (plan.find(Op.Join.class).stream().anyMatch(join -> join.kind().keepsUnmatchedRight())
          && Drills.isBefore122()) {
        count("queries whose own plan can lose rows", 1);
        return;
      }
      count("queries", 1);
      Drills.assertGives(answer, drill, plan);
      for (int i = 0; i < PLANS_FOR_EACH_QUERY; i++) {
        DrillPlan edited =
            edit(
                i == 0 ? plan.optimize() : i == 1 ? plan.apply(Rewrites.mergeAggregates()) : plan,
                random);
        if (edited.root() != plan.root()) {
          count("plans run", 1);
          Drills.assertGives(answer, drill, edited);
        }
      }
    } catch (AssertionError e) {
      failures.add(e);
    }
  }

  private DrillPlan edit(DrillPlan plan, Random random) {
    DrillPlan edited = plan;
    for (int steps = 2 + random.nextInt(5); steps > 0; steps--) {
      Rewrite rewrite = RandomRewrites.next(edited, random);
      try {
        DrillPlan next = edited.apply(rewrite);
        count(next.root() == edited.root() ? "rewrites already true" : "rewrites applied", 1);
        edited = next;
      } catch (RefusedException e) {
        count("rewrites refused", 1);
      } catch (RuntimeException e) {
        throw new AssertionError(
            rewrite
                + " threw "
                + e
                + " at "
                + e.getStackTrace()[0]
                + "\n"
                + plan.sql().orElseThrow()
                + "\n"
                + edited,
            e);
      }
    }
    return edited;
  }
}
