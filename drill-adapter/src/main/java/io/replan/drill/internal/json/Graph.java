package io.replan.drill.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.ReplanException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The operator list of a plan's JSON, checked to be one tree under a screen. */
final class Graph {
  /** The most operators that a plan may have. */
  static final int MAX_OPERATORS = 30_000;

  private final Map<Integer, ObjectNode> nodes = new LinkedHashMap<>();
  private final ObjectNode root;

  Graph(JsonNode graph) {
    if (!graph.isArray() || graph.isEmpty()) {
      throw new ReplanException("not a Drill physical plan: it has no \"graph\" of operators");
    } else if (graph.size() > MAX_OPERATORS) {
      throw new ReplanException(
          "the plan has " + graph.size() + " operators; the limit is " + MAX_OPERATORS);
    }
    for (JsonNode node : graph) {
      if (!(node instanceof ObjectNode operator)
          || !node.path("@id").isInt()
          || !node.path("pop").isTextual()) {
        throw new ReplanException(
            "entry "
                + (nodes.size() + 1)
                + " of \"graph\" needs a \"pop\" and a whole number as \"@id\"");
      } else if (nodes.put(id(operator), operator) != null) {
        throw new ReplanException("two operators have @id " + id(operator));
      }
    }
    List<ObjectNode> screens =
        nodes.values().stream().filter(node -> node.path("pop").asText().equals("screen")).toList();
    if (screens.size() != 1) {
      throw new ReplanException("a plan needs one screen operator, and this has " + screens.size());
    }
    root = screens.get(0);
    Set<Integer> reached = new HashSet<>();
    Deque<ObjectNode> pending = new ArrayDeque<>(screens);
    while (!pending.isEmpty()) {
      ObjectNode node = pending.pop();
      List<ObjectNode> children = children(node);
      // Drill writes two equal counts from metadata as one scan. Each use is read apart.
      if (!reached.add(id(node)) && !children.isEmpty()) {
        throw new ReplanException(
            "operator @id "
                + id(node)
                + " is used twice or lies on a cycle; a plan must be a tree");
      }
      pending.addAll(children);
    }
  }

  static int id(JsonNode node) {
    return node.path("@id").intValue();
  }

  ObjectNode root() {
    return root;
  }

  List<ObjectNode> children(JsonNode node) {
    List<JsonNode> ids = new ArrayList<>(2);
    for (String field : List.of("child", "left", "right")) {
      if (node.hasNonNull(field)) {
        ids.add(node.get(field));
      }
    }
    node.path("children").forEach(ids::add);
    List<ObjectNode> children = new ArrayList<>(2);
    for (JsonNode id : ids) {
      ObjectNode child = id.isInt() ? nodes.get(id.intValue()) : null;
      if (child == null) {
        throw new ReplanException(
            "operator @id "
                + id(node)
                + " names an input that is not in the plan"
                + (id.isInt() ? ": " + id : ""));
      }
      children.add(child);
    }
    return children;
  }
}
