package io.replan.drill.internal.rest;

import com.fasterxml.jackson.core.JsonGenerator;
import java.io.IOException;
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

  private final Submission submission;
  private final String tag = "/* replan " + UUID.randomUUID() + " */";
  private volatile boolean sent;

  QueryBody(Submission submission) {
    this.submission = submission;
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

  /** Keeps OkHttp from sending the query again, whatever the answer. */
  @Override
  public boolean isOneShot() {
    return true;
  }

  @Override
  public void writeTo(BufferedSink sink) throws IOException {
    sent = true;
    try (JsonGenerator json = Http.JSON.createGenerator(sink.outputStream())) {
      json.writeStartObject();
      json.writeStringField("queryType", submission.kind().name());
      json.writeStringField("query", tag + "\n" + submission.query());
      json.writePOJOField("options", submission.sentOptions());
      if (submission.schema() != null) {
        json.writeStringField("defaultSchema", submission.schema());
      }
      json.writeEndObject();
    }
  }
}
