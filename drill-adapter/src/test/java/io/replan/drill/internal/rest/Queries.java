package io.replan.drill.internal.rest;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.ReplanException;
import io.replan.Rows;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.junit.jupiter.api.function.Executable;

/** Submissions, data and assertions that the REST tests share. */
final class Queries {
  static final String SCHEMA = "dfs.data";

  /** Computes for hours and sends nothing meanwhile. */
  static final String ENDLESS =
      "select count(*) from `n.json` a join `n.json` b on a.z = b.z join `n.json` c on b.z = c.z"
          + " where a.n + b.n + c.n < 0";

  /** Sends 400 million rows. */
  static final String FLOOD = "select a.n, b.n m from `n.json` a join `n.json` b on a.z = b.z";

  /** Reads an option as the query's session has it. */
  static final String SLICE_TARGET =
      "select val from sys.options where name = 'planner.slice_target'";

  private Queries() {}

  /** Writes {@code n.json}, with n from 0 to 19,999 and z always 0. */
  static void writeNumbers(Path dir) {
    write(
        dir.resolve("n.json"),
        IntStream.range(0, 20_000)
            .mapToObj("{\"n\": %d, \"z\": 0}"::formatted)
            .toArray(String[]::new));
  }

  static void write(Path file, String... lines) {
    try {
      Files.createDirectories(file.getParent());
      Files.writeString(file, String.join("\n", lines));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  static Submission sql(String sql) {
    return sql(sql, Map.of());
  }

  static Submission sql(String sql, Map<String, String> options) {
    return new Submission(
        Submission.Kind.SQL, sql, options, SCHEMA, null, true, UnaryOperator.identity());
  }

  static Submission within(Duration timeout, String sql) {
    return new Submission(
        Submission.Kind.SQL, sql, Map.of(), SCHEMA, timeout, true, UnaryOperator.identity());
  }

  static Submission planOf(RestClient client, String sql, boolean keepProfile) {
    String plan =
        client.submit(sql("explain plan for " + sql)).toList().get(0).get("json", String.class);
    return new Submission(
        Submission.Kind.PHYSICAL,
        plan,
        Map.of(),
        null,
        null,
        keepProfile,
        UnaryOperator.identity());
  }

  static Object only(Rows rows) {
    return rows.toList().get(0).get(0);
  }

  /** The number of queries that Drill is running. */
  static int running(String url, Login login) {
    try (var http = new Http(url, null, Duration.ofSeconds(20));
        var response =
            http.errand(
                    new Sessions(http, login, Runnable::run)
                        .sign(http.request("profiles", "running.json"))
                        .build())
                .execute()) {
      return Http.JSON.readTree(response.body().string()).get("runningQueries").size();
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Waits for a condition; the test's own time limit ends a wait in vain. */
  static void await(Callable<Boolean> condition) throws Exception {
    while (!condition.call()) {
      Thread.sleep(20);
    }
  }

  static ReplanException fails(String words, Executable action) {
    return fails(ReplanException.class, words, action);
  }

  static <T extends ReplanException> T fails(Class<T> type, String words, Executable action) {
    T thrown = assertThrows(type, action);
    assertTrue(thrown.getMessage().contains(words), thrown.getMessage());
    return thrown;
  }
}
