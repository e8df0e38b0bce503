package io.replan.local;

import static org.junit.jupiter.api.Assertions.assertEquals;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.Map;

/** Just enough of a REST client for these tests. */
final class Rest {
  private static final ObjectMapper JSON = new ObjectMapper();
  private static final HttpClient HTTP = HttpClient.newHttpClient();

  private Rest() {}

  static HttpResponse<String> post(String url, String type, String body, String... headers)
      throws Exception {
    HttpRequest.Builder request =
        HttpRequest.newBuilder(URI.create(url))
            .header("Content-Type", type)
            .POST(HttpRequest.BodyPublishers.ofString(body));
    if (headers.length > 0) {
      request.headers(headers);
    }
    return HTTP.send(request.build(), HttpResponse.BodyHandlers.ofString());
  }

  static HttpResponse<String> query(LocalDrill drill, String sql, String... headers)
      throws Exception {
    String body = JSON.writeValueAsString(Map.of("queryType", "SQL", "query", sql));
    return post(drill.url() + "/query.json", "application/json", body, headers);
  }

  static JsonNode rows(LocalDrill drill, String sql, String... headers) throws Exception {
    JsonNode answer = JSON.readTree(query(drill, sql, headers).body());
    assertEquals("COMPLETED", answer.path("queryState").asText(), answer::toString);
    return answer.get("rows");
  }

  static JsonNode get(String url) throws Exception {
    HttpRequest request = HttpRequest.newBuilder(URI.create(url)).build();
    return JSON.readTree(HTTP.send(request, HttpResponse.BodyHandlers.ofString()).body());
  }
}
