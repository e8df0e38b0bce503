package io.replan.drill.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.internal.Exprs;
import io.replan.internal.Names;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import io.replan.model.SortKey;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Writes the JSON that Drill runs. It holds the plan's secrets. */
public final class PlanWriter {
  private final ArrayNode graph = JsonNodeFactory.instance.arrayNode();

  private final Names names = new Names();

  private PlanWriter() {}

  public static ObjectNode write(
      Op root, Loaded origin, Map<String, String> options, List<String> notes) {
    ObjectNode plan = JsonNodeFactory.instance.objectNode();
    ObjectNode head = plan.putObject("head").put("version", 1).put("type", "APACHE_DRILL_PHYSICAL");
    head.setAll((ObjectNode) origin.head().reveal());
    head.set("generator", Stamp.write(root, origin.standIns(), notes));
    ArrayNode list = head.putArray("options");
    options.forEach((name, value) -> option(list.addObject(), name, value));
    PlanWriter writer = new PlanWriter();
    writer.add(root);
    return plan.set("graph", writer.graph);
  }

  private static void option(ObjectNode entry, String name, String value) {
    if (value.matches("(?i)true|false")) {
      entry.put("kind", "BOOLEAN").put("bool_val", Boolean.parseBoolean(value));
    } else if (value.matches("-?\\d{1,18}")) {
      entry.put("kind", "LONG").put("num_val", Long.parseLong(value));
    } else if (value.matches("-?\\d+\\.\\d+(E-?\\d{1,3})?")) {
      entry.put("kind", "DOUBLE").put("float_val", Double.parseDouble(value));
    } else {
      entry.put("kind", "STRING").put("string_val", value);
    }
    entry.put("accessibleScopes", "ALL").put("name", name).put("scope", "SESSION");
  }

  private void add(Op op) {
    List<Op> inputs = op.inputs();
    for (Op input : inputs) {
      add(input);
    }
    String pop = pop(op);
    ObjectNode json = graph.addObject().put("pop", pop).put("@id", op.meta().id());
    if (pop.equals(Pops.of(op))) {
      json.setAll((ObjectNode) op.meta().fields().reveal());
    }
    if (op instanceof Op.SetOp || json.has("children")) {
      ArrayNode children = json.putArray("children");
      inputs.forEach(input -> children.add(input.meta().id()));
    } else if (inputs.size() == 2) {
      json.put("left", inputs.get(0).meta().id()).put("right", inputs.get(1).meta().id());
    } else if (inputs.size() == 1) {
      json.put("child", inputs.get(0).meta().id());
    }
    fields(op, json);
    if (op.meta().cost() >= 0) {
      json.putObject("cost")
          .put("memoryCost", op.meta().memory())
          .put("outputRowCount", op.meta().cost());
    }
  }

  private static String pop(Op op) {
    if (op instanceof Op.Join join) {
      return Objects.requireNonNull(Pops.JOINS.get(join.strategy().method()));
    } else if (op instanceof Op.Exchange exchange) {
      return Objects.requireNonNull(Pops.EXCHANGES.get(exchange.kind()));
    } else if (op instanceof Op.Aggregate aggregate) {
      return aggregate.sorted() ? "streaming-aggregate" : "hash-aggregate";
    } else if (op instanceof Op.Sort sort) {
      return sort.top() >= 0 ? "top-n" : Pops.of(op).equals("sort") ? "sort" : "external-sort";
    } else if (op instanceof Op.SetOp set) {
      return set.kind() == Op.SetOp.Kind.UNION ? "union-all" : "set-op";
    } else if (op instanceof Op.Passthrough passthrough) {
      return passthrough.kind();
    }
    return op instanceof Op.Scan ? Pops.of(op) : PlanText.kind(op);
  }

  private ExprWriter over(List<Op> inputs) {
    return new ExprWriter(names.of(inputs), () -> inputs.stream().anyMatch(Ops::isOpen));
  }

  private void fields(Op op, ObjectNode json) {
    if (op instanceof Op.Scan scan && scan.narrowable()) {
      Set<String> kept = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
      scan.outputs().forEach(column -> kept.add(column.name()));
      List<JsonNode> paths =
          json.path("columns")
              .valueStream()
              .filter(path -> kept.contains(Scans.rootName(path.asText())))
              .toList();
      json.putArray("columns").addAll(paths);
    } else if (op instanceof Op.Limit limit) {
      json.put("first", limit.offset())
          .put("last", limit.count() < 0 ? null : Long.valueOf(limit.end()));
    } else if (op instanceof Op.SetOp set && set.kind() != Op.SetOp.Kind.UNION) {
      json.put("all", set.all()).put("kind", set.kind().name());
    } else if (!(op instanceof Op.Scan
        || op instanceof Op.Passthrough
        || op instanceof Op.Opaque
        || op instanceof Op.SetOp)) {
      expressions(op, json, over(op.inputs()));
    }
  }

  private static void expressions(Op op, ObjectNode json, ExprWriter writer) {
    if (op instanceof Op.Filter filter) {
      json.put("expr", writer.write(filter.condition()));
    } else if (op instanceof Op.Project project) {
      items(json.putArray("exprs"), project.items(), writer);
    } else if (op instanceof Op.Sort sort) {
      order(json, sort.keys(), writer).put("reverse", false);
      if (sort.top() >= 0) {
        json.put("limit", sort.top());
      }
    } else if (op instanceof Op.Aggregate aggregate) {
      aggregate(aggregate, json, writer);
    } else if (op instanceof Op.Window window) {
      items(order(json, window.order(), writer).putArray("aggregations"), window.calls(), writer);
      items(
          json.putArray("withins"),
          window.partition().stream()
              .map(key -> new Item(new Column(""), key, writer.write(key).replace("`", "")))
              .toList(),
          writer);
    } else if (op instanceof Op.Exchange exchange) {
      Expr hash = exchange.hash();
      if (hash != null) {
        json.put("expr", writer.write(hash));
      }
      if (!exchange.order().isEmpty()) {
        order(json, exchange.order(), writer);
      }
    } else if (op instanceof Join join) {
      join(join, json, writer);
    }
  }

  private static void aggregate(Op.Aggregate aggregate, ObjectNode json, ExprWriter writer) {
    items(json.putArray(aggregate.sorted() ? "keys" : "groupByExprs"), aggregate.keys(), writer);
    items(json.putArray(aggregate.sorted() ? "exprs" : "aggrExprs"), aggregate.calls(), writer);
    if (!aggregate.sorted()) {
      json.put(
              "aggPhase",
              switch (aggregate.phase()) {
                case PARTIAL -> "PHASE_1of2";
                case FINAL -> "PHASE_2of2";
                case SINGLE, BOTH -> "PHASE_1of1";
              })
          .putIfAbsent("cardinality", json.numberNode(1.0));
    }
  }

  private static void join(Join join, ObjectNode json, ExprWriter writer) {
    json.put("joinType", join.kind().name()).put("semiJoin", !join.kind().outputsRight());
    if (join.strategy().method() == Join.Method.NESTED_LOOP) {
      json.put("condition", writer.write(Exprs.condition(join)));
      return;
    }
    ArrayNode conditions = json.putArray("conditions");
    for (Join.Key key : join.keys()) {
      conditions
          .addObject()
          .put("relationship", key.nullSafe() ? "IS_NOT_DISTINCT_FROM" : "EQUALS")
          .put("left", writer.write(key.left()))
          .put("right", writer.write(key.right()));
    }
  }

  private static void items(ArrayNode list, List<Item> items, ExprWriter writer) {
    items.forEach(
        item ->
            list.addObject()
                .put("ref", "`" + item.name() + "`")
                .put("expr", writer.write(item.expr())));
  }

  private static ObjectNode order(ObjectNode json, List<SortKey> keys, ExprWriter writer) {
    ArrayNode list = json.putArray("orderings");
    keys.forEach(
        key ->
            list.addObject()
                .put("order", key.descending() ? "DESC" : "ASC")
                .put("expr", writer.write(key.expr()))
                .put("nullDirection", key.nullsFirst() ? "FIRST" : "LAST"));
    return json;
  }
}
