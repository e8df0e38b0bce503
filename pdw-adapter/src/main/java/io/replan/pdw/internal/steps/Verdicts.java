package io.replan.pdw.internal.steps;

import io.replan.internal.PlanText;
import io.replan.internal.Step;
import io.replan.pdw.Movement;
import io.replan.pdw.PdwStep;
import io.replan.pdw.Validation.Check;
import io.replan.pdw.Validation.Verdict;
import io.replan.pdw.internal.edit.Request;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Tree;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Looks for each edit in the server's plan of the edited statement. */
public final class Verdicts {
  private final StepGraph graph;
  private final List<PdwStep> all;

  /** The stages' steps count for pushdown, which may have moved into one of them. */
  public Verdicts(StepGraph graph, List<PdwStep> stageSteps) {
    this.graph = graph;
    all = new ArrayList<>(graph.steps());
    all.addAll(stageSteps);
  }

  public Check check(Request request) {
    return switch (request.step().kind()) {
      case BROADCAST, REPARTITION -> movement(request);
      case JOIN_ORDER -> order(request);
      case EXTERNAL_PUSHDOWN -> pushdown(request);
      case PUSH_AGGREGATE -> aggregate(request);
      case STAGE ->
          confirmed(
              request,
              "the server plans its CREATE TABLE AS, and the statement over an empty copy");
      case LABEL -> confirmed(request, "the server accepts the label");
      case FEED_KEYS -> unknown(request, "keys are fetched only for a run");
      default -> unknown(request, "EXPLAIN does not show how the compute nodes join");
    };
  }

  /** Whether the server broadcast the side that a request meant to leave in place. */
  public boolean movedOtherSide(Request request) {
    return request.step().kind() == Step.Kind.BROADCAST
        && moved(request, 0, true).isEmpty()
        && moved(request, 1, true).isPresent();
  }

  /** The step that moves one side of a hinted join to the other. */
  private Optional<PdwStep> moved(Request request, int side, boolean broadcast) {
    Set<String> own = request.groups().get(side);
    Set<String> other = request.groups().get(1 - side);
    return graph.steps().stream()
        .filter(step -> Collections.disjoint(own, other) && StepGraph.kind(step).isPresent())
        .filter(
            step ->
                broadcast
                    ? step.type().matches("(?i).*broadcast.*")
                    : !step.shuffleColumns().isEmpty()
                        || StepGraph.kind(step).orElseThrow() == Movement.Kind.TRIM)
        .filter(step -> keys(graph.tables(step)).equals(own))
        .filter(
            step ->
                Need.of(graph, step)
                    .filter(
                        need ->
                            !Collections.disjoint(
                                other, keys(graph.tables(need.tree(), need.partners()))))
                    .isPresent())
        .findFirst();
  }

  private Check movement(Request request) {
    Optional<PdwStep> own = moved(request, 0, true);
    Optional<PdwStep> other = moved(request, 1, true);
    Optional<PdwStep> shuffle = moved(request, 0, false).or(() -> moved(request, 1, false));
    boolean broadcast = request.step().kind() == Step.Kind.BROADCAST;
    Optional<PdwStep> against = broadcast ? other.or(() -> shuffle) : own.or(() -> other);
    Optional<PdwStep> proof = broadcast ? own : shuffle.filter(step -> against.isEmpty());
    return proof
        .map(step -> confirmed(request, evidence(step)))
        .or(() -> against.map(step -> contradicted(request, evidence(step))))
        .orElse(
            unknown(
                request,
                "no step is seen to move either side, which may be compatible as they lie"));
  }

  private String evidence(PdwStep step) {
    return "step %d is a %s of %s"
        .formatted(step.number(), step.type(), PlanText.list(graph.tables(step)));
  }

  private Check order(Request request) {
    List<Set<String>> joins = new ArrayList<>();
    for (Tree tree : trees()) {
      for (Block block : tree.blocks()) {
        for (Joined join : block.joins()) {
          joins.add(tables(tree, join.relations()));
        }
      }
    }
    List<Set<String>> wanted = request.groups();
    if (wanted.stream().anyMatch(group -> group.size() < 2)
        || Set.copyOf(wanted).size() < wanted.size()) {
      return unknown(request, "the steps do not tell the repeats of a table apart");
    } else if (joins.containsAll(wanted)) {
      return confirmed(request, "the steps join in this order");
    }
    Set<String> whole = wanted.get(wanted.size() - 1);
    return joins.stream()
        .filter(
            join ->
                whole.containsAll(join) && wanted.stream().anyMatch(group -> crosses(group, join)))
        .findFirst()
        .map(
            join ->
                contradicted(
                    request,
                    "the steps join " + PlanText.list(join.stream().sorted().toList()) + " first"))
        .orElse(
            unknown(request, "the steps do not join these tables, which a view may stand in for"));
  }

  private static boolean crosses(Set<String> a, Set<String> b) {
    return !Collections.disjoint(a, b) && !a.containsAll(b) && !b.containsAll(a);
  }

  private Check pushdown(Request request) {
    boolean job = all.stream().anyMatch(step -> step.type().matches("(?i)Hadoop(Job)?Operation"));
    if (!job
        && all.stream()
            .noneMatch(step -> StepGraph.kind(step).equals(Optional.of(Movement.Kind.EXTERNAL)))) {
      return unknown(request, "no step reads external data");
    }
    String reason = job ? "a step starts a Hadoop job" : "external data is read with no Hadoop job";
    return job == request.step().get("mode").equals("FORCE")
        ? confirmed(request, reason)
        : contradicted(request, reason);
  }

  private Check aggregate(Request request) {
    for (Tree tree : trees()) {
      for (Block block : tree.blocks()) {
        if (block.isAggregate()
            && tables(tree, block.relations()).equals(request.groups().get(0))) {
          return confirmed(request, "a step aggregates it before any join");
        }
      }
    }
    return unknown(request, "no step is seen to aggregate it by itself");
  }

  private List<Tree> trees() {
    return graph.steps().stream().flatMap(step -> graph.tree(step).stream()).toList();
  }

  private Set<String> tables(Tree tree, List<Relation> relations) {
    return keys(graph.tables(tree, relations));
  }

  private static Set<String> keys(Collection<String> names) {
    return names.stream().map(Names::key).collect(Collectors.toSet());
  }

  private static Check confirmed(Request request, String reason) {
    return new Check(request.step(), Verdict.CONFIRMED, reason);
  }

  private static Check contradicted(Request request, String reason) {
    return new Check(request.step(), Verdict.CONTRADICTED, reason);
  }

  private static Check unknown(Request request, String reason) {
    return new Check(request.step(), Verdict.UNKNOWN, reason);
  }
}
