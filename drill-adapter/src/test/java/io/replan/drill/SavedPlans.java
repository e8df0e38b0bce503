package io.replan.drill;

import com.fasterxml.jackson.databind.node.TextNode;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Plans written by hand, for tests that need no server. */
final class SavedPlans {
  static final String PASSWORD = "made-up-Pa55";

  private SavedPlans() {}

  static String plan(String... operators) {
    return "{\"head\": {}, \"graph\": [" + String.join(",\n", operators) + "]}";
  }

  /** Two columns of a JSON file. */
  static String file(int id, String name) {
    return """
        {"pop": "fs-scan", "@id": %d, "files": ["/data/%s.json"], "selectionRoot": "/data/%2$s.json", "format": {"type": "json"},
         "storage": {"type": "file", "config": {"fs.s3a.secret.key": "%s"}}, "columns": ["`%2$s_k`", "`%2$s_v`"]}"""
        .formatted(id, name, PASSWORD);
  }

  static String jdbc(int id, String sql) {
    return """
        {"pop": "jdbc-scan", "@id": %d, "sql": %s, "columns": ["`ID`", "`NATION_ID`", "`NOTE`"],
         "config": {"type": "jdbc", "url": "jdbc:h2:mem:u;PASSWORD=in-the-url", "username": "sa", "password": "%s"},
         "cost": {"memoryCost": 0, "outputRowCount": 1000000000.0}}"""
        .formatted(id, TextNode.valueOf(sql), PASSWORD);
  }

  static String unary(String pop, int id, int child, String more) {
    return "{\"pop\": \"%s\", \"@id\": %d, \"child\": %d%s}"
        .formatted(pop, id, child, more.isEmpty() ? "" : ", " + more);
  }

  static String filter(int id, int child, String condition) {
    return unary("filter", id + 1, child, "\"expr\": " + TextNode.valueOf(condition))
        + ", "
        + unary("selection-vector-remover", id, id + 1, "");
  }

  static String join(int id, int left, int right, String leftKey, String rightKey) {
    return """
        {"pop": "hash-join", "@id": %d, "left": %d, "right": %d, "joinType": "INNER",
         "conditions": [{"relationship": "EQUALS", "left": "`%s`", "right": "`%s`"}]}"""
        .formatted(id, left, right, leftKey, rightKey);
  }

  /** The result project, as operator 1, and the screen. */
  static String result(int child, String... columns) {
    String items =
        Stream.of(columns)
            .map(column -> "{\"ref\": \"`%s`\", \"expr\": \"`%1$s`\"}".formatted(column))
            .collect(Collectors.joining(", "));
    return unary("project", 1, child, "\"exprs\": [" + items + "]")
        + ", "
        + unary("screen", 0, 1, "");
  }
}
