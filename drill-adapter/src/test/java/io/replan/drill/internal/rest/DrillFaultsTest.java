package io.replan.drill.internal.rest;

import static io.replan.drill.internal.rest.Queries.ENDLESS;
import static io.replan.drill.internal.rest.Queries.FLOOD;
import static io.replan.drill.internal.rest.Queries.await;
import static io.replan.drill.internal.rest.Queries.fails;
import static io.replan.drill.internal.rest.Queries.only;
import static io.replan.drill.internal.rest.Queries.sql;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.QueryFailedException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.drill.Drill;
import io.replan.local.LocalDrill;
import io.replan.tune.Tuner;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import okhttp3.OkHttpClient;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** On a throwaway Drill, which the last tests damage and then kill. */
@Timeout(120)
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class DrillFaultsTest {
  private static final Patience BRIEF =
      new Patience(Duration.ofMillis(300), Duration.ofSeconds(20));
  private static final String PASSWORD = UUID.randomUUID().toString();
  private static final Login BASIC = Login.basic("tester", PASSWORD);

  @TempDir static Path data;
  private static LocalDrill drill;

  @BeforeAll
  static void start() {
    Queries.writeNumbers(data);
    drill =
        LocalDrill.builder()
            .login("tester", PASSWORD)
            .workspace("data", data)
            .set("drill.exec.http.session_max_idle_secs", "2")
            .start();
  }

  @AfterAll
  static void stop() {
    drill.close();
  }

  private static int running() {
    return Queries.running(drill.url(), BASIC);
  }

  private static Set<Thread> clientThreads() {
    return Thread.getAllStackTraces().keySet().stream()
        .filter(thread -> thread.getName().equals("replan-rest"))
        .collect(Collectors.toSet());
  }

  private static FutureTask<QueryFailedException> failing(
      RestClient client, String words, String sql) {
    var task =
        new FutureTask<>(
            () -> fails(QueryFailedException.class, words, () -> client.submit(sql(sql))));
    new Thread(task).start();
    return task;
  }

  @Test
  @Order(1)
  void cutConnectionCancelsTheQueryAndLeavesNothing() throws Exception {
    Set<Thread> before = clientThreads();
    try (var relay = new Relay(drill.url())) {
      try (var client = new RestClient(relay.url(), BASIC, null)) {
        var failure = failing(client, "connection to Drill was lost", ENDLESS);
        await(() -> running() == 1);
        relay.cut();
        assertFalse(failure.get().rowsArrived());
        await(() -> running() == 0);
      }
      await(() -> relay.openConnections() == 0 && before.containsAll(clientThreads()));
    }
  }

  @Test
  @Order(2)
  void stalledConnectionIsNoticedWithoutATimeout() throws Exception {
    try (var relay = new Relay(drill.url());
        var client = new RestClient(relay.url(), BASIC, null, BRIEF)) {
      Rows rows = client.submit(sql(FLOOD + " limit 1000000"));
      relay.stall();
      fails(QueryFailedException.class, "stalled", () -> rows.forEach(Row::values));
    }
  }

  @Test
  @Order(3)
  void expiredLoginIsRenewed() throws InterruptedException {
    var logins = new AtomicInteger();
    var counting =
        new OkHttpClient.Builder()
            .addInterceptor(
                chain -> {
                  if (chain.request().url().encodedPath().equals("/j_security_check")) {
                    logins.incrementAndGet();
                  }
                  return chain.proceed(chain.request());
                })
            .build();
    try (var client = new RestClient(drill.url(), Login.form("tester", PASSWORD), counting)) {
      assertEquals("a", only(client.submit(sql("select 'a'"))));
      int before = logins.get();
      Thread.sleep(2500);
      assertEquals("b", only(client.submit(sql("select 'b'"))));
      assertTrue(logins.get() > before);
    }
  }

  @Test
  @Order(4)
  void hangOnAResultWithNoColumnsIsReportedAndASlowQueryIsNot() throws Exception {
    Queries.write(data.resolve("empty.json"));
    FutureTask<?> slow;
    try (var client = new RestClient(drill.url(), BASIC, null, BRIEF)) {
      slow = new FutureTask<>(() -> fails("closed", () -> client.submit(sql(ENDLESS))));
      new Thread(slow).start();
      fails("no columns", () -> client.submit(sql("select * from `empty.json`")));
      assertFalse(slow.isDone());
    }
    slow.get();
    await(() -> running() == 1);
  }

  @Test
  @Order(5)
  void killedDrillFailsStreamingPlanningAndTuning() throws Exception {
    String longToPlan =
        IntStream.range(0, 300)
            .mapToObj(i -> "select a.n from `n.json` a join `n.json` b on a.n = b.n + " + i)
            .collect(Collectors.joining(" union "));
    var killed = new CompletableFuture<Void>();
    var started = new CountDownLatch(1);
    try (var client = new RestClient(drill.url(), BASIC, null);
        var tuned = Drill.at(drill.url()).basicLogin("tester", PASSWORD)) {
      Tuner tuner =
          Tuner.on(tuned)
              .listener(
                  trial -> {
                    started.countDown();
                    killed.join();
                  });
      var tuning =
          new FutureTask<>(
              () ->
                  fails(
                      "Cannot reach Drill",
                      () -> tuner.tune("select count(*) from dfs.data.`n.json`")));
      new Thread(tuning).start();
      started.await();
      int hung = running();
      Rows streaming = client.submit(sql(FLOOD));
      var planning = failing(client, "connection to Drill was lost", longToPlan);
      await(() -> running() == hung + 2);
      ProcessHandle process = ProcessHandle.of(drill.pid()).orElseThrow();
      process.destroyForcibly();
      process.onExit().get();
      killed.complete(null);
      tuning.get();
      assertFalse(planning.get().rowsArrived());
      var failure =
          fails(QueryFailedException.class, "was lost", () -> streaming.forEach(Row::values));
      assertTrue(failure.rowsArrived());
      fails("Cannot reach Drill", () -> client.submit(sql("values (1)")));
    }
  }
}
