package io.replan.pdw.internal.edit;

import io.replan.internal.ExprText;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import io.replan.model.SortKey;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Query;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Source;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Token;
import io.replan.pdw.internal.sql.Tree;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * Shows a draft as core's operators. T-SQL that the model has no form for is a {@code tsql} call.
 */
public final class Lift implements JoinModel.Style {
  private final Draft draft;
  private final Tree tree;
  private final Inputs inputs;
  private final JoinModel model;
  private final Set<Span> lifted = new HashSet<>();

  /** The aggregates and grouped expressions of the SELECT at hand, by their text. */
  private final Map<String, Column> grouped = new HashMap<>();

  private Lift(Draft draft) {
    this.draft = draft;
    tree = draft.tree();
    inputs = draft.inputs();
    model = new JoinModel(tree);
  }

  public static Op of(Draft draft) {
    return new Op.Screen(Meta.NEW, new Lift(draft).query(draft.tree().top()));
  }

  private Op query(Query query) {
    if (query instanceof Query.Compound set) {
      List<Op> branches = set.branches().stream().map(this::query).toList();
      List<Column> outputs = branches.get(0).names().values().stream().map(Column::new).toList();
      return new Op.SetOp(Meta.NEW, branches, set.kind(), set.all(), outputs);
    }
    Block block = (Block) query;
    Conditions conditions = new Conditions(tree, block);
    Source from = block.from();
    Op op =
        from == null
            ? new Op.Opaque(Meta.NEW, "one row", List.of(), List.of(), false)
            : model.lift(from, conditions, this);
    if (!block.subqueries().isEmpty()) {
      List<Op> sources =
          Ops.concat(List.of(op), block.subqueries().stream().map(this::query).toList());
      op = new Op.Opaque(Meta.NEW, "subqueries", sources, op.columns(), true);
    }
    op = Ops.filter(op, conditions.rest().stream().map(this::condition).toList());
    op = block.isAggregate() ? aggregate(block, op) : op;
    op = Ops.filter(op, block.having().conjuncts().stream().map(this::condition).toList());
    op = project(block, op);
    grouped.clear();
    op = block.isDistinct() ? Ops.distinct(op, op.columns()) : op;
    String top = block.top().unwrap().toString();
    return top.matches("\\d{1,18}") && !block.span().tokens().get(block.top().to()).is("PERCENT")
        ? new Op.Limit(Meta.NEW, op, 0, Long.parseLong(top))
        : op;
  }

  private Op aggregate(Block block, Op input) {
    List<Item> keys = block.groupBy().split().stream().map(this::groupedItem).toList();
    List<Item> calls =
        block.aggregates().stream()
            .filter(call -> !grouped.containsKey(Names.key(call.toString())))
            .map(this::groupedItem)
            .toList();
    return new Op.Aggregate(Meta.NEW, input, keys, calls, false, Op.Aggregate.Phase.SINGLE);
  }

  private Item groupedItem(Span span) {
    Expr expr = condition(span);
    Column column =
        Optional.ofNullable(expr.asColumn()).orElse(new Column("$" + (grouped.size() + 1)));
    if (expr.asColumn() == null) {
      grouped.put(Names.key(span.toString()), column);
    }
    return Item.of(column, expr);
  }

  private Op project(Block block, Op input) {
    List<Item> items = new ArrayList<>();
    for (Block.Item item : block.items()) {
      if (item.isStar()) {
        block.relations().stream()
            .filter(item::covers)
            .forEach(relation -> model.columns(relation).forEach(c -> items.add(Item.of(c))));
        items.add(Item.of(new Column(item.expr().toString()), model.opaque("tsql", item.expr())));
      } else {
        String name = item.name().isEmpty() ? "column " + (items.size() + 1) : item.name();
        Expr expr = condition(item.expr());
        items.add(
            new Item(Optional.ofNullable(expr.asColumn()).orElse(new Column(name)), expr, name));
      }
    }
    List<SortKey> order = new ArrayList<>();
    for (Span entry : block.orderBy().split()) {
      Span key = Tree.sortKey(entry);
      boolean descending = entry.find("DESC") < entry.to();
      Expr expr =
          items.stream()
              .filter(item -> key.size() == 1 && item.name().equalsIgnoreCase(key.at(0).value()))
              .findFirst()
              .map(Item::expr)
              .orElseGet(() -> condition(key));
      order.add(new SortKey(expr, descending, !descending));
    }
    return new Op.Project(
        Meta.NEW, order.isEmpty() ? input : new Op.Sort(Meta.NEW, input, order, -1), items);
  }

  @Override
  public Op input(Relation relation) {
    Query query = relation.query();
    List<Column> columns = model.columns(relation);
    if (relation.isTable()) {
      Op scan = model.scan(relation, inputs.name(relation));
      return draft.preludes().stream()
          .filter(
              p -> p instanceof Prelude.Stage stage && stage.table().equals(relation.toString()))
          .findFirst()
          .<Op>map(
              p ->
                  new Op.Opaque(
                      Meta.NEW,
                      "stage " + ((Prelude.Stage) p).distribution(),
                      List.of(scan),
                      columns,
                      true))
          .orElse(scan);
    } else if (query == null || !lifted.add(query.span())) {
      String kind = (query == null ? "function " : "second use of ") + relation;
      return new Op.Opaque(Meta.NEW, kind, List.of(), columns, true);
    }
    Op body = query(query);
    List<Column> outputs = body.columns();
    List<String> names =
        (relation.renamed().isEmpty() ? List.copyOf(body.names().values()) : relation.renamed())
            .stream().map(Names::key).toList();
    List<Item> items = new ArrayList<>();
    for (Column column : columns) {
      int at = names.indexOf(Names.key(column.name()));
      boolean listed = at >= 0 && at < outputs.size();
      items.add(
          Item.of(
              column, listed ? outputs.get(at).ref() : Expr.call("tsql", Expr.of(column.name()))));
    }
    return new Op.Project(Meta.NEW, body, items);
  }

  @Override
  public Expr condition(Span written) {
    Span span = written.unwrap();
    Optional<Column> column =
        tree.column(span)
            .map(model::column)
            .or(() -> Optional.ofNullable(grouped.get(Names.key(span.toString()))));
    if (column.isPresent()) {
      return column.get().ref();
    } else if (span.size() == 1 && span.at(0).kind() == Token.Kind.STRING) {
      return Expr.of(span.at(0).value());
    } else if (span.toString().equals("*")) {
      return Expr.of(1);
    } else if (span.toString().matches("\\d{1,18}")) {
      return Expr.of(Long.parseLong(span.toString()));
    } else if (span.at(0).isName()
        && span.at(1).is("(")
        && span.tokens().skip(span.from() + 1) == span.to()) {
      List<Span> args = span.inside(span.from() + 1).split();
      return new Expr.Call(
          Names.key(span.at(0).value()), args.stream().map(this::condition).toList());
    }
    int sign = span.find("=", "<>", "<", "<=", ">", ">=");
    if (sign == span.to() || span.find("AND", "OR", "NOT", "CASE") < span.to()) {
      return model.opaque("tsql", span);
    }
    String function =
        ExprText.INFIX.entrySet().stream()
            .filter(entry -> span.tokens().get(sign).is(entry.getValue()))
            .map(Map.Entry::getKey)
            .findFirst()
            .orElseThrow();
    return Expr.call(
        function,
        condition(span.with(span.from(), sign)),
        condition(span.with(sign + 1, span.to())));
  }

  /** A hinted join lies beneath an operator that names its hint. */
  @Override
  public Op join(Joined written, Join join) {
    Join.Distribution distribution =
        switch (written.hint()) {
          case "REPLICATE" -> Join.Distribution.BROADCAST;
          case "REDISTRIBUTE" -> Join.Distribution.REPARTITION;
          default -> Join.Distribution.AUTO;
        };
    String word =
        Options.JOIN_METHOD.in(tree.statement()).map(h -> h.at(0).upper()).orElse(written.hint());
    Join.Method method =
        word.equals("LOOP") || (join.keys().isEmpty() && Exprs.conjuncts(join.residual()).isEmpty())
            ? Join.Method.NESTED_LOOP
            : word.equals("MERGE") ? Join.Method.MERGE : Join.Method.HASH;
    Join hinted = join.withStrategy(new Join.Strategy(method, distribution, false));
    return written.hint().isEmpty()
        ? hinted
        : new Op.Passthrough(Meta.NEW, hinted, written.hint() + " hint");
  }
}
