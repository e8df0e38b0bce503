package io.replan.internal;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.replan.ReplanException;

/** Parses JSON that people may have edited. */
public final class Json {
  private static final int MAX_NESTING = 200;
  private static final int MAX_TOKENS = 3_000_000;

  /** A text of this length is checked before its tree, which takes several times its memory. */
  private static final int LONG_TEXT = 24 << 20;

  public static final ObjectMapper MAPPER =
      JsonMapper.builder(
              JsonFactory.builder()
                  .streamReadConstraints(
                      StreamReadConstraints.builder()
                          .maxNestingDepth(MAX_NESTING)
                          .maxTokenCount(MAX_TOKENS)
                          .maxStringLength((int) TextFiles.MAX_BYTES)
                          .build())
                  .build())
          .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_TRAILING_COMMA)
          .enable(
              DeserializationFeature.FAIL_ON_READING_DUP_TREE_KEY,
              DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
          .build();

  private Json() {}

  /** The tree, or an error that says where the text goes wrong and quotes none of its values. */
  public static JsonNode parse(String text) {
    String json = text.startsWith("\uFEFF") ? text.substring(1) : text;
    try {
      if (json.length() > LONG_TEXT) {
        MAPPER.readValue(json, Void.class);
      }
      return MAPPER.readTree(json);
    } catch (StreamConstraintsException e) {
      throw new ReplanException(
          "JSON past a limit: at most "
              + MAX_NESTING
              + " levels and "
              + MAX_TOKENS / 1_000_000
              + " million tokens, and numbers and names of ordinary length");
    } catch (JsonProcessingException e) {
      JsonLocation at = e.getLocation();
      String message = String.valueOf(e.getOriginalMessage());
      String why =
          e instanceof JsonEOFException || message.contains("end-of-input")
              ? "the text is cut short"
              : message.startsWith("Duplicate field")
                  ? message.replaceFirst("(?s) for `ObjectNode`.*", "")
                  : message.startsWith("Trailing token")
                      ? "more text follows the end"
                      : "unexpected character";
      throw new ReplanException(
          "not valid JSON"
              + (at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr())
              + ": "
              + why);
    }
  }
}
