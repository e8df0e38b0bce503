package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.internal.Step;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.edit.Inputs.Side;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Ref;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Risk;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Splices;
import io.replan.pdw.internal.sql.Tokens;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.sql.Tree.Bound;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Groups one input by every column that is used outside aggregates, before it is joined. The
 * SELECT's own aggregates then merge the partial results, and keep their types.
 */
final class AggregateFirst {
  private static final String PREFIX = "replan_";
  private static final Set<String> MERGEABLE =
      Set.of("SUM", "COUNT", "COUNT_BIG", "MIN", "MAX", "AVG");
  private static final Set<String> NARROW = Set.of("TINYINT", "SMALLINT", "INT");

  /** What cannot tell apart two strings that GROUP BY takes for one. */
  private static final Set<String> BLIND =
      Set.of(
          "AND OR NOT IS NULL IN BETWEEN ( ) , . = <> != < <= > >= YEAR MONTH DAY DATEPART CAST AS"
              .split(" "));

  private final Draft draft;
  private final Tree tree;
  private final Inputs inputs;
  private final Relation relation;
  private final Block block;
  private final boolean padded;
  private final Splices splices;

  /** Each partial aggregate's T-SQL, and its column. */
  private final Map<String, String> partials = new LinkedHashMap<>();

  private final List<Span> absorbed = new ArrayList<>();
  private boolean untyped;

  private AggregateFirst(Draft draft, Relation relation) {
    this.draft = draft;
    this.relation = relation;
    tree = draft.tree();
    inputs = draft.inputs();
    block = relation.block();
    padded = block.joinsAbove(relation).stream().anyMatch(join -> join.pads(relation));
    splices = inputs.shorten(relation);
  }

  static Draft apply(Draft draft, Step step) {
    Inputs inputs = draft.inputs();
    Side side = inputs.join(step.get("table"), step.find("with"));
    if (!(side.source() instanceof Relation relation)) {
      throw new RefusedException(
          "that side is the join %s, and only one input can be aggregated. Name it alone."
              .formatted(inputs.describe(side.source())));
    }
    List<Set<String>> tables = List.of(inputs.tables(List.of(relation)));
    boolean done =
        relation.query() instanceof Block inner
            && inner.isAggregate()
            && !relation.mark().isEmpty();
    return (done ? draft : new AggregateFirst(draft, relation).write()).request(step, tables);
  }

  private Draft write() {
    if (!block.isAggregate()) {
      throw new RefusedException("the SELECT that joins " + relation + " does not aggregate.");
    } else if (block.items().stream().anyMatch(Block.Item::isStar)) {
      throw new RefusedException("the select list has a *. Name its columns.");
    } else if (inputs.isCorrelated(relation) || Risk.variesByRow(block.span())) {
      throw new RefusedException(
          "the SELECT has an APPLY or a function that must see each row of " + relation + ".");
    }
    for (Block inner : tree.blocks()) {
      for (Span call : inner == block ? List.<Span>of() : inner.aggregates()) {
        if (tree.reads(call).stream().anyMatch(owner -> owner.block() == block)) {
          throw new RefusedException(
              call + " in a subquery may aggregate the outer SELECT's rows.");
        }
      }
    }
    block.aggregates().forEach(this::split);
    List<Span> filters =
        new Conditions(tree, block)
            .filters(relation).stream().filter(block.where()::contains).toList();
    absorbed.addAll(filters);
    String keys =
        keys().stream().map(c -> new Bound(relation, c).sql()).collect(Collectors.joining(", "));
    StringBuilder inner = new StringBuilder("(SELECT ").append(keys);
    partials.forEach(
        (call, column) -> inner.append(", ").append(call).append(" AS ").append(column));
    inner.append(" FROM ").append(unmarked());
    if (!filters.isEmpty()) {
      inner
          .append(" WHERE ")
          .append(FromClause.and(filters, filters.stream().map(Span::text).toList()));
    }
    inner.append(" GROUP BY ").append(keys).append(") AS ").append(relation.exposed().text());
    String mark = relation.mark().isEmpty() ? Inputs.BENEATH : relation.mark();
    splices.replace(relation.span(), inner + Tokens.mark(mark));
    List<Span> where =
        block.where().conjuncts().stream().filter(c -> !filters.contains(c)).toList();
    FromClause.writeWhere(block, where, where.stream().map(splices::apply).toList(), splices);
    Draft result = draft.with(splices);
    return untyped
        ? result.note(
            "Without %s's column types, a partial SUM or count stays an INT where the column is one, and may overflow with an error."
                .formatted(relation))
        : result;
  }

  /** The new subquery takes over the table's name, so the table itself loses its mark. */
  private String unmarked() {
    String text = relation.span().text();
    return relation.mark().isEmpty() ? text : text.replace(Tokens.mark(relation.mark()), "");
  }

  private void split(Span call) {
    String function = call.at(0).upper();
    Span argument = call.inside(call.from() + 1);
    argument = argument.at(0).is("ALL") ? argument.drop(1) : argument;
    Set<Relation> reads = tree.reads(argument);
    boolean counts =
        function.startsWith("COUNT")
            && argument.size() == 1
            && (argument.at(0).is("*") || argument.at(0).isLiteral());
    boolean extreme = function.equals("MIN") || function.equals("MAX");
    boolean own = reads.equals(Set.of(relation));
    if (argument.at(0).is("DISTINCT") || (extreme && !own)) {
      // Repeated rows do not matter to it, and its columns become keys.
      return;
    } else if (!MERGEABLE.contains(function) || !(own || counts)) {
      throw new RefusedException(
          "%s cannot be merged from partial results of %s alone.%s"
              .formatted(call, relation, inputs.unbound(argument)));
    } else if (!Risk.isSafe(argument)) {
      throw new RefusedException(call + " can fail on rows that the join would have removed.");
    } else if (padded && !counts && tree.column(argument).isEmpty()) {
      throw new RefusedException(
          call + " must also see the NULLs that an outer join gives " + relation + ".");
    }
    absorbed.add(call);
    splices.replace(call, merged(function, argument, counts));
  }

  private String merged(String function, Span argument, boolean countsRows) {
    String value = argument.text();
    if (function.startsWith("COUNT")) {
      String count = partial("COUNT_BIG(" + (countsRows ? "*" : value) + ")");
      String total =
          "COALESCE(SUM(" + (countsRows && padded ? "COALESCE(" + count + ", 1)" : count) + "), 0)";
      return function.equals("COUNT") ? "CAST(" + total + " AS INT)" : total;
    } else if (function.equals("MIN") || function.equals("MAX")) {
      return function + "(" + partial(function + "(" + value + ")") + ")";
    }
    Optional<String> type = tree.column(argument).flatMap(tree::type).map(Table::baseType);
    boolean narrow = type.filter(NARROW::contains).isPresent();
    untyped |= type.isEmpty();
    String result =
        "SUM(" + partial("SUM(" + (narrow ? "CAST(" + value + " AS BIGINT)" : value) + ")") + ")";
    if (function.equals("AVG")) {
      String count = "SUM(" + partial("COUNT_BIG(" + value + ")") + ")";
      result =
          "("
              + result
              + " / NULLIF("
              + (type.isEmpty() ? "CAST(" + count + " AS INT)" : count)
              + ", 0))";
    }
    return narrow ? "CAST(" + result + " AS INT)" : result;
  }

  private String partial(String call) {
    String taken = Names.key(tree.statement().text()) + partials.values();
    int number = 1;
    while (taken.contains(PREFIX + number)) {
      number++;
    }
    partials.putIfAbsent(call, PREFIX + number);
    return relation.exposed().text() + "." + partials.get(call);
  }

  private List<String> keys() {
    List<Ref> uses =
        inputs.uses(relation).stream()
            .filter(ref -> absorbed.stream().noneMatch(span -> span.contains(ref.span())))
            .toList();
    for (Ref ref : uses) {
      if (tree.bind(ref).isEmpty() || ref.block() != block) {
        throw new RefusedException(
            "%s may be a column of %s that a subquery or another table supplies or reads.%s"
                .formatted(ref, relation, inputs.unbound(ref.span())));
      } else if (!isBlindUse(ref)) {
        throw new RefusedException(
            "%s may be text, and the expression around it may tell apart values that GROUP BY takes for one. Give the tables' definitions if it is not text."
                .formatted(ref));
      }
    }
    if (uses.isEmpty()) {
      throw new RefusedException(relation + " has no join or GROUP BY column to group it by.");
    }
    return StageInput.distinct(uses.stream().map(Ref::column));
  }

  private boolean isBlindUse(Ref ref) {
    if (tree.bind(ref)
        .flatMap(tree::type)
        .filter(t -> !Table.baseType(t).endsWith("CHAR"))
        .isPresent()) {
      return true;
    }
    List<Span> places = new ArrayList<>(block.where().conjuncts());
    block.joins().forEach(join -> places.addAll(join.on().conjuncts()));
    block.relations().forEach(input -> places.add(input.span()));
    places.addAll(block.groupBy().split());
    block.aggregates().forEach(call -> places.add(call.inside(call.from() + 1)));
    return places.stream()
        .filter(place -> place.contains(ref.span()))
        .allMatch(AggregateFirst::isBlind);
  }

  private static boolean isBlind(Span place) {
    for (int i = place.at(0).is("DISTINCT") ? 1 : 0; i < place.size(); i++) {
      boolean castsColumn = place.at(i).is("CAST") && !place.at(i + 2).isLiteral();
      boolean plain = place.at(i).isLiteral() || (place.at(i).isName() && !place.at(i + 1).is("("));
      if (castsColumn || !(plain || place.at(i).in(BLIND))) {
        return false;
      }
    }
    return true;
  }
}
