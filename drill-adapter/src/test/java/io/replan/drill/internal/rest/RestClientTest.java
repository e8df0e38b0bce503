package io.replan.drill.internal.rest;

import static io.replan.drill.internal.rest.Queries.ENDLESS;
import static io.replan.drill.internal.rest.Queries.FLOOD;
import static io.replan.drill.internal.rest.Queries.SLICE_TARGET;
import static io.replan.drill.internal.rest.Queries.await;
import static io.replan.drill.internal.rest.Queries.fails;
import static io.replan.drill.internal.rest.Queries.only;
import static io.replan.drill.internal.rest.Queries.planOf;
import static io.replan.drill.internal.rest.Queries.sql;
import static io.replan.drill.internal.rest.Queries.within;
import static io.replan.drill.internal.rest.Queries.write;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Field;
import io.replan.Interval;
import io.replan.QueryFailedException;
import io.replan.QueryTimeoutException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.local.LocalDrill;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** On a real Drill that needs a login and has the stock number of web threads. */
@Timeout(60)
class RestClientTest {
  private static final String PASSWORD = UUID.randomUUID() + " &=é";
  private static final Login FORM = Login.form("tester", PASSWORD);
  private static final Login BASIC = Login.basic("tester", PASSWORD);

  @TempDir static Path data;
  private static LocalDrill drill;
  private final RestClient client = new RestClient(drill.url(), FORM, null);

  @BeforeAll
  static void start() {
    Queries.writeNumbers(data);
    drill =
        LocalDrill.builder()
            .login("tester", PASSWORD)
            .workspace("data", data)
            .set("drill.exec.http.jetty.server.handlers", "5")
            .start();
  }

  @AfterAll
  static void stop() {
    drill.close();
  }

  @AfterEach
  @Timeout(30)
  void leavesNothingRunning() throws Exception {
    try (client) {
      await(() -> running() == 0);
    }
  }

  private static int running() {
    return Queries.running(drill.url(), BASIC);
  }

  @Test
  void valuesAreTyped() {
    String query =
        """
        select 1, cast(9007199254740993 as bigint), cast('12345678901234567890.10' as decimal(22, 2)),
          cast(1.1 as float), cast('NaN' as double), cast('-Infinity' as double), true, 'a"\\b',
          date '1960-01-02', time '12:34:56.789', timestamp '2020-03-04 05:06:07.890',
          interval '1-2' year to month, interval '-3 04:05:06.7' day to second,
          age('2020-03-02', '2019-01-01'), cast(null as date), split('a,b', ','),
          convert_from('{"a": [1, 2], "b": {"c": 0.5}}', 'JSON'), convert_to('ab', 'UTF8') bytes
        from (values (1))
        """;
    Row row = client.submit(sql(query)).toList().get(0);
    assertEquals(
        Arrays.asList(
            1,
            9007199254740993L,
            new BigDecimal("12345678901234567890.10"),
            1.1f,
            Double.NaN,
            Double.NEGATIVE_INFINITY,
            true,
            "a\"\\b",
            LocalDate.of(1960, 1, 2),
            LocalTime.parse("12:34:56.789"),
            LocalDateTime.parse("2020-03-04T05:06:07.890"),
            Period.of(1, 2, 0),
            Duration.parse("-P3DT4H5M6.7S"),
            new Interval(Period.of(1, 2, 0), Duration.ofDays(1)),
            null,
            List.of("a", "b"),
            Map.of("a", List.of(1L, 2L), "b", Map.of("c", 0.5))),
        row.values().subList(0, 17));
    assertArrayEquals(new byte[] {'a', 'b'}, row.get("bytes", byte[].class));
  }

  @Test
  void noRowsStillHaveColumns() {
    Rows rows = client.submit(sql("select n from `n.json` where n < 0"));
    assertEquals(List.of(new Field("n", "BIGINT")), rows.fields());
    assertEquals(List.of(), rows.toList());
  }

  @Test
  void planLeavesAProfileOnlyIfAllowedAndGivesTheSameRows() {
    String query =
        "select n, cast(n as decimal(9, 2)) d, split(cast(n as varchar), '1') s from `n.json`"
            + " order by n";
    Rows kept = client.submit(planOf(client, query, true));
    List<Row> rows = kept.toList();
    assertEquals(20_000, rows.size());
    assertEquals(2, client.profile(kept.queryId().orElseThrow()).path("state").asInt());
    Rows secret = client.submit(planOf(client, query, false));
    assertEquals(rows, secret.toList());
    fails("allowSecretsInProfiles", () -> client.profile(secret.queryId().orElseThrow()));
  }

  @Test
  void earlyFailureNamesItsCauseAndPlace() {
    var failure =
        fails(
            QueryFailedException.class,
            "line 2, column 6 to line 2, column 11: Object 'nosuch' not found",
            () -> client.submit(sql("select *\nfrom nosuch")));
    assertFalse(failure.rowsArrived() || failure.outOfMemory());
    assertTrue(failure.queryId().isPresent());
    fails("at line 1, column 8", () -> client.submit(sql("select from x")));
  }

  @Test
  void lateFailureThrowsFromTheRows() {
    String query = "select 1 / (n - 19999) from `n.json`";
    Rows rows = client.submit(sql(query));
    assertTrue(fails(QueryFailedException.class, "/ by zero", rows::toList).rowsArrived());
    fails(
        "Drill.allowSecretsInProfiles()",
        () -> client.submit(planOf(client, query, false)).toList());
  }

  @Test
  void outOfMemoryIsTold() {
    var tight =
        sql(
            "select n, count(*) from `n.json` group by n",
            Map.of("exec.hashagg.mem_limit", "100000"));
    assertTrue(
        fails(QueryFailedException.class, "memory", () -> client.submit(tight)).outOfMemory());
  }

  @Test
  void serverTextIsMasked() {
    for (boolean keep : new boolean[] {true, false}) {
      var submission =
          new Submission(
              Submission.Kind.SQL,
              "select cast(concat('planted', n) as int) from dfs.data.`n.json`",
              Map.of(),
              null,
              null,
              keep,
              text -> text.replace("planted", "****"));
      var failure = fails("NumberFormatException: ****", () -> client.submit(submission));
      assertFalse((failure + " " + submission).contains("planted"));
      assertNull(failure.getCause());
    }
  }

  @Test
  void refusedSettingIsNamed() {
    fails("no option \"nope\"", () -> client.submit(sql("values (1)", Map.of("nope", "1"))));
    var options = Map.of("planner.enable_hashjoin", "false", "planner.slice_target", "-1");
    fails(
        "\"-1\" for the LONG option \"planner.slice_target\"",
        () -> client.submit(sql("values (1)", options)));
    var schema =
        new Submission(
            Submission.Kind.SQL, "values (1)", options, "nope", null, true, text -> text);
    fails("no schema \"nope\"", () -> client.submit(schema));
  }

  @Test
  void settingsNeverReachAnotherQuery() {
    try (var basic = new RestClient(drill.url(), BASIC, null)) {
      for (RestClient each : List.of(client, basic)) {
        assertEquals(
            "7", only(each.submit(sql(SLICE_TARGET, Map.of("planner.slice_target", "7")))));
        assertEquals("100000", only(each.submit(sql(SLICE_TARGET))));
        each.submit(sql("alter session set `planner.slice_target` = 8"));
        assertEquals("100000", only(each.submit(sql(SLICE_TARGET))));
        each.submit(Submission.sql("use dfs.data"));
        fails("not found", () -> each.submit(Submission.sql("select * from `n.json`")));
      }
    }
  }

  @Test
  void resultCutByTheServerIsNoResult() {
    client.submit(sql("alter system set `exec.query.max_rows` = 5"));
    try {
      fails("cuts results at 5 rows", () -> client.submit(sql("select n from `n.json`")));
    } finally {
      client.submit(sql("alter system reset `exec.query.max_rows`"));
    }
  }

  @Test
  void wrongOrMissingLoginIsNamed() {
    for (Login login : List.of(Login.form("tester", "guess1"), Login.basic("tester", "guess1"))) {
      try (var stranger = new RestClient(drill.url(), login, null)) {
        var failure = fails("password is wrong", () -> stranger.submit(sql("values (1)")));
        assertFalse((failure + " " + login).contains("guess1"));
      }
    }
    try (var anonymous = new RestClient(drill.url(), null, null)) {
      fails("needs a login", () -> anonymous.submit(sql("values (1)")));
    }
  }

  @Test
  void parquetFilesThatDifferAreNotAResult() {
    client.submit(sql("create table dfs.tmp.`mixed/a` as select 1 v, 'x' s from (values (1))"));
    client.submit(sql("create table dfs.tmp.`mixed/b` as select 2 v, 5 z from (values (1))"));
    String query = "select v, s, z from dfs.tmp.mixed";
    fails(QueryFailedException.class, "new schema", () -> client.submit(sql(query)));
    fails(
        QueryFailedException.class, "new schema", () -> client.submit(planOf(client, query, true)));
    fails(QueryFailedException.class, "schema", () -> client.submit(planOf(client, query, false)));
    assertEquals(2, client.submit(sql("select v from dfs.tmp.mixed")).toList().size());
  }

  @Test
  void jsonFilesGiveTrueRowsOrNone() {
    write(data.resolve("maps/a.json"), "{\"id\": 1, \"m\": {\"a\": 1}}");
    write(data.resolve("maps/b.json"), "{\"id\": 2, \"m\": {\"a\": 1}}");
    var maps = List.of(Map.of("a", 1L), Map.of("a", 1L));
    for (String query : List.of("select * from maps", "select m from maps order by id")) {
      assertEquals(maps, client.submit(sql(query)).stream().map(row -> row.get("m")).toList());
    }
    fails("new schema", () -> client.submit(sql("select m from maps")));
    write(data.resolve("retyped/a.json"), "{\"a\": 1}");
    write(data.resolve("retyped/b.json"), "{\"a\": \"x\"}");
    fails("schema", () -> client.submit(sql("select * from retyped")));
  }

  @Test
  void timeoutCancelsAQueryThatHasNotToldItsId() {
    for (int millis : new int[] {1, 40, 1000}) {
      Duration timeout = Duration.ofMillis(millis);
      var failure =
          fails(
              QueryTimeoutException.class,
              "cancelled",
              () -> client.submit(within(timeout, ENDLESS)));
      assertEquals(timeout, failure.timeout());
    }
  }

  @Test
  void interruptCancelsAndIsKept() throws Exception {
    var task =
        new FutureTask<>(
            () -> {
              fails("interrupted", () -> client.submit(sql(ENDLESS)));
              return Thread.currentThread().isInterrupted();
            });
    var thread = new Thread(task);
    thread.start();
    await(() -> running() == 1);
    thread.interrupt();
    assertTrue(task.get());
  }

  @Test
  void cancelByAnotherUserIsReported() throws Exception {
    var failure =
        CompletableFuture.supplyAsync(
            () ->
                fails(QueryFailedException.class, "cancelled", () -> client.submit(sql(ENDLESS))));
    try (var http = new Http(drill.url(), null, Duration.ofSeconds(20))) {
      var server = new Server(http, new Sessions(http, BASIC, Runnable::run));
      await(() -> server.running("/* replan").isPresent());
      server.cancel(server.running("/* replan").orElseThrow());
    }
    assertFalse(failure.get().rowsArrived());
  }

  @Test
  void closingTheClientCancelsRunningAndWaitingQueries() throws Exception {
    var tasks = new ArrayList<FutureTask<?>>();
    for (int i = 0; i < 6; i++) {
      tasks.add(new FutureTask<>(() -> fails("closed", () -> client.submit(sql(ENDLESS)))));
      new Thread(tasks.get(i)).start();
    }
    await(() -> running() == 3);
    client.close();
    for (FutureTask<?> task : tasks) {
      task.get();
    }
    fails("is closed", client::version);
  }

  @Test
  void tooManyOpenResultsGiveAMessageAndClosingFreesThem() {
    try (Rows first = client.submit(sql(FLOOD));
        Rows second = client.submit(sql(FLOOD));
        Rows third = client.submit(sql(FLOOD))) {
      fails("3 large results", () -> client.submit(sql("values (1)")));
      first.close();
      fails("closed before its last row", first::toList);
      assertEquals(1L, only(client.submit(sql("select count(*) from (values (5))"))));
      assertEquals(50_000, second.stream().limit(50_000).count());
      assertEquals(2, third.fields().size());
    }
  }

  @Test
  @Timeout(1200)
  void threadsShareOneClient() throws Exception {
    int queries = Boolean.getBoolean("replan.long") ? 2000 : 48;
    assertEquals(queries, MixedLoad.run(client, 32, queries));
  }
}
