package io.replan.pdw.internal.steps;

import io.replan.ReplanException;
import io.replan.internal.Deep;
import io.replan.internal.Ops;
import io.replan.pdw.Movement;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Statement;
import io.replan.pdw.internal.sql.Tree;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * A statement and its steps, parsed and explained. Edits share it.
 *
 * @param problem why the statement has no tree; empty if it has one
 * @param given what the user or the server said about the tables
 * @param catalog that, and the columns that the steps show
 * @param remarks what else a user should know
 */
public record Analysis(
    Explained explained,
    Optional<Tree> tree,
    String problem,
    StepGraph graph,
    Catalog given,
    Catalog catalog,
    List<Movement> movements,
    List<String> remarks) {

  public static Analysis of(Explained explained) {
    Optional<Tree> tree = Optional.empty();
    String problem = "";
    try {
      tree = Optional.of(new Tree(Statement.of(explained.statement()).body(), Catalog.EMPTY));
    } catch (ReplanException e) {
      problem = String.valueOf(e.getMessage());
    }
    return of(
        explained,
        tree,
        problem,
        new StepGraph(explained.steps(), tables(tree)),
        Catalog.EMPTY,
        List.of());
  }

  private static Analysis of(
      Explained explained,
      Optional<Tree> tree,
      String problem,
      StepGraph graph,
      Catalog given,
      List<String> remarks) {
    Catalog catalog = graph.addColumns(given);
    List<Movement> movements =
        Deep.call(explained.steps().size(), () -> Movements.of(graph, catalog));
    return new Analysis(
        explained,
        tree.map(t -> t.with(catalog)),
        problem,
        graph,
        given,
        catalog,
        movements,
        remarks);
  }

  private static List<String> tables(Optional<Tree> tree) {
    return tree.stream()
        .flatMap(t -> t.relations().stream())
        .filter(Relation::isTable)
        .map(Relation::toString)
        .toList();
  }

  public Analysis with(Catalog known) {
    return of(explained, tree, problem, graph, known, remarks);
  }

  /** The same statement with the steps of another EXPLAIN. */
  public Analysis with(Explained steps) {
    Explained merged =
        new Explained(
            explained.statement(),
            steps.nodes(),
            steps.distributions(),
            steps.steps(),
            steps.views());
    StepGraph other = new StepGraph(steps.steps(), tables(tree));
    Analysis next = of(merged, tree, problem, other, catalog, remarks);
    return new Analysis(
        merged, next.tree, problem, other, given, next.catalog, next.movements, remarks);
  }

  public Analysis remark(String remark) {
    return new Analysis(
        explained,
        tree,
        problem,
        graph,
        given,
        catalog,
        movements,
        Ops.concat(remarks, List.of(remark)));
  }

  /** The last part of the name of each table that the statement or a step reads. */
  public List<String> tables() {
    return Stream.concat(
            tables(tree).stream(), graph.steps().stream().flatMap(step -> step.tables().stream()))
        .distinct()
        .toList();
  }

  public Statement statement() {
    return Statement.of(explained.statement());
  }

  /** The database that the statement's USE names, or else the one that its steps read. */
  public Optional<String> database() {
    return tree.flatMap(parsed -> statement().database()).or(graph::database);
  }

  public String whyNoTree() {
    return "The statement cannot be rewritten, because " + problem + ".";
  }

  public List<String> notes() {
    return Stream.of(
            tree.isEmpty() ? List.of(whyNoTree()) : List.<String>of(), graph.problems(), remarks)
        .flatMap(List::stream)
        .toList();
  }
}
