package io.replan.drill.internal.rest;

import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.io.SerializedString;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.Field;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the answer to a query as it arrives: a header, the rows, and the final state. */
final class ResponseReader {
  /** A row does not fit the header. */
  static final class SchemaChange extends Exception {
    private static final long serialVersionUID = 1L;

    SchemaChange(String message) {
      super(message);
    }
  }

  private final JsonParser json;
  private final boolean guarded;
  private final ObjectNode facts = Http.JSON.createObjectNode();
  private final List<Field> fields = new ArrayList<>();
  private SerializedString[] names = {};
  private ValueType[] types = {};
  private boolean inRows;
  private long rowCount;

  /** With {@code guarded}, the last column is that of {@link SchemaGuard} and is dropped. */
  ResponseReader(InputStream body, boolean guarded) throws IOException {
    this.guarded = guarded;
    json = Http.JSON.createParser(body);
  }

  /** Reads up to the first row, or to the end if the query failed before it had any. */
  void readHeader() throws IOException {
    expect(json.nextToken() == JsonToken.START_OBJECT);
    readFacts();
    JsonNode columns = facts.path("columns");
    JsonNode metadata = facts.path("metadata");
    expect(columns.size() == metadata.size() && (!inRows || metadata.isArray()));
    for (int i = 0; i < columns.size() - (guarded ? 1 : 0); i++) {
      fields.add(new Field(columns.path(i).asText(), metadata.path(i).asText()));
    }
    names =
        fields.stream().map(f -> new SerializedString(f.name())).toArray(SerializedString[]::new);
    types = fields.stream().map(f -> ValueType.of(f.type())).toArray(ValueType[]::new);
  }

  private void readFacts() throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      JsonToken token = json.nextToken();
      if (name.equals("rows")) {
        expect(token == JsonToken.START_ARRAY && fields.isEmpty());
        inRows = true;
        return;
      }
      facts.set(name, json.readValueAsTree());
    }
    // Reading to the very end lets the connection be used again.
    expect(facts.path("queryState").isTextual() && json.nextToken() == null);
  }

  /** The next row, or null when the whole response has been read. */
  @Nullable Object @Nullable [] next() throws IOException, SchemaChange {
    if (!inRows) {
      return null;
    }
    JsonToken token = json.nextToken();
    if (token == JsonToken.END_ARRAY) {
      inRows = false;
      readFacts();
      return null;
    }
    expect(token == JsonToken.START_OBJECT);
    @Nullable Object[] row = new Object[names.length];
    for (int i = 0; i < row.length; i++) {
      if (!json.nextFieldName(names[i])) {
        throw changed("lacks the column " + names[i] + ", or has it in another place");
      }
      json.nextToken();
      try {
        row[i] = types[i].read(json);
      } catch (ValueType.Mismatch e) {
        throw changed("has a value of another type in the column " + fields.get(i));
      }
    }
    if (guarded) {
      expect(SchemaGuard.COLUMN.equals(json.nextFieldName()) && json.nextToken().isNumeric());
    }
    if (json.nextToken() != JsonToken.END_OBJECT) {
      throw changed("has the new column " + json.currentName());
    }
    rowCount++;
    return row;
  }

  private SchemaChange changed(String how) {
    return new SchemaChange("row " + (rowCount + 1) + " " + how);
  }

  private void expect(boolean condition) throws JsonParseException {
    if (!condition) {
      throw new JsonParseException(json, "Not a query response");
    }
  }

  List<Field> fields() {
    return fields;
  }

  long rowCount() {
    return rowCount;
  }

  /** What has been read apart from rows: queryId, queryState, errorMessage and so on. */
  JsonNode facts() {
    return facts;
  }

  @Nullable String queryId() {
    return facts.path("queryId").textValue();
  }
}
