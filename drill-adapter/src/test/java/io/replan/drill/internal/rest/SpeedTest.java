package io.replan.drill.internal.rest;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.replan.Row;
import io.replan.Rows;
import io.replan.local.LocalDrill;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.Callable;
import okhttp3.Response;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;
import org.junit.jupiter.api.io.TempDir;

/** Prints the client's times beside those of throwing the same responses away unparsed. */
@EnabledIfSystemProperty(named = "replan.long", matches = "true")
class SpeedTest {
  private static final String TEN_MILLION =
      "select a.n, b.n * 0.5e0 d, concat('row ', a.n) s, date '2020-01-02' t from `n.json` a"
          + " join `n.json` b on a.z = b.z where b.n < 500";

  @Test
  void streamsTenMillionRowsInASmallHeap(@TempDir Path data) throws Exception {
    Queries.writeNumbers(data);
    try (LocalDrill drill = LocalDrill.builder().workspace("data", data).start()) {
      Process child =
          new ProcessBuilder(
                  Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                  "-Xmx128m",
                  "-cp",
                  System.getProperty("java.class.path"),
                  SpeedTest.class.getName(),
                  drill.url())
              .redirectErrorStream(true)
              .start();
      child.getInputStream().transferTo(System.out);
      assertEquals(0, child.waitFor());
    }
  }

  public static void main(String[] args) throws Exception {
    try (var client = new RestClient(args[0], null, null);
        var http = new Http(args[0], null, Duration.ofSeconds(20))) {
      Submission one = Queries.sql("values (1)");
      measure("one row", 300, () -> read(client, one, 1), () -> drain(http, one));
      Submission many = Queries.sql(TEN_MILLION);
      measure("10 million rows", 3, () -> read(client, many, 10_000_000), () -> drain(http, many));
      Submission plain = Queries.planOf(client, TEN_MILLION, true);
      Submission guarded = Queries.planOf(client, TEN_MILLION, false);
      measure(
          "10 million rows with no profile",
          3,
          () -> read(client, guarded, 10_000_000),
          () -> drain(http, plain));
    }
  }

  private static long read(RestClient client, Submission query, long expected) {
    long count = 0;
    try (Rows rows = client.submit(query)) {
      for (Row row : rows) {
        count += row.get(0) == null ? 0 : 1;
      }
    }
    assertEquals(expected, count);
    return count;
  }

  private static long drain(Http http, Submission query) throws IOException {
    var request = http.request("query.json").post(new QueryBody(query)).build();
    try (Response response = http.query(request).execute()) {
      return response.body().byteStream().transferTo(OutputStream.nullOutputStream());
    }
  }

  private static void measure(String name, int runs, Callable<Long> client, Callable<Long> bare)
      throws Exception {
    long bytes = bare.call();
    var times = new double[2][runs];
    for (int i = 0; i < 2 * runs; i++) {
      int side = (i + i / 2) % 2;
      long start = System.nanoTime();
      (side == 0 ? client : bare).call();
      times[side][i / 2] = (System.nanoTime() - start) / 1e6;
    }
    Arrays.sort(times[0]);
    Arrays.sort(times[1]);
    double ours = times[0][runs / 2];
    double theirs = times[1][runs / 2];
    System.out.printf(
        "%s (%d bytes): client %.1f ms, bare %.1f ms, ratio %.2f%n",
        name, bytes, ours, theirs, ours / theirs);
  }
}
