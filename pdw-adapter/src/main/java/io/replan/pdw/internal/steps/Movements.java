package io.replan.pdw.internal.steps;

import io.replan.Rewrites.Staging;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.pdw.Distribution;
import io.replan.pdw.Movement;
import io.replan.pdw.PdwStep;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.steps.StepGraph.Origin;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Explains one movement: what moves, what needs it, and whose distribution is at odds with that.
 */
public final class Movements {
  private final StepGraph graph;
  private final Catalog catalog;
  private final PdwStep step;
  private final Optional<Need> need;
  private final Set<String> atOdds = new LinkedHashSet<>();
  private final Set<String> unknown = new LinkedHashSet<>();
  private final Set<String> reasons = new LinkedHashSet<>();

  private Movements(StepGraph graph, Catalog catalog, PdwStep step) {
    this.graph = graph;
    this.catalog = catalog;
    this.step = step;
    need = Need.of(graph, step);
  }

  /** Shares are of the sum over the movements, since {@code total_cost} is often 0. */
  public static List<Movement> of(StepGraph graph, Catalog catalog) {
    List<PdwStep> moves =
        graph.steps().stream().filter(step -> StepGraph.kind(step).isPresent()).toList();
    double total = moves.stream().mapToDouble(step -> Math.max(0, step.cost())).sum();
    return moves.stream().map(step -> new Movements(graph, catalog, step).explain(total)).toList();
  }

  private Movement explain(double totalCost) {
    Movement.Kind kind = StepGraph.kind(step).orElseThrow();
    List<String> key = new ArrayList<>();
    for (String column : step.shuffleColumns()) {
      Set<Origin> origins = graph.origins(step, column);
      origins.forEach(origin -> key.add(origin.toString()));
      if (origins.isEmpty()) {
        key.add(column + (graph.tree(step).isPresent() ? " (computed)" : ""));
      }
    }
    Optional<Tree> source = graph.tree(step);
    if (source.isPresent()) {
      source.get().relations().stream().filter(Relation::isTable).forEach(this::judge);
    } else if (kind == Movement.Kind.EXTERNAL) {
      reasons.add("External data lies outside the compute nodes, so it moves at every run.");
    }
    if (StepGraph.replicates(step)) {
      need.ifPresent(n -> StepGraph.leaves(n.tree(), n.partners()).forEach(this::judge));
    }
    if (!unknown.isEmpty()) {
      reasons.add("Not known: the distribution of " + PlanText.list(unknown) + ".");
    }
    Optional<PdwStep> consumer = graph.consumer(step);
    String neededBy =
        consumer
            .map(reader -> need.map(n -> n.text() + " in ").orElse("") + "step " + reader.number())
            .orElse("no step that can be told");
    return new Movement(
        step,
        kind,
        List.copyOf(graph.tables(step)),
        key,
        totalCost > 0 ? Math.max(0, step.cost()) / totalCost : 0,
        consumer,
        neededBy,
        List.copyOf(atOdds),
        List.copyOf(unknown),
        List.copyOf(reasons));
  }

  private void judge(Relation table) {
    Optional<PdwStep> earlier = graph.producer(table);
    if (earlier.isPresent()) {
      judge(earlier.get());
      return;
    }
    Distribution distribution =
        catalog.find(table.name().parts()).map(Table::distribution).orElse(null);
    if (distribution == null) {
      unknown.add(table.toString());
    } else if (distribution.kind() == Staging.REPLICATE && step.type().startsWith("TRIM")) {
      atOdds.add(table.toString());
      reasons.add(
          table
              + " is replicated, but each row is needed just once, as on the preserved side of an outer join.");
    } else if (distribution.kind() == Staging.REPLICATE) {
      reasons.add(table + " is replicated, so it suits.");
    } else if (suits(table, distribution)) {
      reasons.add(table + " is " + distribution + ", which suits it.");
    } else {
      atOdds.add(table.toString());
      reasons.add(table + " is " + distribution + ", which is at odds with it.");
    }
  }

  private void judge(PdwStep earlier) {
    String how =
        StepGraph.replicates(earlier)
            ? "copied whole, which suits"
            : earlier.shuffleColumns().isEmpty()
                ? "spread with no key"
                : "hashed on " + PlanText.list(earlier.shuffleColumns());
    reasons.add(
        "The rows of %s come from step %d, %s."
            .formatted(PlanText.list(graph.tables(earlier)), earlier.number(), how));
  }

  private boolean suits(Relation table, Distribution distribution) {
    List<Origin> wanted =
        Ops.concat(
            need.map(Need::columns).orElse(Set.of()),
            step.shuffleColumns().stream()
                .flatMap(column -> graph.origins(step, column).stream())
                .toList());
    return distribution.kind() == Staging.HASH
        && distribution.columns().stream()
            .allMatch(
                column ->
                    wanted.stream()
                        .anyMatch(
                            o ->
                                o.column().equalsIgnoreCase(column)
                                    && Catalog.matches(o.table(), table.name().parts())));
  }
}
