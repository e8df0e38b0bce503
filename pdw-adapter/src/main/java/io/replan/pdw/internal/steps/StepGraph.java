package io.replan.pdw.internal.steps;

import io.replan.ReplanException;
import io.replan.internal.Secrets;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.pdw.Movement;
import io.replan.pdw.PdwStep;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Ref;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Tokens;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.sql.Tree.Bound;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A plan's steps, parsed and linked through their temp tables. */
public final class StepGraph {
  private static final Pattern WORD = Pattern.compile("\\w+");

  /** A column of a base table. */
  public record Origin(List<String> table, String column) {
    @Override
    public String toString() {
      return Names.last(table) + "." + column;
    }
  }

  private final List<PdwStep> steps = new ArrayList<>();
  private final Map<Integer, Tree> trees = new HashMap<>();
  private final Map<String, Integer> producers = new HashMap<>();
  private final Map<Integer, Integer> consumers = new HashMap<>();
  private final Map<Integer, Set<String>> beneath = new HashMap<>();
  private final Map<String, Set<Origin>> traced = new HashMap<>();
  private final List<String> problems = new ArrayList<>();

  /** The statement's tables help to name the external ones, which no step does. */
  public StepGraph(List<PdwStep> unlinked, List<String> statementTables) {
    Set<String> read = new HashSet<>();
    for (PdwStep step : unlinked) {
      if (!step.destination().isEmpty()) {
        producers.putIfAbsent(Names.key(step.destination()), step.number());
      }
      if (readsRows(step)) {
        try {
          Tree tree = new Tree(Tokens.of(step.sql()), Catalog.EMPTY);
          trees.put(step.number(), tree);
          tree.relations().forEach(relation -> read.add(Names.key(relation.toString())));
        } catch (ReplanException e) {
          problems.add(
              "The SQL of step %d is not analysed: %s.".formatted(step.number(), e.getMessage()));
        }
      }
    }
    List<String> unread =
        statementTables.stream().filter(t -> !read.contains(Names.key(t))).distinct().toList();
    unlinked.forEach(step -> steps.add(link(step, unread)));
  }

  private static boolean readsRows(PdwStep step) {
    return step.type().equals("ON")
        ? step.sql().regionMatches(true, 0, "INSERT", 0, 6)
        : !step.sql().isEmpty();
  }

  private PdwStep link(PdwStep step, List<String> unread) {
    List<String> names =
        tree(step)
            .map(
                tree -> tree.relations().stream().filter(Relation::isTable).map(Relation::toString))
            .orElseGet(
                () ->
                    WORD.matcher(
                            step.sql().matches("(?is)(CREATE|DROP|EXEC|UPDATE\\W+STATISTICS)\\b.*")
                                ? ""
                                : step.sql())
                        .results()
                        .map(MatchResult::group)
                        .filter(word -> producers.containsKey(Names.key(word))))
            .distinct()
            .toList();
    List<Integer> inputs = new ArrayList<>();
    List<String> tables = new ArrayList<>();
    for (String name : names) {
      Integer producer = producers.get(Names.key(name));
      if (producer == null) {
        tables.add(name);
      } else if (producer != step.number()) {
        inputs.add(producer);
        consumers.putIfAbsent(producer, step.number());
      }
    }
    String uri = step.details().get("external_uri");
    if (uri != null) {
      List<String> named =
          unread.stream()
              .filter(t -> unread.size() == 1 || Names.key(uri).contains(Names.key(t)))
              .toList();
      tables.add(named.size() == 1 ? named.get(0) : Secrets.mask(uri, List.of()));
    }
    return new PdwStep(
        step.number(),
        step.parent(),
        step.type(),
        step.location(),
        step.cost(),
        step.rows(),
        step.rowSize(),
        step.sql(),
        step.destination(),
        step.shuffleColumns(),
        inputs,
        tables,
        step.details());
  }

  public List<PdwStep> steps() {
    return List.copyOf(steps);
  }

  /** Why some steps' SQL could not be parsed. */
  public List<String> problems() {
    return problems;
  }

  /** The kind of movement that a step is, if it is one. */
  public static Optional<Movement.Kind> kind(PdwStep step) {
    return kind(step.type());
  }

  /** The same for EXPLAIN's or the DMV's name of an operation. */
  public static Optional<Movement.Kind> kind(String operation) {
    String type = operation.toUpperCase(Locale.ROOT);
    if (type.matches("HADOOP(SHUFFLE|BROADCAST|ROUNDROBIN).*|EXTERNAL.*")) {
      return Optional.of(Movement.Kind.EXTERNAL);
    }
    return type.contains("MOVE")
        ? Stream.of(Movement.Kind.values())
            .filter(kind -> kind == Movement.Kind.OTHER || type.startsWith(kind.name()))
            .findFirst()
        : Optional.empty();
  }

  /** Whether a step leaves a whole copy of its rows wherever they are read. */
  static boolean replicates(PdwStep step) {
    return step.type()
        .toUpperCase(Locale.ROOT)
        .matches(".*(BROADCAST|PARTITION|MASTER|REPLICATED).*");
  }

  Optional<Tree> tree(PdwStep step) {
    return Optional.ofNullable(trees.get(step.number()));
  }

  /** The step that fills the temp table which a relation names. */
  Optional<PdwStep> producer(Relation relation) {
    return Optional.ofNullable(
            relation.isTable() ? producers.get(Names.key(relation.toString())) : null)
        .map(number -> steps.get(number - 1));
  }

  /** The first step that reads a step's temp table. */
  Optional<PdwStep> consumer(PdwStep step) {
    return Optional.ofNullable(consumers.get(step.number())).map(number -> steps.get(number - 1));
  }

  /** The base tables behind a step. */
  synchronized Set<String> tables(PdwStep step) {
    Set<String> found = beneath.get(step.number());
    if (found == null) {
      found = new LinkedHashSet<>(step.tables());
      beneath.put(step.number(), found);
      for (int input : step.inputs()) {
        found.addAll(List.copyOf(tables(steps.get(input - 1))));
      }
    }
    return found;
  }

  /** The tables and temp tables that some inputs of a step read. */
  static List<Relation> leaves(Tree tree, List<Relation> relations) {
    return relations.stream()
        .flatMap(r -> tree.reachedFrom(r.span()).stream())
        .filter(Relation::isTable)
        .toList();
  }

  /** The base tables behind some inputs of a step. */
  Set<String> tables(Tree tree, List<Relation> relations) {
    Set<String> found = new LinkedHashSet<>();
    for (Relation leaf : leaves(tree, relations)) {
      found.addAll(producer(leaf).map(this::tables).orElse(Set.of(leaf.toString())));
    }
    return found;
  }

  /** The base columns that a column of a step's temp table is made from. */
  synchronized Set<Origin> origins(PdwStep step, String column) {
    String key = step.number() + " " + Names.key(column);
    Set<Origin> known = traced.get(key);
    if (known != null) {
      return known;
    }
    // An empty entry ends a cycle of temp tables, which only a damaged plan has.
    traced.put(key, Set.of());
    Set<Origin> found = new LinkedHashSet<>();
    Tree tree = trees.get(step.number());
    if (tree != null) {
      Tree.definitions(tree.top(), Tree.outputs(tree.top()), column)
          .forEach(expr -> found.addAll(origins(tree, expr)));
    } else if (step.details().containsKey("external_uri")) {
      found.add(new Origin(step.tables(), column));
    }
    traced.put(key, found);
    return found;
  }

  /** The base columns that an expression in a step reads. */
  Set<Origin> origins(Tree tree, Span expr) {
    Set<Origin> found = new LinkedHashSet<>();
    trace(tree, expr, found, new HashSet<>());
    return found;
  }

  private void trace(Tree tree, Span expr, Set<Origin> found, Set<Span> seen) {
    if (!seen.add(expr)) {
      return;
    }
    for (Bound column : tree.refs(expr).stream().flatMap(ref -> tree.bind(ref).stream()).toList()) {
      Optional<PdwStep> producer = producer(column.relation());
      if (producer.isPresent()) {
        found.addAll(origins(producer.get(), column.column()));
      } else if (column.relation().isTable()) {
        found.add(new Origin(column.relation().name().parts(), column.column()));
      }
      tree.definitions(column).forEach(definition -> trace(tree, definition, found, seen));
    }
  }

  /** A catalog with the columns that the steps show each table to have, where it knows none. */
  public Catalog addColumns(Catalog known) {
    Map<List<String>, Map<String, String>> seen = new LinkedHashMap<>();
    for (Tree tree : trees.values()) {
      for (Ref ref : tree.refs(tree.statement())) {
        tree.bind(ref)
            .map(Bound::relation)
            .filter(relation -> relation.isTable() && producer(relation).isEmpty())
            .ifPresent(
                r ->
                    seen.computeIfAbsent(r.name().parts(), name -> new LinkedHashMap<>())
                        .put(ref.column(), ""));
      }
    }
    List<Table> tables = new ArrayList<>(known.tables());
    seen.forEach(
        (name, columns) -> {
          List<Table> same = known.candidates(name);
          if (same.isEmpty()) {
            tables.add(Table.partial(name, columns));
          } else if (same.size() == 1 && !same.get(0).complete() && tables.remove(same.get(0))) {
            Table old = same.get(0);
            tables.add(
                new Table(
                    name, columns, false, old.distribution(), old.statistics(), old.external()));
          }
        });
    return new Catalog(tables);
  }

  /** The database that the steps read their tables from, if it is just one. */
  public Optional<String> database() {
    List<String> names =
        trees.values().stream()
            .flatMap(tree -> tree.relations().stream())
            .filter(relation -> producer(relation).isEmpty() && relation.name().parts().size() == 3)
            .map(relation -> relation.name().parts().get(0))
            .distinct()
            .toList();
    return names.size() == 1 ? Optional.of(names.get(0)) : Optional.empty();
  }

  /** The steps that give rows, as operators over the tables that they read. */
  public Op root() {
    Set<Integer> shown = new HashSet<>();
    List<Op> ends =
        steps.stream()
            .filter(
                step ->
                    consumer(step).isEmpty()
                        && (trees.containsKey(step.number()) || !step.inputs().isEmpty()))
            .map(step -> operator(step, shown))
            .toList();
    return new Op.Screen(
        Meta.NEW,
        ends.size() == 1 ? ends.get(0) : new Op.Opaque(Meta.NEW, "steps", ends, List.of(), true));
  }

  private Op operator(PdwStep step, Set<Integer> shown) {
    List<Op> sources = new ArrayList<>();
    if (shown.add(step.number())) {
      step.tables()
          .forEach(t -> sources.add(new Op.Scan(Meta.NEW, t, t, List.of(), true, true, 0)));
      step.inputs().forEach(input -> sources.add(operator(steps.get(input - 1), shown)));
    }
    return new Op.Opaque(
        Meta.NEW.withId(step.number()).withRows(step.rows()),
        step.type(),
        sources,
        List.of(),
        true);
  }
}
