package io.replan.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.drill.Drill;
import io.replan.internal.Json;
import io.replan.internal.TextFiles;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Real plans, and plans grown from one in each way that real ones get large. */
final class SamplePlans {
  private static final String EXPLAIN = "EXPLAIN PLAN INCLUDING ALL ATTRIBUTES FOR ";

  private SamplePlans() {}

  /** Joins of three tables, in a union. */
  static String query(int joins) {
    return IntStream.range(0, joins)
        .mapToObj(
            i ->
                "select n_name, sum(ps_supplycost) cost from nation, supplier, partsupp where n_nationkey = s_nationkey and s_suppkey = ps_suppkey and ps_availqty > %d group by n_name"
                    .formatted(5000 + i))
        .collect(Collectors.joining(" union all "));
  }

  /** Writes the plans into a folder, given a Drill on TPC-H. */
  static List<Path> write(Drill drill, Path dir) {
    Map<String, JsonNode> plans = new LinkedHashMap<>();
    for (int joins : List.of(1, 30)) {
      plans.put(
          "joins-" + joins,
          Json.parse(
              String.valueOf(drill.run(EXPLAIN + query(joins)).toList().get(0).get("json"))));
    }
    JsonNode small = plans.values().iterator().next();
    for (int tenths : List.of(1, 10)) {
      plans.put(
          "operators-" + 500 * tenths,
          grown(small, "filter", (graph, filter) -> repeat(graph, filter, 250 * tenths)));
      plans.put(
          "values-" + 1000 * tenths,
          grown(
              small,
              "filter",
              (graph, filter) ->
                  filter.put(
                      "expr",
                      IntStream.range(0, 1000 * tenths)
                          .mapToObj(i -> "equal(`ps_availqty`, " + i + ") ")
                          .collect(Collectors.joining(", ", "booleanOr(", ")")))));
      plans.put(
          "files-" + 10_000 * tenths,
          grown(
              small,
              "parquet-scan",
              (graph, scan) ->
                  IntStream.range(0, 10_000 * tenths)
                      .forEach(
                          i ->
                              scan.withArrayProperty("entries")
                                  .addObject()
                                  .put(
                                      "path",
                                      scan.path("selectionRoot").asText()
                                          + "/"
                                          + i
                                          + ".parquet"))));
    }
    plans.forEach(
        (name, plan) -> TextFiles.write(dir.resolve(name + ".json"), plan.toPrettyString()));
    return plans.keySet().stream().map(name -> dir.resolve(name + ".json")).toList();
  }

  private static JsonNode grown(JsonNode plan, String pop, BiConsumer<ArrayNode, ObjectNode> edit) {
    JsonNode copy = plan.deepCopy();
    ArrayNode graph = (ArrayNode) copy.path("graph");
    edit.accept(
        graph,
        (ObjectNode)
            graph
                .valueStream()
                .filter(op -> op.path("pop").asText().equals(pop))
                .findFirst()
                .orElseThrow());
    return copy;
  }

  /** Puts copies of a filter beneath it, each with its remover. */
  private static void repeat(ArrayNode graph, ObjectNode filter, int times) {
    int id = filter.path("@id").asInt() + 1000;
    for (int i = 0; i < times; i++, id += 2) {
      graph.add(filter.deepCopy().put("@id", id));
      graph.add(
          filter
              .deepCopy()
              .put("pop", "selection-vector-remover")
              .put("@id", id + 1)
              .put("child", id)
              .without("expr"));
      filter.put("child", id + 1);
    }
  }
}
