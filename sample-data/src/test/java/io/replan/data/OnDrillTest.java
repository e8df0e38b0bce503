package io.replan.data;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.replan.local.LocalDrill;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class OnDrillTest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP = HttpClient.newHttpClient();
  private static LocalDrill drill;

  @BeforeAll
  static void start(@TempDir Path dir) {
    Path tpch = dir.resolve("it's `odd` 100%");
    Path tpcds = dir.resolve("tpcds");
    Tpch.write(tpch, 0.01);
    Tpcds.write(tpcds, 0.01);
    drill = LocalDrill.builder().workspace("h", tpch).workspace("ds", tpcds).start();
  }

  @AfterAll
  static void stop() {
    drill.close();
  }

  /** Drill cannot plan query 19 with default options. */
  static Stream<String> plannable() {
    return Tpch.queries().keySet().stream().filter(name -> !name.equals("q19"));
  }

  @ParameterizedTest
  @MethodSource("plannable")
  void tpchGivesTheGeneratorsAnswer(String name) throws Exception {
    JsonNode answer = run("dfs.h", Tpch.queries().get(name));
    List<String> expected = publishedAnswer(name);
    assertEquals(expected.size(), answer.get("rows").size());
    for (int row = 0; row < expected.size(); row++) {
      String[] cells = expected.get(row).split("\\|");
      for (int column = 0; column < cells.length; column++) {
        JsonNode value = answer.get("rows").get(row).get(answer.at("/columns/" + column).asText());
        assertCell(cells[column], value, answer.at("/metadata/" + column).asText());
      }
    }
  }

  @Test
  void tpcdsKeepsDatesAndNullsAndPairsReturnsWithSales() throws Exception {
    JsonNode day = run("dfs.ds", "SELECT d_date FROM date_dim WHERE d_date_sk = 2451545");
    assertCell("2000-01-01", day.at("/rows/0/d_date"), day.at("/metadata/0").asText());
    String sql =
        """
        SELECT COUNT(*) > COUNT(sr_customer_sk) AS has_nulls,
          COUNT(*) = COUNT(ss_item_sk) AS all_sold
        FROM store_returns LEFT JOIN store_sales
          ON sr_item_sk = ss_item_sk AND sr_ticket_number = ss_ticket_number
        """;
    assertEquals(
        "[{\"has_nulls\":true,\"all_sold\":true}]", run("dfs.ds", sql).get("rows").toString());
  }

  private static void assertCell(String expected, JsonNode value, String type) {
    if (type.equals("DATE")) {
      Instant midnight = Instant.ofEpochMilli(value.asLong());
      assertEquals(expected, LocalDate.ofInstant(midnight, ZoneOffset.UTC).toString());
    } else if (value.isFloatingPointNumber()) {
      BigDecimal rounded = new BigDecimal(expected);
      double tolerance = rounded.ulp().doubleValue() / 2 + Math.abs(value.asDouble()) * 1e-12;
      assertEquals(rounded.doubleValue(), value.asDouble(), tolerance);
    } else {
      assertEquals(expected.strip(), value.asText().strip());
    }
  }

  private static List<String> publishedAnswer(String name) throws IOException {
    String resource = "/io/trino/tpch/queries/" + name.replace("q0", "q") + ".result";
    try (InputStream in = OnDrillTest.class.getResourceAsStream(resource)) {
      return new String(in.readAllBytes(), UTF_8)
          .lines()
          .filter(line -> !line.startsWith("--"))
          .toList();
    }
  }

  private static JsonNode run(String schema, String sql) throws Exception {
    String body =
        JSON.writeValueAsString(Map.of("queryType", "SQL", "query", sql, "defaultSchema", schema));
    HttpRequest request =
        HttpRequest.newBuilder(URI.create(drill.url() + "/query.json"))
            .header("Content-Type", "application/json")
            .POST(HttpRequest.BodyPublishers.ofString(body))
            .build();
    JsonNode answer =
        JSON.readTree(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body());
    assertEquals("COMPLETED", answer.path("queryState").asText(), answer::toString);
    return answer;
  }
}
