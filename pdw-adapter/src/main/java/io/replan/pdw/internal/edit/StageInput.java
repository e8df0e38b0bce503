package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.Rewrites.Staging;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Step;
import io.replan.pdw.Distribution;
import io.replan.pdw.Product;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.edit.Prelude.Stage;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Ref;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Risk;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Tokens;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.sql.Tree.Bound;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Copies a table or a subquery into a temp table, with its own filters and the columns in use. */
final class StageInput {
  private final Draft draft;
  private final Tree tree;
  private final Inputs inputs;
  private final Relation relation;
  private final Conditions conditions;

  private StageInput(Draft draft, Step step) {
    this.draft = draft;
    tree = draft.tree();
    inputs = draft.inputs();
    relation = Inputs.editable(inputs.find(step.get("table")));
    conditions = new Conditions(tree, relation.block());
  }

  static Draft apply(Draft draft, Step step) {
    StageInput edit = new StageInput(draft, step);
    Distribution distribution = edit.distribution(step);
    for (Prelude prelude : draft.preludes()) {
      if (prelude instanceof Stage stage && edit.relation.name().toString().equals(stage.table())) {
        return edit.restage(stage, distribution).request(step, List.of(Set.of(stage.table())));
      }
    }
    String table = edit.freeName();
    return edit.stage(table, distribution).request(step, List.of(Set.of(table)));
  }

  private Distribution distribution(Step step) {
    Staging kind = Staging.valueOf(step.get("distribution"));
    String column = step.find("column");
    if (kind == Staging.REPLICATE && draft.target().product() == Product.SYNAPSE) {
      throw new RefusedException(
          "Synapse allows no replicated temp table (error 104458). Choices: broadcast the table, stage it as HASH or ROUND_ROBIN, or choose APS as the product.");
    } else if (kind != Staging.HASH) {
      if (column != null) {
        throw new RefusedException("only HASH takes a column.");
      }
      return new Distribution(kind, List.of());
    } else if (column == null) {
      return Distribution.hash(
          keys()
              .findFirst()
              .orElseThrow(
                  () ->
                      new RefusedException(
                          relation
                              + " has no join or GROUP BY column. Name the column to hash on.")));
    }
    Tree.Heading heading = tree.heading(relation);
    if (!heading.open() && !heading.has(column)) {
      throw new RefusedException(
          "%s has no column %s. Columns: %s."
              .formatted(relation, column, PlanText.list(heading.columns())));
    }
    return Distribution.hash(column);
  }

  /** The relation's columns that it is joined or grouped on. */
  private Stream<String> keys() {
    return Stream.concat(
            conditions.keys(relation).stream().map(Tree.Equality::left),
            relation.block().groupBy().split().stream().flatMap(key -> tree.column(key).stream()))
        .filter(column -> column.relation() == relation)
        .map(Bound::column);
  }

  private List<String> statistics(Distribution distribution) {
    return distinct(Stream.concat(distribution.columns().stream(), keys()));
  }

  static List<String> distinct(Stream<String> columns) {
    Map<String, String> first = new LinkedHashMap<>();
    columns.forEach(column -> first.putIfAbsent(Names.key(column), column));
    return List.copyOf(first.values());
  }

  private Draft restage(Stage old, Distribution distribution) {
    List<Prelude> preludes = new ArrayList<>(draft.preludes());
    preludes.set(preludes.indexOf(old), old.with(distribution, statistics(distribution)));
    return draft.with(preludes).with(tree.table(relation).orElseThrow().with(distribution));
  }

  private String freeName() {
    String text = Names.key(tree.statement().text() + draft.preludes() + draft.names());
    int number = 1;
    while (text.contains("#replan_" + number)) {
      number++;
    }
    return "#replan_" + number;
  }

  private Draft stage(String table, Distribution distribution) {
    if (inputs.isCorrelated(relation) || (!relation.isTable() && relation.query() == null)) {
      throw new RefusedException(
          relation
              + " is a function, or may read columns of other inputs, so it cannot run by itself."
              + inputs.unbound(relation.span()));
    } else if (inputs.any(relation, text -> !Risk.isDeterministic(text))) {
      throw new RefusedException(
          relation + " calls a function that may answer differently in a statement of its own.");
    }
    List<String> used = usedColumns(distribution);
    List<Span> filters = conditions.filters(relation);
    String select =
        (used.isEmpty() ? "*" : used.stream().map(Names::quote).collect(Collectors.joining(", ")))
            + "\nFROM "
            + relation.span().text()
            + (filters.isEmpty()
                ? ""
                : "\nWHERE " + FromClause.and(filters, filters.stream().map(Span::text).toList()));
    List<Relation> beneath = tree.reachedFrom(relation.span());
    Stage stage =
        new Stage(
            table,
            distribution,
            inputs.ctes(relation),
            select,
            statistics(distribution),
            beneath.stream().anyMatch(r -> r != relation && !r.block().joins().isEmpty()),
            beneath.stream().anyMatch(r -> StatementHints.mayBeExternal(tree, r)));
    String reference = table + Tokens.mark(mark(beneath)) + " AS " + relation.exposed().text();
    Draft result =
        draft
            .with(describe(table, used, distribution))
            .then(stage)
            .with(inputs.shorten(relation).replace(relation.span(), reference));
    return draft.target().product() == Product.APS && draft.target().database().isEmpty()
        ? result.note(
            "APS 2016 wants the database in a new temp table's name. Put USE before the statement to give it.")
        : result;
  }

  private String mark(List<Relation> beneath) {
    return !relation.mark().isEmpty()
        ? relation.mark()
        : beneath.stream()
            .flatMap(r -> Inputs.tags(r).stream())
            .map(String::valueOf)
            .collect(Collectors.joining(",", Inputs.BENEATH, ""));
  }

  /** The columns to copy; none, to copy all, where it is not certain which are in use. */
  private List<String> usedColumns(Distribution distribution) {
    List<Ref> uses = inputs.uses(relation);
    if (relation.block().items().stream().anyMatch(item -> item.covers(relation))
        || uses.stream().anyMatch(ref -> tree.bind(ref).isEmpty())) {
      return List.of();
    }
    return distinct(
        Ops.concat(uses.stream().map(Ref::column).toList(), distribution.columns()).stream());
  }

  private Table describe(String table, List<String> used, Distribution distribution) {
    Tree.Heading heading = tree.heading(relation);
    Map<String, String> columns = new LinkedHashMap<>();
    for (String column : used.isEmpty() ? heading.columns() : used) {
      columns.put(column, tree.type(new Bound(relation, column)).orElse(""));
    }
    return new Table(
        List.of(table), columns, !used.isEmpty() || !heading.open(), distribution, null, null);
  }
}
