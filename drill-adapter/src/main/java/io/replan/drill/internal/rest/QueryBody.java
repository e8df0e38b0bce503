package io.replan.drill.internal.rest;

import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.UUID;
import java.util.regex.Pattern;
import okhttp3.MediaType;
import okhttp3.RequestBody;
import okio.BufferedSink;

/**
 * The request for one query. Its text begins with a unique comment, by which the query can be found
 * among the running ones before Drill has told its id.
 */
final class QueryBody extends RequestBody {
  private static final MediaType JSON = MediaType.get("application/json");
  private static final Pattern LINE = Pattern.compile("(?<=[Ll]ine:? )\\d{1,9}(?=, column)");

  private final byte[] content;
  private final boolean guarded;
  private final String tag = "/* replan " + UUID.randomUUID() + " */";
  private volatile boolean sent;

  QueryBody(Submission submission) {
    Optional<String> guardedPlan =
        submission.kind() == Submission.Kind.PHYSICAL && !submission.savesProfile()
            ? SchemaGuard.guard(submission.query())
            : Optional.empty();
    guarded = guardedPlan.isPresent();
    ObjectNode request = Http.JSON.createObjectNode();
    request.put("queryType", submission.kind().name());
    request.put("query", tag + "\n" + guardedPlan.orElse(submission.query()));
    submission.sentOptions().forEach(request.putObject("options")::put);
    request.put("defaultSchema", submission.schema());
    content = request.toString().getBytes(StandardCharsets.UTF_8);
  }

  /** Whether the result has the extra column of {@link SchemaGuard}. */
  boolean guarded() {
    return guarded;
  }

  String tag() {
    return tag;
  }

  /** Whether any of the request may have left. */
  boolean sent() {
    return sent;
  }

  /** Drill's message as it would read had the query no tag line. */
  String untagged(String message) {
    return LINE.matcher(message.replace(tag + "\n", "").replace(tag, ""))
        .replaceAll(line -> String.valueOf(Math.max(1, Integer.parseInt(line.group()) - 1)));
  }

  @Override
  public MediaType contentType() {
    return JSON;
  }

  @Override
  public long contentLength() {
    return content.length;
  }

  /** Keeps OkHttp from sending the query again, whatever the answer. */
  @Override
  public boolean isOneShot() {
    return true;
  }

  @Override
  public void writeTo(BufferedSink sink) throws IOException {
    sent = true;
    sink.write(content);
  }
}
