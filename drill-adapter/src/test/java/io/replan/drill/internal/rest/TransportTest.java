package io.replan.drill.internal.rest;

import static io.replan.drill.internal.rest.Queries.fails;
import static io.replan.drill.internal.rest.Queries.only;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.QueryFailedException;
import io.replan.QueryTimeoutException;
import java.io.IOException;
import java.net.InetAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import mockwebserver3.Dispatcher;
import mockwebserver3.MockResponse;
import mockwebserver3.MockWebServer;
import mockwebserver3.RecordedRequest;
import mockwebserver3.SocketEffect;
import okhttp3.OkHttpClient;
import okhttp3.tls.HandshakeCertificates;
import okhttp3.tls.HeldCertificate;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Faults of the network and of whatever stands in front of Drill. */
@Timeout(60)
class TransportTest {
  private static final Submission QUERY = Submission.sql("select a from t");
  private static final String HEADER =
      "{\"queryId\":\"q\",\"columns\":[\"a\"],\"metadata\":[\"VARCHAR\"],\"rows\":[";
  private static final String ONE_ROW = HEADER + "{\"a\":\"x\"}],\"queryState\":\"COMPLETED\"}";

  private final MockWebServer server = new MockWebServer();
  private final List<String> paths = new CopyOnWriteArrayList<>();
  private volatile MockResponse cluster = version("1.22.0");
  private volatile MockResponse answer = body(ONE_ROW).build();
  private volatile MockResponse others = new MockResponse.Builder().code(500).build();

  private static MockResponse.Builder body(String body) {
    return new MockResponse.Builder().body(body);
  }

  private static MockResponse version(String version) {
    return body("{\"currentVersion\":\"" + version + "\"}").build();
  }

  @BeforeEach
  void start() throws IOException {
    server.setDispatcher(
        new Dispatcher() {
          @Override
          public MockResponse dispatch(RecordedRequest request) {
            String path = request.getUrl().encodedPath();
            paths.add(path);
            return path.endsWith("/cluster.json")
                ? cluster
                : path.endsWith("/query.json") ? answer : others;
          }
        });
    server.start(InetAddress.getByName("127.0.0.1"), 0);
  }

  @AfterEach
  void stop() {
    server.close();
  }

  private String url() {
    return "http://127.0.0.1:" + server.getPort();
  }

  private long queries() {
    return paths.stream().filter("/query.json"::equals).count();
  }

  @Test
  void queryIsNeverSentTwice() {
    var eager = new OkHttpClient.Builder().retryOnConnectionFailure(true).build();
    var answers =
        List.of(
            new MockResponse.Builder().onResponseStart(SocketEffect.ShutdownConnection.INSTANCE),
            new MockResponse.Builder().code(503).addHeader("Retry-After", "0"),
            new MockResponse.Builder().code(408));
    for (MockResponse.Builder each : answers) {
      answer = each.build();
      try (var client = new RestClient(url(), null, eager)) {
        fails("Drill", () -> client.submit(QUERY));
      }
    }
    assertEquals(answers.size(), queries());
  }

  @Test
  void everyCutOfAnAnswerFails() {
    try (var client = new RestClient(url(), null, null)) {
      for (int length = 0; length < ONE_ROW.length(); length++) {
        answer = body(ONE_ROW.substring(0, length)).build();
        assertNull(
            fails(QueryFailedException.class, "cut short", () -> client.submit(QUERY)).getCause());
      }
    }
  }

  @Test
  void credentialsDoNotFollowARedirect() throws IOException {
    try (var elsewhere = new MockWebServer()) {
      elsewhere.start(InetAddress.getByName("127.0.0.1"), 0);
      answer =
          new MockResponse.Builder()
              .code(307)
              .addHeader("Location", "http://127.0.0.1:" + elsewhere.getPort() + "/x")
              .build();
      others = answer;
      var following = new OkHttpClient.Builder().followRedirects(true).build();
      try (var basic = new RestClient(url(), Login.basic("u", "made-up"), following);
          var form = new RestClient(url(), Login.form("u", "made-up"), following)) {
        fails("Redirects are not followed", () -> basic.submit(QUERY));
        fails("HTTP 307", () -> form.submit(QUERY));
      }
      assertEquals(0, elsewhere.getRequestCount());
    }
  }

  @Test
  void pageThatIsNotDrillGetsNeitherQueryNorLoginForm() {
    cluster = body("<html>Welcome</html>").addHeader("Content-Type", "text/html").build();
    try (var client = new RestClient(url(), Login.form("u", "made-up"), null)) {
      fails("with html, which is not what Drill", () -> client.submit(QUERY));
    }
    assertEquals(List.of("/cluster.json"), paths);
  }

  @Test
  void oldVersionsAreRefusedByName() {
    try (var client = new RestClient(url(), null, null)) {
      for (String old : List.of("1.9.0", "1.18.0", "1.19.0")) {
        cluster = version(old);
        fails("Drill " + old, () -> client.submit(QUERY));
      }
      assertEquals(0, queries());
      cluster = version("2.0.0-SNAPSHOT");
      assertEquals("2.0.0-SNAPSHOT", client.version());
    }
  }

  @Test
  void tlsNeedsATrustedCertificate() {
    var held = new HeldCertificate.Builder().addSubjectAlternativeName("127.0.0.1").build();
    server.useHttps(
        new HandshakeCertificates.Builder().heldCertificate(held).build().sslSocketFactory());
    var trust =
        new HandshakeCertificates.Builder().addTrustedCertificate(held.certificate()).build();
    var trusting =
        new OkHttpClient.Builder()
            .sslSocketFactory(trust.sslSocketFactory(), trust.trustManager())
            .build();
    String url = url().replace("http:", "https:");
    try (var wary = new RestClient(url, null, null);
        var client = new RestClient(url, null, trusting)) {
      fails("certificate", () -> wary.submit(QUERY));
      assertEquals("x", only(client.submit(QUERY)));
    }
  }

  @Test
  void callersTimeoutsDoNotCutAQuery() {
    answer = body(ONE_ROW).headersDelay(300, TimeUnit.MILLISECONDS).build();
    Duration brief = Duration.ofMillis(20);
    var hasty = new OkHttpClient.Builder().readTimeout(brief).callTimeout(brief).build();
    try (var client = new RestClient(url() + "/behind/a/gateway/", null, hasty)) {
      assertEquals("x", only(client.submit(QUERY)));
    }
    assertTrue(paths.contains("/behind/a/gateway/query.json"));
  }

  @Test
  void silentServerIsGivenUp() {
    answer = new MockResponse.Builder().onResponseStart(SocketEffect.Stall.INSTANCE).build();
    others = answer;
    var brief = new Patience(Duration.ofMillis(50), Duration.ofMillis(500));
    try (var client = new RestClient(url(), null, null, brief)) {
      fails(QueryFailedException.class, "stopped answering", () -> client.submit(QUERY));
    }
  }

  @Test
  void timeoutCoversWhatPrecedesTheQuery() {
    cluster = new MockResponse.Builder().onResponseStart(SocketEffect.Stall.INSTANCE).build();
    try (var client = new RestClient(url(), null, null)) {
      var query = Queries.within(Duration.ofMillis(100), "values (1)");
      fails(QueryTimeoutException.class, "0.1 s", () -> client.submit(query));
    }
    assertEquals(0, queries());
  }

  @Test
  void secretIsNotShownInPart() {
    String secret = "planted-".repeat(20);
    String error =
        "x".repeat(1900) + secret + " at [Source: (String)'{key: planted-pl'; line: 3, column: 1]";
    answer = body("{\"errorMessage\":\"" + error + "\",\"queryState\":\"FAILED\"}").build();
    var plan =
        new Submission(
            Submission.Kind.PHYSICAL,
            "{}",
            Map.of(),
            null,
            null,
            false,
            t -> t.replace(secret, "****"));
    try (var client = new RestClient(url(), null, null)) {
      assertFalse(fails("****", () -> client.submit(plan)).getMessage().contains("planted"));
    }
  }

  @Test
  void readsAHundredMegabyteValue() {
    answer = body(ONE_ROW.replace("x", "x".repeat(100_000_000))).build();
    try (var client = new RestClient(url(), null, null)) {
      assertEquals(100_000_000, ((String) only(client.submit(QUERY))).length());
    }
  }

  @Test
  void badInputIsNamedWithoutShowingAPassword() {
    fails("not \"localhost:8047\"", () -> new RestClient("localhost:8047", null, null));
    for (String url : List.of("http://u:made-up@localhost", "u:made-up@localhost")) {
      assertFalse(
          fails("URL", () -> new RestClient(url, null, null)).getMessage().contains("made-up"));
    }
    fails("Latin-1", () -> Login.basic("u", "made-up-\u20ac"));
    fails("empty", () -> Submission.sql(" "));
    fails("positive", () -> Queries.within(Duration.ZERO, "values (1)"));
    try (var client = new RestClient(url(), null, null)) {
      fails("not a Drill query id", () -> client.profile("../storage"));
    }
  }
}
