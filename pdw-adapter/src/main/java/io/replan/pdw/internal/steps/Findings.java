package io.replan.pdw.internal.steps;

import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rewrites.Pushdown;
import io.replan.Rewrites.Staging;
import io.replan.internal.PlanText;
import io.replan.pdw.Distribution;
import io.replan.pdw.Finding;
import io.replan.pdw.Finding.Kind;
import io.replan.pdw.Movement;
import io.replan.pdw.Product;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.edit.Draft;
import io.replan.pdw.internal.edit.Edits;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.sql.Tree.Bound;
import io.replan.pdw.internal.sql.Tree.Equality;
import io.replan.pdw.internal.steps.StepGraph.Origin;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Stream;

/** Finds what is worth acting on in a plan, each with the rewrites or the script that would. */
public final class Findings {
  private static final double DEFAULT_EXTERNAL_ROWS = 1000;

  /** Microsoft's guideline for a replicated table. */
  private static final double REPLICABLE_BYTES = 2e9;

  /** From here on, a shuffled side is taken for the larger one of its join. */
  private static final double MANY_ROWS = 1e6;

  private final StepGraph graph;
  private final Catalog catalog;
  private final Optional<Draft> draft;
  private final Product product;

  /** With no draft, as when the statement cannot be parsed, findings carry only scripts. */
  public Findings(StepGraph graph, Catalog catalog, Optional<Draft> draft, Product product) {
    this.graph = graph;
    this.catalog = catalog;
    this.draft = draft;
    this.product = product;
  }

  public List<Finding> all(List<Movement> movements) {
    List<Finding> found = new ArrayList<>();
    movements.stream()
        .filter(movement -> movement.costShare() > 0)
        .max(Comparator.comparingDouble(Movement::costShare))
        .ifPresent(movement -> found.add(costliest(movement)));
    for (Movement movement : movements) {
      if (movement.kind() == Movement.Kind.EXTERNAL
          && movement.step().rows() == DEFAULT_EXTERNAL_ROWS) {
        found.add(defaultRows(movement));
      }
      movedReplica(movement).ifPresent(found::add);
    }
    draft.ifPresent(d -> inStatement(d, found));
    return found;
  }

  private Finding costliest(Movement movement) {
    return new Finding(
        Kind.COSTLIEST_STEP,
        "The costliest is %s: %d%% of the cost."
            .formatted(movement.title(), Math.round(100 * movement.costShare())),
        valid(remedies(movement)),
        lastingFix(movement));
  }

  /** The rewrites that might spare a movement. Some may not apply. */
  public Stream<Rewrite> remedies(Movement movement) {
    List<String> own =
        names(
            movement.atOdds().isEmpty() || movement.kind() != Movement.Kind.SHUFFLE
                ? movement.tables()
                : movement.atOdds());
    Optional<Need> need = Need.of(graph, movement.step());
    List<String> partners =
        names(need.map(n -> graph.tables(n.tree(), n.partners())).orElse(Set.of()));
    return switch (movement.kind()) {
      case EXTERNAL ->
          Stream.concat(
              own.stream().flatMap(to -> names().stream().map(from -> Rewrites.feedKeys(from, to))),
              Stream.of(Rewrites.externalPushdown(Pushdown.FORCE)));
      case BROADCAST ->
          own.stream().flatMap(t -> Stream.of(Rewrites.repartition(t), Rewrites.reduce(t)));
      default ->
          Stream.of(
                  own.stream().map(Rewrites::pushAggregate),
                  partners.stream()
                      .filter(partner -> movement.step().rows() >= MANY_ROWS)
                      .flatMap(p -> own.stream().limit(1).map(t -> Rewrites.broadcast(p, t))),
                  own.stream()
                      .filter(table -> !partners.isEmpty() && movement.step().rows() < MANY_ROWS)
                      .map(Rewrites::broadcast),
                  key(movement).stream().flatMap(this::stageOn))
              .flatMap(rewrites -> rewrites);
    };
  }

  private List<Origin> key(Movement movement) {
    return movement.step().shuffleColumns().stream()
        .flatMap(column -> graph.origins(movement.step(), column).stream())
        .toList();
  }

  private Stream<Rewrite> stageOn(Origin key) {
    return names(List.of(Names.last(key.table()))).stream()
        .map(table -> Rewrites.stage(table, Staging.HASH, key.column()));
  }

  /** A script that gives the one table behind a movement the distribution that it moves to. */
  private Optional<String> lastingFix(Movement movement) {
    List<Relation> read =
        graph.tree(movement.step()).stream()
            .flatMap(tree -> tree.relations().stream())
            .filter(relation -> relation.isTable() && graph.producer(relation).isEmpty())
            .filter(
                relation ->
                    movement.atOdds().contains(relation.toString())
                        || movement.unknown().contains(relation.toString()))
            .toList();
    if (read.size() != 1) {
      return Optional.empty();
    }
    List<String> table = read.get(0).name().parts();
    List<Origin> key = key(movement);
    boolean plain =
        graph.tree(movement.step()).orElseThrow().blocks().stream().noneMatch(Block::isAggregate);
    if (movement.kind() == Movement.Kind.BROADCAST
        && plain
        && movement.step().bytes() < REPLICABLE_BYTES) {
      return Optional.of(
          "-- Only for a table of less than 2 GB.\n"
              + Scripts.redistribute(local(table), Distribution.REPLICATE, product));
    }
    return key.size() == 1 && key.get(0).table().equals(table)
        ? Optional.of(
            Scripts.redistribute(local(table), Distribution.hash(key.get(0).column()), product))
        : Optional.empty();
  }

  /** A name without its database, which Synapse does not take in DDL. */
  public static List<String> local(List<String> name) {
    return name.subList(Math.max(0, name.size() - 2), name.size()).stream()
        .filter(part -> !part.isEmpty())
        .toList();
  }

  private Finding defaultRows(Movement movement) {
    List<String> tables = names(movement.tables());
    Optional<String> script =
        draft.flatMap(
            d ->
                tables.stream()
                    .map(name -> d.inputs().find(name))
                    .map(
                        table ->
                            Scripts.statistics(
                                table.name().parts(),
                                testedColumns(d.tree()).getOrDefault(table, Set.of()).stream()
                                    .toList()))
                    .filter(text -> !text.isEmpty())
                    .findFirst());
    return new Finding(
        Kind.DEFAULT_EXTERNAL_ROWS,
        "Step %d expects 1,000 rows of %s, which is the default for an external table without statistics."
            .formatted(movement.step().number(), PlanText.list(movement.tables())),
        valid(tables.stream().map(table -> Rewrites.stage(table, Staging.ROUND_ROBIN))),
        script);
  }

  private Optional<Finding> movedReplica(Movement movement) {
    List<Relation> read =
        graph.tree(movement.step()).stream()
            .flatMap(tree -> tree.relations().stream())
            .filter(Relation::isTable)
            .toList();
    if (read.size() != 1
        || movement.kind() == Movement.Kind.TRIM
        || product != Product.SYNAPSE
        || catalog
            .find(read.get(0).name().parts())
            .map(Table::distribution)
            .filter(Distribution.REPLICATE::equals)
            .isEmpty()) {
      return Optional.empty();
    }
    return Optional.of(
        new Finding(
            Kind.REPLICATED_TABLE_MOVES,
            "%s is replicated and still moves in step %d. Synapse does that until a read has built its cache."
                .formatted(read.get(0), movement.step().number()),
            List.of(),
            Optional.of(
                "SELECT TOP 1 * FROM " + Names.quote(local(read.get(0).name().parts())) + ";\n")));
  }

  private void inStatement(Draft edited, List<Finding> found) {
    Tree tree = edited.tree();
    testedColumns(tree)
        .forEach(
            (relation, columns) -> {
              Set<String> counted = tree.table(relation).map(Table::statistics).orElse(null);
              List<String> missing =
                  columns.stream()
                      .filter(c -> counted != null && !counted.contains(Names.key(c)))
                      .toList();
              if (!missing.isEmpty()) {
                found.add(
                    new Finding(
                        Kind.MISSING_STATISTICS,
                        "%s is joined or filtered on %s without statistics."
                            .formatted(edited.inputs().name(relation), PlanText.list(missing)),
                        List.of(),
                        Optional.of(Scripts.statistics(relation.name().parts(), missing))));
              }
            });
    for (Block block : tree.blocks()) {
      Conditions conditions = new Conditions(tree, block);
      for (Joined join : block.joins()) {
        conditions.keys(join).forEach(key -> keyTypes(edited, key).ifPresent(found::add));
      }
    }
  }

  private Optional<Finding> keyTypes(Draft edited, Equality key) {
    Tree tree = edited.tree();
    String left = tree.type(key.left()).orElse("");
    String right = tree.type(key.right()).orElse("");
    if (left.isEmpty() || right.isEmpty() || Table.sameType(left, right)) {
      return Optional.empty();
    }
    String a = edited.inputs().name(key.left().relation());
    String b = edited.inputs().name(key.right().relation());
    return Optional.of(
        new Finding(
            Kind.KEY_TYPES_DIFFER,
            "%s is %s and %s is %s. They hash differently, so a join on them moves data unless one side is everywhere."
                .formatted(tree.origin(key.left()), left, tree.origin(key.right()), right),
            valid(Stream.of(Rewrites.broadcast(b, a), Rewrites.broadcast(a, b))),
            Optional.empty()));
  }

  /** Each table's columns that a join or a filter tests. */
  private static Map<Relation, Set<String>> testedColumns(Tree tree) {
    Map<Relation, Set<String>> tested = new LinkedHashMap<>();
    for (Block block : tree.blocks()) {
      List<Span> tests =
          Stream.concat(block.joins().stream().map(Joined::on), Stream.of(block.where())).toList();
      for (Bound column :
          tests.stream()
              .flatMap(t -> tree.refs(t).stream())
              .flatMap(ref -> tree.bind(ref).stream())
              .map(tree::origin)
              .toList()) {
        if (column.relation().isTable()) {
          tested
              .computeIfAbsent(column.relation(), r -> new TreeSet<>(String.CASE_INSENSITIVE_ORDER))
              .add(column.column());
        }
      }
    }
    return tested;
  }

  private List<String> names() {
    return draft.map(Draft::names).orElse(List.of());
  }

  /** The statement's names for the tables that steps read. */
  private List<String> names(Collection<String> tables) {
    return names().stream()
        .filter(name -> tables.stream().anyMatch(name.replaceFirst("#\\d+$", "")::equalsIgnoreCase))
        .toList();
  }

  private List<Rewrite> valid(Stream<Rewrite> rewrites) {
    return rewrites
        .distinct()
        .filter(rewrite -> draft.flatMap(d -> Edits.attempt(d, rewrite)).isPresent())
        .limit(4)
        .toList();
  }
}
