package io.replan.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import io.replan.internal.Json;
import io.replan.internal.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Collectors;

/** A JSON object in a file, with one entry for each query, saved after each change. */
final class Results {
  private final Path file;
  private final ObjectNode entries;

  Results(Path file) {
    this.file = file;
    this.entries =
        Files.exists(file)
            ? (ObjectNode) TextFiles.parse(file, Json::parse)
            : Json.MAPPER.createObjectNode();
  }

  boolean has(String key) {
    return entries.has(key);
  }

  ObjectNode all() {
    return entries;
  }

  JsonNode put(String key, JsonNode value) {
    entries.set(key, value);
    TextFiles.write(
        file,
        entries.properties().stream()
            .map(e -> "  " + TextNode.valueOf(e.getKey()) + ": " + e.getValue())
            .collect(Collectors.joining(",\n", "{\n", "\n}\n")));
    return value;
  }
}
