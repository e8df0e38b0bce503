package io.replan.pdw.internal.steps;

import io.replan.internal.PlanText;
import io.replan.pdw.PdwStep;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Query;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Statement;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.steps.StepGraph.Origin;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * The operation, in a later step, that a movement prepares rows for.
 *
 * @param place where it is written, which identifies it
 * @param columns the base columns that it matches or groups rows on
 * @param partners the inputs of that step that it joins the moved rows with
 */
record Need(
    Kind kind, Tree tree, Span place, String text, Set<Origin> columns, List<Relation> partners) {

  enum Kind {
    JOIN,
    AGGREGATE,
    SUBQUERY,
    OTHER
  }

  /** Follows a step's temp table up through the query that reads it. */
  static Optional<Need> of(StepGraph graph, PdwStep move) {
    Optional<Tree> reader = graph.consumer(move).flatMap(graph::tree);
    if (reader.isEmpty()) {
      return Optional.empty();
    }
    Tree tree = reader.get();
    Relation temp =
        tree.relations().stream()
            .filter(r -> graph.producer(r).filter(p -> p.number() == move.number()).isPresent())
            .findFirst()
            .orElseThrow();
    List<Need> fitting = new ArrayList<>();
    List<Need> weaker = new ArrayList<>();
    Block last = temp.block();
    for (Relation input : tree.path(temp)) {
      last = input.block();
      Conditions conditions = new Conditions(tree, last);
      for (Joined join : last.joinsAbove(input)) {
        Need need = join(graph, tree, join, conditions.of(join), input);
        boolean partnerIsEverywhere =
            !move.shuffleColumns().isEmpty()
                && !join.pads(input)
                && StepGraph.leaves(tree, need.partners()).stream()
                    .allMatch(r -> graph.producer(r).filter(StepGraph::replicates).isPresent());
        if (usesKey(tree, conditions.of(join), temp, move)) {
          (partnerIsEverywhere ? weaker : fitting).add(need);
        }
      }
      if (last.isAggregate() || last.isDistinct()) {
        (usesKey(tree, groupKeys(last), temp, move) ? fitting : weaker)
            .add(aggregate(graph, tree, last));
      }
      if (last.span().find("OVER") < last.span().to()) {
        (usesKey(tree, windows(last), temp, move) ? fitting : weaker)
            .add(other(tree, last.span(), "a window function"));
      }
      last.subqueries().forEach(query -> weaker.add(subquery(graph, tree, query)));
    }
    Block top = last;
    tree.blocks().stream()
        .flatMap(block -> block.subqueries().stream())
        .filter(query -> query.blocks().contains(top))
        .forEach(query -> weaker.add(subquery(graph, tree, query)));
    if (top.span().tokens().get(top.span().to()).in(Statement.SET_OPERATORS)
        || top.span().tokens().get(top.span().from() - 1).in(Statement.SET_OPERATORS)) {
      weaker.add(other(tree, top.span(), "a UNION, INTERSECT or EXCEPT"));
    } else if (!top.orderBy().isEmpty() || !top.top().isEmpty()) {
      weaker.add(other(tree, top.span(), "the final ORDER BY or TOP"));
    }
    fitting.addAll(weaker);
    return fitting.stream().findFirst();
  }

  private static List<Span> windows(Block block) {
    return block.items().stream()
        .map(Block.Item::expr)
        .filter(expr -> expr.has(Set.of("OVER")))
        .toList();
  }

  /** Whether some expressions read a shuffle column; true for a move that has none. */
  private static boolean usesKey(Tree tree, List<Span> exprs, Relation temp, PdwStep move) {
    return move.shuffleColumns().isEmpty()
        || exprs.stream()
            .flatMap(expr -> tree.refs(expr).stream())
            .flatMap(ref -> tree.bind(ref).stream())
            .map(tree::origin)
            .anyMatch(
                column -> move.shuffleColumns().stream().anyMatch(key -> column.is(temp, key)));
  }

  static List<Span> groupKeys(Block block) {
    return block.isAggregate()
        ? block.groupBy().split()
        : block.items().stream().map(Block.Item::expr).toList();
  }

  static Need join(StepGraph graph, Tree tree, Joined join, List<Span> conditions, Relation input) {
    Set<Origin> columns = new LinkedHashSet<>();
    List<String> keys = new ArrayList<>();
    for (Span condition : conditions) {
      Span inner = condition.unwrap();
      int sign = inner.find("=");
      if (sign < inner.to() && tree.reads(inner).size() > 1) {
        columns.addAll(graph.origins(tree, inner));
        keys.add(
            name(graph, tree, inner.with(inner.from(), sign))
                + " = "
                + name(graph, tree, inner.with(sign + 1, inner.to())));
      }
    }
    String text =
        keys.isEmpty()
            ? "the join of %s with %s"
                .formatted(
                    PlanText.list(graph.tables(tree, join.left().relations())),
                    PlanText.list(graph.tables(tree, join.right().relations())))
            : "the join on " + String.join(" AND ", keys);
    return new Need(
        Kind.JOIN, tree, join.keywords(), text, columns, join.opposite(input).relations());
  }

  static Need aggregate(StepGraph graph, Tree tree, Block block) {
    List<Span> keys = groupKeys(block);
    Set<Origin> columns = new LinkedHashSet<>();
    keys.forEach(key -> columns.addAll(graph.origins(tree, key)));
    String list =
        keys.stream().map(key -> name(graph, tree, key)).collect(Collectors.joining(", "));
    String text =
        keys.isEmpty()
            ? "an aggregate over all rows"
            : (block.isAggregate() ? "GROUP BY " : "DISTINCT ") + list;
    return new Need(Kind.AGGREGATE, tree, block.span(), text, columns, List.of());
  }

  static Need subquery(StepGraph graph, Tree tree, Query query) {
    String tables = PlanText.list(graph.tables(tree, tree.reachedFrom(query.span())));
    return new Need(
        Kind.SUBQUERY, tree, query.span(), "the subquery on " + tables, Set.of(), List.of());
  }

  static Need other(Tree tree, Span place, String text) {
    return new Need(Kind.OTHER, tree, place, text, Set.of(), List.of());
  }

  private static String name(StepGraph graph, Tree tree, Span expr) {
    Set<Origin> origins = graph.origins(tree, expr);
    return origins.isEmpty()
        ? "a computed value"
        : origins.stream().map(Origin::toString).collect(Collectors.joining("/"));
  }
}
