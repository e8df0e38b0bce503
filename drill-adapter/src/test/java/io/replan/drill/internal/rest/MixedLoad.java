package io.replan.drill.internal.rest;

import static io.replan.drill.internal.rest.Queries.SLICE_TARGET;
import static io.replan.drill.internal.rest.Queries.fails;
import static io.replan.drill.internal.rest.Queries.only;
import static io.replan.drill.internal.rest.Queries.sql;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.replan.QueryTimeoutException;
import io.replan.Rows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Many threads on one client. Each query has an answer that no other query would give. */
final class MixedLoad {
  private MixedLoad() {}

  /** Gives the number of queries that ended as they should. */
  static int run(RestClient client, int threads, int queries)
      throws InterruptedException, ExecutionException {
    ExecutorService pool = Executors.newFixedThreadPool(threads);
    try {
      var tasks = new ArrayList<Future<?>>();
      for (int i = 1; i <= queries; i++) {
        int number = i;
        tasks.add(pool.submit(() -> one(client, number)));
      }
      for (Future<?> task : tasks) {
        task.get();
      }
      return tasks.size();
    } finally {
      pool.shutdownNow();
    }
  }

  private static void one(RestClient client, int number) {
    switch (number % 8) {
      case 0 -> {
        var option = Map.of("planner.slice_target", "" + number);
        assertEquals("" + number, only(client.submit(sql(SLICE_TARGET, option))));
      }
      case 1 -> assertEquals("100000", only(client.submit(sql(SLICE_TARGET))));
      case 2 -> fails("'t" + number + "'", () -> client.submit(sql("select * from t" + number)));
      case 3 -> {
        var plan = Queries.planOf(client, "select n from `n.json` where n = " + number, false);
        assertEquals((long) number, only(client.submit(plan)));
      }
      case 4 ->
          assertEquals(
              20_000 - number,
              client.submit(sql("select n from `n.json` where n >= " + number)).stream().count());
      case 5 -> {
        try (Rows abandoned = client.submit(sql(Queries.FLOOD))) {
          assertEquals(2, abandoned.iterator().next().values().size());
        }
      }
      case 6 -> {
        var slow = Queries.within(Duration.ofMillis(1 + number * 7L % 3000), Queries.ENDLESS);
        fails(QueryTimeoutException.class, "cancelled", () -> client.submit(slow));
      }
      default -> assertEquals("v" + number, only(client.submit(sql("select 'v" + number + "'"))));
    }
  }
}
