package io.replan.drill.internal.rest;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import io.replan.Field;
import io.replan.QueryFailedException;
import io.replan.ReplanException;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/** Judges how a query ended, and puts the cause of a failure into words that hold no secret. */
final class Diagnosis {
  private static final Duration ERROR_WAIT = Duration.ofSeconds(5);
  private static final Duration PROFILE_GAP = Duration.ofSeconds(1);
  private static final int LONGEST_CAUSE = 2000;
  private static final int LONGEST_BODY = 1 << 20;
  private static final Pattern OUT_OF_MEMORY =
      Pattern.compile(
          "OutOfMemory(Exception|Error)|ran out of memory|Unable to allocate"
              + "|(Not enough|Insufficient) memory");

  private final Context context;
  private final Submission submission;
  private final QueryBody body;

  Diagnosis(Context context, Submission submission, QueryBody body) {
    this.context = context;
    this.submission = submission;
    this.body = body;
  }

  /** Throws unless a response that was read to its end holds the whole, true result. */
  void requireWhole(ResponseReader response) {
    JsonNode facts = response.facts();
    String id = response.queryId();
    boolean rows = response.rowCount() > 0;
    String state = facts.path("queryState").asText();
    if (state.equals("CANCELED")) {
      throw failure("It was cancelled on the server.", id, rows);
    }
    if (!state.equals("COMPLETED")) {
      throw failed(facts, id, rows);
    }
    long limit = facts.path("attemptedAutoLimit").asLong();
    if (limit > 0 && response.rowCount() >= limit) {
      throw failure(
          "Drill cuts results at " + limit + " rows (its option exec.query.max_rows).", id, rows);
    }
    if (rows && id != null && submission.savesProfile() && !isExplain(response.fields())) {
      Server server = context.server();
      JsonNode profile = server.profile(id);
      if (SchemaGuard.miscounted(profile)) {
        throw failure(
            "Drill's REST server miscounts the rows of a bare star that is read in parallel. Name the columns, or run the query's plan.",
            id,
            true);
      }
      if (SchemaGuard.garbled(profile, server.version(call -> {}))) {
        throw failure(
            "Drill announced a new schema part-way, after which its REST server sends wrong values."
                + " Files that differ in schema do this: query them apart. So do maps from several"
                + " files or from CONVERT_FROM: sort them with ORDER BY, or select their members.",
            id,
            true);
      }
    }
  }

  private static boolean isExplain(List<Field> fields) {
    return fields.stream().map(Field::name).toList().equals(List.of("text", "json"));
  }

  static String schemaChange(String detail) {
    return "The result's schema changed part-way: "
        + detail
        + ". Select only what all files agree on, or query them apart.";
  }

  private QueryFailedException failed(JsonNode facts, @Nullable String id, boolean rows) {
    Optional<ErrorText> error = ErrorText.ofResponse(facts);
    if (id != null && submission.savesProfile()) {
      try {
        JsonNode profile = context.server().finalProfile(id, ERROR_WAIT, PROFILE_GAP);
        Optional<ErrorText> inResponse = error;
        error = ErrorText.ofProfile(profile).or(() -> inResponse);
      } catch (ReplanException unavailable) {
        // The failure stands, with what the response itself says.
      }
    }
    if (error.isEmpty()) {
      return failure(
          "Drill gives the cause only in the query's profile, which "
              + (submission.keepProfile()
                  ? "is not available. See Drill's log."
                  : "was not kept because the plan holds secrets. Drill.allowSecretsInProfiles()"
                      + " gets it.")
              + (body.guarded() ? " Files that differ in schema are one such cause." : ""),
          id,
          rows);
    }
    boolean outOfMemory = OUT_OF_MEMORY.matcher(error.get().full()).find();
    String cause =
        error.get().masked(text -> body.untagged(submission.mask().apply(text))).summary();
    return failure(cause, id, rows, outOfMemory);
  }

  QueryFailedException failure(String cause, @Nullable String id, boolean rows) {
    return failure(cause, id, rows, false);
  }

  private QueryFailedException failure(
      String cause, @Nullable String id, boolean rows, boolean outOfMemory) {
    String query = id == null ? "The query" : "Query " + id;
    return new QueryFailedException(
        safe(query + (rows ? " failed after sending some rows. " : " failed. ") + cause),
        id,
        outOfMemory,
        rows);
  }

  /** Masks before it shortens, since a cut secret would not be recognised. */
  private String safe(String text) {
    String masked = submission.mask().apply(text);
    return masked.length() <= LONGEST_CAUSE ? masked : masked.substring(0, LONGEST_CAUSE) + "...";
  }

  /** Whether the status shows that no query is running. A gateway's 502 or 504 does not. */
  static boolean turnedAway(Response response) {
    return response.code() <= 500;
  }

  /** The error for an answer other than HTTP 200. */
  ReplanException refusal(Response response) throws IOException {
    var type = response.body().contentType();
    String text = response.peekBody(LONGEST_BODY).string();
    String message = json(text).path("errorMessage").asText("");
    if (message.equals("Query submission failed")) {
      return new ReplanException(safe(BadSettings.name(context.server(), submission)));
    }
    if (message.equals("JSON query failed")) {
      // Drill's verbose report breaks on a query that ended early without an error.
      return failure("It was cancelled on the server.", null, false);
    }
    if (message.isEmpty()
        && response.code() == 400
        && type != null
        && type.subtype().equals("plain")) {
      message = text;
    }
    return new ReplanException(
        safe(
            message.isEmpty()
                ? context.http().unexpected(response)
                : "Drill refused the request (HTTP " + response.code() + "): " + message));
  }

  private static JsonNode json(String text) {
    try {
      return Http.JSON.readTree(text);
    } catch (JsonProcessingException notJson) {
      return MissingNode.getInstance();
    }
  }
}
