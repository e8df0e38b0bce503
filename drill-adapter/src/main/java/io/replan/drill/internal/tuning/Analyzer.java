package io.replan.drill.internal.tuning;

import io.replan.Analysis;
import io.replan.Analysis.Finding;
import io.replan.Plan;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rows;
import io.replan.Statistics;
import io.replan.drill.internal.Rewriter;
import io.replan.drill.internal.Runner;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.State;
import io.replan.drill.internal.physical.Logical;
import io.replan.internal.JoinOrder;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Step;
import io.replan.internal.Tables;
import io.replan.internal.optimize.Optimizer;
import io.replan.model.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;

/** Runs a plan, and says what its measurements show. A finding's rewrite is one that applies. */
public final class Analyzer {
  private static final int MANY_ROWS = 1000;
  private static final int LARGE_BROADCAST = 100_000;
  private static final int BADLY_OFF = 10;

  private final State state;
  private final Analysis measured;
  private final List<Finding> findings = new ArrayList<>();

  private Analyzer(State state, Analysis measured) {
    this.state = state;
    this.measured = measured;
  }

  /** {@code plan} is the public face of {@code state}. */
  public static Analysis analyze(Session session, State state, Plan plan) {
    if (!state.secrets().isEmpty() && !session.secretsInProfiles()) {
      throw new RefusedException(
          "An analysis needs Drill's profile, in which this plan's passwords would be stored. Allow that with Drill.allowSecretsInProfiles().");
    }
    long start = System.nanoTime();
    String id;
    try (Rows rows = Runner.run(session, state)) {
      rows.forEach(row -> {});
      id = rows.queryId().orElseThrow();
    }
    Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
    Map<String, Analysis.Actual> actuals =
        new Profiles(session.server().rest().profile(id)).actuals(state.root());
    Analyzer analyzer = new Analyzer(state, new Analysis(plan, elapsed, actuals, List.of()));
    return new Analysis(plan, elapsed, actuals, state.deep(analyzer::find));
  }

  private List<Finding> find() {
    state.root().find(Op.Join.class).stream()
        .filter(
            join -> !Tables.names(join.left()).isEmpty() && !Tables.names(join.right()).isEmpty())
        .forEach(this::examine);
    estimates();
    Op pruned = Rewriter.apply(state, List.of(Rewrites.dropUnusedColumns()), false).root();
    long unused = carried(state.root()) - carried(pruned);
    if (unused > 0) {
      add(
          state.root(),
          unused + " columns pass through joins that no operator above needs them for.",
          Rewrites.dropUnusedColumns());
    }
    return findings;
  }

  private static long carried(Op root) {
    return root.find(Op.Join.class).stream()
        .flatMap(join -> join.inputs().stream())
        .mapToLong(input -> input.columns().size())
        .sum();
  }

  /** An input's rows, counted before a broadcast multiplies them. */
  private long rows(Op op) {
    return measured.actual(Ops.producer(op)).map(Analysis.Actual::rows).orElse(0L);
  }

  private void examine(Op.Join join) {
    long probe = rows(join.left());
    long build = rows(join.right());
    String left = Tables.nameOf(join.left());
    String right = Tables.nameOf(join.right());
    Op.Join.Distribution distribution = join.strategy().distribution();
    if (build > MANY_ROWS && build > 2 * probe) {
      add(
          join,
          "Wrong build side: it builds on "
              + PlanText.count(build)
              + " rows and probes with "
              + PlanText.count(probe)
              + ".",
          Rewrites.buildOn(left, right));
    } else if (distribution == Op.Join.Distribution.BROADCAST
        && build > LARGE_BROADCAST
        && measured.actual(join).filter(actual -> actual.workers() > 1).isPresent()) {
      add(
          join,
          "Large broadcast: every thread builds on all " + PlanText.count(build) + " rows.",
          Rewrites.repartition(right, left));
    } else if (distribution == Op.Join.Distribution.REPARTITION
        && probe > MANY_ROWS
        && build < probe) {
      measured
          .actual(join.left())
          .filter(actual -> actual.skew() > 2)
          .ifPresent(
              actual ->
                  add(
                      join,
                      String.format(
                          Locale.ROOT,
                          "Skew: the busiest thread probes with %.1f times the mean.",
                          actual.skew()),
                      Rewrites.broadcast(right, left)));
    }
  }

  /** A bad estimate is worth mending where the true counts give another join order. */
  private void estimates() {
    List<Op> wrong =
        state.root().find(Op.class).stream()
            .filter(op -> op instanceof Op.Join || op instanceof Op.Filter)
            .filter(
                op -> {
                  double actual = Math.max(1, rows(op));
                  double estimate = Math.max(1, op.meta().rows());
                  return measured.actual(op).isPresent()
                      && Math.max(actual, estimate) > MANY_ROWS
                      && Math.max(actual / estimate, estimate / actual) > BADLY_OFF;
                })
            .toList();
    if (wrong.isEmpty()) {
      return;
    }
    Logical logical = state.logical();
    List<Rewrite> better =
        new Optimizer(
                logical.root(), new DrillCatalog(state, logical), Statistics.NONE.from(measured))
            .best(1)
            .get(0)
            .rewrites();
    for (Op op : wrong) {
      Optional<Rewrite> order =
          better.stream()
              .filter(
                  rewrite ->
                      rewrite instanceof Step step
                          && step.kind() == Step.Kind.JOIN_ORDER
                          && !Collections.disjoint(
                              JoinOrder.parse(step.get("order")).tables(), Tables.names(op)))
              .filter(this::helps)
              .findFirst();
      findings.add(
          new Finding(
              op.id(),
              "Bad estimate: "
                  + PlanText.count(op.meta().rows())
                  + " rows expected, "
                  + PlanText.count(rows(op))
                  + " found.",
              order));
    }
  }

  private void add(Op op, String text, Rewrite fix) {
    findings.add(new Finding(op.id(), text, Optional.of(fix).filter(this::helps)));
  }

  private boolean helps(Rewrite fix) {
    try {
      return Rewriter.apply(state, List.of(fix), false).root() != state.root();
    } catch (RefusedException e) {
      return false;
    }
  }
}
