package io.replan.drill.internal.rest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.replan.ReplanException;
import io.replan.drill.internal.rest.Sessions.Session;
import io.replan.drill.internal.rest.Sessions.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import okhttp3.Call;
import okhttp3.Request;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** The short requests that surround a query: version, running queries, cancel, profile, options. */
final class Server {
  private static final Pattern VERSION = Pattern.compile("(\\d{1,4})\\.(\\d{1,4})[\\w.+-]{0,40}");
  private static final int COMPLETED = 2;
  private static final int CANCELED = 3;
  private static final int FAILED = 4;

  private final Http http;
  private final Sessions sessions;
  private volatile @Nullable String version;

  Server(Http http, Sessions sessions) {
    this.http = http;
    this.sessions = sessions;
  }

  /** Drill's version, asked once. Refuses a server that is not Drill, or a Drill too old. */
  String version(Consumer<Call> watcher) {
    String known = version;
    if (known != null) {
      return known;
    }
    Call call = http.errand(sessions.sign(http.request("cluster.json")).build());
    watcher.accept(call);
    try (Response response = call.execute()) {
      if (Http.wantsLogin(response)) {
        throw sessions.refused();
      }
      JsonNode current = json(response).path("currentVersion");
      if (!current.isTextual()) {
        throw new ReplanException(http.unexpected(response));
      }
      known = supported(current.asText());
      version = known;
      return known;
    } catch (IOException e) {
      throw http.unreachable(e);
    }
  }

  private String supported(String version) {
    Matcher parts = VERSION.matcher(version);
    if (!parts.matches()) {
      throw new ReplanException(
          "Drill at " + http.base() + " does not tell its version. Replan needs 1.20 or later.");
    }
    int release = Integer.parseInt(parts.group(1)) * 10_000 + Integer.parseInt(parts.group(2));
    if (release < 10_020) {
      throw new ReplanException(
          "Drill %s at %s is too old: %s. Replan needs 1.20 or later."
              .formatted(
                  version,
                  http.base(),
                  release < 10_019
                      ? "it sends every value as text"
                      : "it lacks the list of running queries that cancelling needs"));
    }
    return version;
  }

  /** The id of the running query whose text starts with the tag. */
  Optional<String> running(String tag) {
    JsonNode queries = get("profiles", "running.json").path("runningQueries");
    if (!queries.isArray()) {
      throw new ReplanException("Drill at " + http.base() + " does not list its running queries.");
    }
    for (JsonNode query : queries) {
      if (query.path("query").asText().startsWith(tag)) {
        return Optional.of(query.path("queryId").asText());
      }
    }
    return Optional.empty();
  }

  void cancel(String queryId) {
    get("profiles", "cancel", queryId);
  }

  /** A profile as it is now, or a missing node. */
  JsonNode profile(String queryId) {
    return get("profiles", queryId + ".json");
  }

  /**
   * The profile once it is final, or else as it is after the wait. A failed query's profile gets
   * its error a moment after its state, and there can be a gap before the stored one appears.
   */
  JsonNode finalProfile(String queryId, Duration wait, Duration gap) {
    long start = System.nanoTime();
    long seen = start;
    for (long pause = 5; ; pause = Math.min(200, pause * 2)) {
      JsonNode profile = profile(queryId);
      long now = System.nanoTime();
      seen = profile.isMissingNode() ? seen : now;
      if (isFinal(profile) || now - start > wait.toNanos() || now - seen > gap.toNanos()) {
        return profile;
      }
      try {
        Thread.sleep(pause);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new ReplanException("Interrupted while waiting for a query's profile.");
      }
    }
  }

  static boolean isFinal(JsonNode profile) {
    int state = profile.path("state").asInt(-1);
    return state == COMPLETED || state == CANCELED || state == FAILED && profile.has("error");
  }

  /** Every option by name, with its value, kind and accessibleScopes. */
  Map<String, JsonNode> options() {
    var options = new TreeMap<String, JsonNode>(String.CASE_INSENSITIVE_ORDER);
    for (String list : new String[] {"options.json", "internal_options.json"}) {
      get(list).forEach(option -> options.put(option.path("name").asText(), option));
    }
    return options;
  }

  /** Whether the query's root fragment is waiting for the web server to confirm a batch. */
  boolean stuckSending(String queryId) {
    String dump =
        get(
            response -> response.isSuccessful() ? response.body().string() : "",
            "status",
            "threads");
    return Arrays.stream(dump.split("\\R\\s*\\R"))
        .anyMatch(
            thread ->
                thread.contains(queryId + ":frag:0:0") && thread.contains("waitForSendComplete"));
  }

  /** Whether Drill turns a query away before starting it. Runs it, so it must be a trivial one. */
  boolean refuses(Submission trial) {
    return ask(
        new Settings(trial.sentOptions(), trial.schema()),
        http.request("query.json").post(new QueryBody(trial)),
        response -> !response.body().string().contains("queryState"));
  }

  private interface Reading<T> {
    T from(Response response) throws IOException;
  }

  private JsonNode get(String... path) {
    return get(Server::json, path);
  }

  private <T> T get(Reading<T> reading, String... path) {
    return ask(Settings.NONE, http.request(path), reading);
  }

  /** Asks again under a new login if an old one has expired. */
  private <T> T ask(Settings settings, Request.Builder request, Reading<T> reading) {
    while (true) {
      Session session = sessions.borrow(settings, call -> {});
      try (Response response = http.errand(sessions.sign(request, session)).execute()) {
        if (!Http.wantsLogin(response)) {
          T answer = reading.from(response);
          sessions.giveBack(session);
          return answer;
        }
        if (!session.reused()) {
          throw sessions.refused();
        }
      } catch (IOException e) {
        throw http.unreachable(e);
      }
    }
  }

  /** The JSON of a successful answer, or a missing node. */
  private static JsonNode json(Response response) throws IOException {
    try {
      return response.isSuccessful()
          ? Http.JSON.readTree(response.body().byteStream())
          : MissingNode.getInstance();
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }
}
