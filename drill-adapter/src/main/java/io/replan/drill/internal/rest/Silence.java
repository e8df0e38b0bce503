package io.replan.drill.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;

/**
 * Tells a query that is working from one that will never answer, by asking Drill on another
 * connection. A bad sign counts when it is seen twice running within the same silence.
 */
final class Silence {
  private static final String LISTED = "exec.query.progress.update";

  private enum Sign {
    WORKING,
    NO_ANSWER,
    GONE,
    STUCK
  }

  private final Server server;
  private final Submission submission;
  private final String tag;
  private long silentSince;
  private Sign last = Sign.WORKING;
  private long rootUpdate = -1;

  Silence(Server server, Submission submission, String tag) {
    this.server = server;
    this.submission = submission;
    this.tag = tag;
  }

  /** Why the silence that began at {@code since} will not end, if that is so. */
  synchronized Optional<String> explain(long since, boolean headerArrived) {
    Sign sign = look(headerArrived);
    boolean repeated = since == silentSince && sign == last;
    silentSince = since;
    last = sign;
    return switch (repeated ? sign : Sign.WORKING) {
      case WORKING -> Optional.empty();
      case NO_ANSWER ->
          Optional.of("Drill has stopped answering, on this connection and on new ones.");
      case GONE ->
          Optional.of(
              "The connection stalled: Drill no longer runs the query, but its result does not arrive.");
      case STUCK ->
          Optional.of(
              "The result has no columns, as with SELECT * on an empty file or directory, and"
                  + " Drill's REST server never answers such a query. Name a column. One of"
                  + " Drill's web threads is lost until it restarts.");
    };
  }

  private Sign look(boolean headerArrived) {
    try {
      Optional<String> id = server.running(tag);
      if (id.isEmpty()) {
        return listsQueries() ? Sign.GONE : Sign.WORKING;
      }
      return !headerArrived && rootIsQuiet(id.get()) && server.stuckSending(id.get())
          ? Sign.STUCK
          : Sign.WORKING;
    } catch (Http.Unreachable e) {
      return Sign.NO_ANSWER;
    }
  }

  private boolean listsQueries() {
    String sent = submission.sentOptions().get(LISTED);
    if (sent != null) {
      return Boolean.parseBoolean(sent);
    }
    JsonNode option = server.options().get(LISTED);
    return option != null && option.path("value").asBoolean();
  }

  /** Whether the root fragment has not reported since the last look. */
  private boolean rootIsQuiet(String id) {
    long before = rootUpdate;
    for (JsonNode fragment : server.profile(id).path("fragmentProfile")) {
      if (fragment.path("majorFragmentId").asInt() == 0) {
        rootUpdate = fragment.path("minorFragmentProfile").path(0).path("lastUpdate").asLong();
      }
    }
    return before >= 0 && before == rootUpdate;
  }
}
