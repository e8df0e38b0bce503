package io.replan.pdw;

import io.replan.Recipe;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rows;
import io.replan.internal.Workbench;
import io.replan.internal.compare.ResultOrder;
import io.replan.pdw.internal.edit.Draft;
import io.replan.pdw.internal.edit.Edits;
import io.replan.pdw.internal.edit.Script;
import io.replan.pdw.internal.sql.Ordering;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/**
 * Proposes single rewrites, for the costliest movements first, and then adds to the best so far.
 */
final class PdwWorkbench implements Workbench {
  private static final int BATCH = 12;

  private final Pdw server;
  private final PdwPlan plan;
  private final Set<String> proposed = new HashSet<>();

  PdwWorkbench(Pdw server, PdwPlan plan) {
    this.server = server;
    this.plan = plan;
  }

  @Override
  public void checkConnection() {
    server.explain(plan.statement());
  }

  @Override
  public ResultOrder order() {
    return Ordering.of(plan.analysis().tree());
  }

  @Override
  public String fingerprint(Recipe recipe) {
    return plan.apply(recipe).draft().map(Script::fingerprint).orElse(plan.statement());
  }

  @Override
  public Rows run(Recipe recipe, Duration limit) {
    Pdw limited = server.timeout(limit);
    if (recipe.equals(Recipe.EMPTY)) {
      return limited.run(plan.statement(), true);
    }
    return limited.run(limited.explain(plan.statement()).apply(recipe), true);
  }

  @Override
  public List<Recipe> candidates(List<Outcome> soFar) {
    if (plan.draft().isEmpty()) {
      return List.of();
    }
    proposed.add(fingerprint(Recipe.EMPTY));
    soFar.forEach(outcome -> proposed.add(fingerprint(outcome.recipe())));
    Recipe best =
        soFar.stream()
            .filter(Outcome::finished)
            .min(Comparator.comparing(Outcome::time))
            .map(Outcome::recipe)
            .orElse(Recipe.EMPTY);
    List<Recipe> found = new ArrayList<>();
    for (Recipe base : List.of(best, Recipe.EMPTY)) {
      Draft draft = plan.apply(base).draft().orElseThrow();
      for (Rewrite rewrite : rewrites()) {
        Optional<Draft> edited =
            found.size() < BATCH ? Edits.attempt(draft, rewrite) : Optional.empty();
        if (edited.isPresent() && proposed.add(Script.fingerprint(edited.get()))) {
          found.add(base.then(rewrite));
        }
      }
    }
    return found;
  }

  private List<Rewrite> rewrites() {
    Draft draft = plan.draft().orElseThrow();
    List<String> joined = draft.inputs().joined();
    Stream<Rewrite> aimed =
        plan.movements().stream()
            .sorted(Comparator.comparingDouble(Movement::costShare).reversed())
            .flatMap(plan.finder()::remedies);
    Stream<Rewrite> general =
        joined.stream()
            .flatMap(
                table ->
                    Stream.of(
                        Rewrites.pushAggregate(table),
                        Rewrites.broadcast(table),
                        Rewrites.repartition(table)));
    boolean external =
        plan.movements().stream().anyMatch(move -> move.kind() == Movement.Kind.EXTERNAL);
    Stream<Rewrite> pushdown =
        external ? Stream.of(Rewrites.externalPushdown(Rewrites.Pushdown.DISABLE)) : Stream.empty();
    Stream<Rewrite> orders = draft.inputs().linkedPairs().stream().map(Rewrites::joinOrder);
    return Stream.of(aimed, pushdown, general, orders)
        .flatMap(rewrites -> rewrites)
        .distinct()
        .toList();
  }
}
