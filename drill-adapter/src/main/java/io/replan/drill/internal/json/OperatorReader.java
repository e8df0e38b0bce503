package io.replan.drill.internal.json;

import static io.replan.drill.internal.json.Fields.constant;
import static io.replan.drill.internal.json.Fields.either;
import static io.replan.drill.internal.json.Fields.expr;
import static io.replan.drill.internal.json.Fields.meta;
import static io.replan.drill.internal.json.Fields.order;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.ReplanException;
import io.replan.internal.Exprs;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import io.replan.model.SortKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Builds the model from the operators of a plan's JSON, and mends fields that Drill miswrites. */
final class OperatorReader {
  private static final Set<String> UNARY =
      Set.of(
          "screen",
          "filter",
          "project",
          "limit",
          "sort",
          "external-sort",
          "top-n",
          "hash-aggregate",
          "streaming-aggregate",
          "window",
          Pops.REMOVER,
          Pops.RUNTIME_FILTER);

  private record Read(Op op, Scope scope) {}

  private final Graph graph;
  private final TextPlan text;

  /** For each operator whose columns are not listed, the names that are read from it. */
  private final Map<Integer, Set<String>> discovered = new HashMap<>();

  /** Drill deletes backticks from output names: each name that had one, by its stand-in. */
  private final Map<String, String> standIns = new HashMap<>();

  private boolean guessedHash;

  OperatorReader(Graph graph, TextPlan text) {
    this.graph = graph;
    this.text = text;
  }

  Op read() {
    Op root = read(graph.root()).op();
    return discovered.values().stream().allMatch(Set::isEmpty) ? root : read(graph.root()).op();
  }

  Map<String, String> standIns() {
    return standIns;
  }

  /** Whether an exchange's hash key was missing from the JSON and had to be made up. */
  boolean guessedHash() {
    return guessedHash;
  }

  private Read read(ObjectNode json) {
    List<Read> inputs = new ArrayList<>();
    for (ObjectNode child : graph.children(json)) {
      inputs.add(read(child));
    }
    String pop = json.path("pop").asText();
    try {
      if (inputs.isEmpty() && Scans.isScan(pop, json)) {
        Op.Scan scan = Scans.read(json, meta(json), text.line(Graph.id(json)), names(json));
        return listed(scan, json, scan.open());
      }
      Optional<Join.Method> method = Pops.find(Pops.JOINS, pop);
      Read read =
          method.isPresent()
              ? join(json, method.get(), arity(inputs, 2))
              : pop.equals("union-all") || pop.equals("set-op")
                  ? setOp(json, inputs)
                  : unary(json, pop, inputs);
      return read != null ? read : opaque(json, pop, inputs);
    } catch (ReplanException e) {
      throw new ReplanException(
          "operator " + meta(json).label() + " (" + pop + "): " + e.getMessage(), e);
    }
  }

  private static List<Read> arity(List<Read> inputs, int count) {
    if (inputs.size() != count) {
      throw new ReplanException(
          "it needs " + count + (count == 1 ? " input" : " inputs") + " and has " + inputs.size());
    }
    return inputs;
  }

  private Set<String> names(JsonNode json) {
    return discovered.computeIfAbsent(
        Graph.id(json), id -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER));
  }

  private Read listed(Op op, JsonNode json, boolean open) {
    Scope scope = new Scope();
    op.columns().forEach(column -> scope.add(column.name(), column));
    return new Read(op, open ? scope.discoverInto(names(json)) : scope);
  }

  private @Nullable Read unary(ObjectNode json, String pop, List<Read> inputs) {
    Optional<Op.Exchange.Kind> exchange = Pops.find(Pops.EXCHANGES, pop);
    if (exchange.isEmpty() && !UNARY.contains(pop)) {
      return null;
    }
    Op input = arity(inputs, 1).get(0).op();
    Scope in = inputs.get(0).scope();
    Scope out = new Scope();
    switch (pop) {
      case "screen":
        return new Read(new Op.Screen(meta(json), input), in);
      case "filter":
        return new Read(new Op.Filter(meta(json, "expr"), input, expr(json, "expr", in)), in);
      case "project":
        return new Read(
            new Op.Project(meta(json, "exprs"), input, items(json.path("exprs"), in, out)), out);
      case "limit":
        long first = json.path("first").asLong(0);
        long count = json.hasNonNull("last") ? Math.max(0, json.path("last").asLong() - first) : -1;
        return new Read(new Op.Limit(meta(json, "first", "last"), input, first, count), in);
      case "sort", "external-sort", "top-n":
        return json.path("reverse").asBoolean()
            ? null
            : new Read(
                new Op.Sort(
                    meta(json, "orderings", "reverse", "limit"),
                    input,
                    order(json.path("orderings"), in),
                    json.path("limit").asLong(-1)),
                in);
      case "hash-aggregate", "streaming-aggregate":
        return new Read(aggregate(json, input, in, out), out);
      case "window":
        List<Expr> partition =
            items(either(json, "withins", "within"), in, new Scope()).stream()
                .map(Item::expr)
                .toList();
        List<Item> calls = items(json.path("aggregations"), in, out);
        Meta meta = meta(json, "withins", "within", "orderings", "aggregations");
        return new Read(
            new Op.Window(meta, input, partition, order(json.path("orderings"), in), calls),
            out.addAll(in));
      default:
        return new Read(
            exchange.isPresent()
                ? exchange(json, exchange.get(), input, in)
                : new Op.Passthrough(meta(json), input, pop),
            in);
    }
  }

  private Op aggregate(ObjectNode json, Op input, Scope in, Scope out) {
    Op.Aggregate.Phase phase =
        switch (either(json, "aggPhase", "phase").asText()) {
          case "PHASE_1of2" -> Op.Aggregate.Phase.PARTIAL;
          case "PHASE_2of2" -> Op.Aggregate.Phase.FINAL;
          default -> Op.Aggregate.Phase.SINGLE;
        };
    return new Op.Aggregate(
        meta(json, "aggPhase", "phase", "groupByExprs", "keys", "aggrExprs", "exprs"),
        input,
        items(either(json, "groupByExprs", "keys"), in, out),
        items(either(json, "aggrExprs", "exprs"), in, out),
        json.path("pop").asText().startsWith("streaming"),
        phase);
  }

  /** Drill writes an ordered mux without its order, and a hash merge without its hash. */
  private Op exchange(ObjectNode json, Op.Exchange.Kind kind, Op input, Scope in) {
    List<SortKey> order = order(either(json, "orderings", "orderExpr"), in);
    Op source =
        input instanceof Op.Exchange mux
                && mux.kind() == Op.Exchange.Kind.ORDERED_MUX
                && mux.order().isEmpty()
            ? new Op.Exchange(mux.meta(), mux.input(), mux.kind(), null, order)
            : input;
    Expr hash = null;
    if (kind == Op.Exchange.Kind.HASH_MERGE && !json.hasNonNull("expr")) {
      hash = Pops.hash(order.stream().map(SortKey::expr).toList());
      guessedHash = true;
    } else if (kind == Op.Exchange.Kind.HASH
        || kind == Op.Exchange.Kind.DEMUX
        || json.hasNonNull("expr")) {
      hash = expr(json, "expr", in);
    }
    return new Op.Exchange(meta(json, "orderings", "orderExpr", "expr"), source, kind, hash, order);
  }

  private @Nullable Read join(ObjectNode json, Join.Method method, List<Read> inputs) {
    Read left = inputs.get(0);
    Read right = inputs.get(1);
    if (json.path("isRowKeyJoin").asBoolean()
        || json.path("joinControl").asInt() != 0
        || (left.scope().isOpen() && right.scope().isOpen())) {
      return null;
    }
    Scope both = new Scope().addAll(left.scope()).addAll(right.scope());
    List<Join.Key> keys = new ArrayList<>();
    List<Expr> rest =
        new ArrayList<>(
            json.hasNonNull("condition") ? List.of(expr(json, "condition", both)) : List.of());
    for (JsonNode condition : json.path("conditions")) {
      Expr probe = expr(condition, "left", left.scope());
      Expr build = expr(condition, "right", right.scope());
      String relation =
          condition.path("relationship").asText().toLowerCase(Locale.ROOT).replace(' ', '_');
      if (Set.of("equals", "==", "=", "is_not_distinct_from").contains(relation)) {
        keys.add(new Join.Key(probe, build, relation.startsWith("is")));
      } else {
        rest.add(Expr.call(relation, probe, build));
      }
    }
    Join.Kind kind = constant(Join.Kind.class, json.path("joinType").asText("INNER"));
    // The flag alone makes a semi join, and the type alone does not.
    if (kind != Join.Kind.ANTI) {
      kind =
          json.path("semiJoin").asBoolean()
              ? Join.Kind.SEMI
              : kind == Join.Kind.SEMI ? Join.Kind.INNER : kind;
    }
    Join.Strategy strategy =
        new Join.Strategy(
            method, distribution(left.op(), right.op()), json.hasNonNull("runtimeFilterDef"));
    Join join =
        new Join(
            meta(json, "conditions", "condition", "joinType", "semiJoin"),
            left.op(),
            right.op(),
            kind,
            keys,
            Exprs.and(rest),
            strategy);
    return new Read(join, kind.outputsRight() ? both : left.scope());
  }

  private static Join.Distribution distribution(Op left, Op right) {
    Op.Exchange.Kind build = arrival(right);
    Set<Op.Exchange.Kind> hashing = Set.of(Op.Exchange.Kind.HASH, Op.Exchange.Kind.DEMUX);
    return build == Op.Exchange.Kind.BROADCAST
        ? Join.Distribution.BROADCAST
        : hashing.contains(build) || hashing.contains(arrival(left))
            ? Join.Distribution.REPARTITION
            : Join.Distribution.AUTO;
  }

  /** The exchange through which a join's input arrives; a gather stands for none. */
  private static Op.Exchange.Kind arrival(Op input) {
    Op op = input;
    while (op instanceof Op.Project
        || op instanceof Op.Passthrough
        || op instanceof Op.Sort
        || op instanceof Op.Filter) {
      op = op.inputs().get(0);
    }
    return op instanceof Op.Exchange exchange ? exchange.kind() : Op.Exchange.Kind.GATHER;
  }

  private static @Nullable Read setOp(ObjectNode json, List<Read> inputs) {
    if (inputs.size() < 2) {
      arity(inputs, 2);
    } else if (inputs.stream()
        .anyMatch(
            input ->
                input.scope().isOpen() || input.op().columns().stream().anyMatch(Column::isStar))) {
      return null;
    }
    boolean union = json.path("pop").asText().equals("union-all");
    Scope out = new Scope();
    List<Column> outputs = inputs.get(0).op().names().values().stream().map(Column::new).toList();
    List<String> written = inputs.get(0).scope().namesOf(inputs.get(0).op().columns());
    for (int i = 0; i < outputs.size(); i++) {
      out.add(written.get(i), outputs.get(i));
    }
    Op.SetOp.Kind kind =
        union
            ? Op.SetOp.Kind.UNION
            : constant(Op.SetOp.Kind.class, either(json, "kind", "sqlKind").asText());
    return new Read(
        new Op.SetOp(
            meta(json, "kind", "sqlKind", "all"),
            inputs.stream().map(Read::op).toList(),
            kind,
            union || json.path("all").asBoolean(),
            outputs),
        out);
  }

  /** Its fields stay whole, the way in which it names its inputs included. */
  private Read opaque(ObjectNode json, String pop, List<Read> inputs) {
    boolean open =
        !(pop.equals("flatten") || pop.equals("lateral-join"))
            || inputs.stream().anyMatch(input -> input.scope().isOpen());
    Set<String> outputs = new LinkedHashSet<>();
    if (open) {
      outputs.addAll(names(json));
    } else {
      inputs.forEach(input -> outputs.addAll(input.op().names().values()));
      json.path("excludedColumns")
          .forEach(column -> outputs.remove(column.asText().replace("`", "")));
      outputs.remove(json.path("implicitRIDColumn").asText());
    }
    Meta meta = meta(json);
    meta =
        json.has("children")
            ? meta.withFields(meta.fields().with("children", json.arrayNode()))
            : meta;
    return listed(
        new Op.Opaque(
            meta,
            pop,
            inputs.stream().map(Read::op).toList(),
            outputs.stream().map(Column::new).toList(),
            open),
        json,
        open);
  }

  private List<Item> items(JsonNode list, Scope in, Scope out) {
    List<Item> items = new ArrayList<>();
    Set<Column> passed = new HashSet<>();
    for (JsonNode entry : list) {
      String ref = entry.path("ref").asText();
      String name =
          ref.length() > 1 && ref.startsWith("`") && ref.endsWith("`")
              ? ref.substring(1, ref.length() - 1)
              : ref;
      Expr expr = expr(entry, "expr", in);
      Column source = expr.asColumn();
      String written = name.replace("`", "_bt_");
      if (!written.equals(name)) {
        standIns.put(written, name);
      }
      boolean same =
          source != null && (!source.isStar() || source.name().equals(name)) && passed.add(source);
      Column column = same && source != null ? source : new Column(written);
      items.add(new Item(column, expr, written));
      out.add(name, column);
    }
    return items;
  }
}
