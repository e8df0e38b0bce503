package io.replan.drill.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.internal.Json;
import io.replan.internal.TableNames;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * What Replan notes in {@code head.generator} of a plan that it writes, so that the file reads back
 * with the same table names and caveats. Drill rejects unknown fields, but ignores this one.
 */
final class Stamp {
  static final String GENERATOR = "Replan";

  private Stamp() {}

  static ObjectNode write(Op root, Map<String, String> standIns, List<String> notes) {
    ObjectNode info = JsonNodeFactory.instance.objectNode();
    ObjectNode tables = info.putObject("tables");
    List<Op.Scan> scans = root.find(Op.Scan.class);
    scans.forEach(scan -> tables.put(scan.id(), scan.name()));
    scans.stream()
        .filter(scan -> scan.splits() == 1)
        .forEach(scan -> info.withObjectProperty("unsplit").put(scan.id(), true));
    new TreeMap<>(standIns)
        .forEach((written, name) -> info.withObjectProperty("columns").put(written, name));
    notes.forEach(note -> info.withArrayProperty("notes").add(note));
    return info.objectNode().put("type", GENERATOR).put("info", info.toString());
  }

  /** The notes; a missing node if Replan did not write the plan. */
  static JsonNode read(JsonNode head) {
    JsonNode generator = head.path("generator");
    return generator.path("type").asText().equals(GENERATOR)
        ? Json.parse(generator.path("info").asText())
        : JsonNodeFactory.instance.missingNode();
  }

  /** Names the tables as noted, unless the plan has been edited since. */
  static Op nameTables(Op root, JsonNode notes) {
    JsonNode tables = notes.path("tables");
    boolean fits =
        root.find(Op.Scan.class).stream()
            .allMatch(
                scan ->
                    tables.has(scan.id())
                        && scan.withName(tables.path(scan.id()).asText())
                            .table()
                            .equalsIgnoreCase(scan.name()));
    return fits
        ? root.transform(
            op ->
                op instanceof Op.Scan scan
                    ? scan.withName(tables.path(scan.id()).asText())
                        .withSplits(notes.path("unsplit").has(scan.id()) ? 1 : scan.splits())
                    : op)
        : TableNames.assign(root);
  }
}
