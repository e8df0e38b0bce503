package io.replan.internal.optimize;

import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Statistic;
import io.replan.Statistics;
import io.replan.internal.Ops;
import io.replan.internal.Step;
import io.replan.internal.rewrite.DropUnusedColumns;
import io.replan.internal.rewrite.Relational;
import io.replan.internal.rewrite.Safety;
import io.replan.internal.rewrite.Types;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Chooses the rewrites for a logical plan: first the pushdowns that pay, then its joins. */
public final class Optimizer {
  /** A pushdown must save this share of the estimated time, as estimates are rough. */
  private static final double WORTHWHILE = 0.08;

  private static final int MOST_PUSHDOWNS = 12;
  private static final int MOST_TRIES = 150;
  private static final int BYTES_FOR_A_VALUE = 24;

  /**
   * One way to run the plan.
   *
   * @param seconds its estimated time
   * @param bytes the estimated memory of its hash tables
   */
  public record Proposal(List<Rewrite> rewrites, double seconds, double bytes) {}

  private record Variant(Op root, List<Rewrite> steps, Planner planner) {
    double cost() {
      return planner.result().cost();
    }
  }

  private final Catalog catalog;
  private final TableFacts facts;
  private final Op start;

  public Optimizer(Op root, Catalog catalog, Statistics given) {
    this.catalog = catalog;
    this.start = root;
    this.facts = new TableFacts(root, catalog, given);
  }

  /** The numbers that the search went by. */
  public List<Statistic> statistics() {
    return facts.used();
  }

  /** The cheapest proposals, at most this many, the best first. */
  public List<Proposal> best(int count) {
    List<Rewrite> basics =
        new ArrayList<>(List.of(Rewrites.pushFilters(), Rewrites.dropUnusedColumns()));
    if (start.find(Op.Limit.class).stream().anyMatch(limit -> limit.count() == 0)) {
      basics.add(Rewrites.pushLimits());
    }
    Op root = start;
    for (Rewrite basic : basics) {
      root = Relational.apply(root, (Step) basic, catalog);
    }
    List<Variant> variants = new ArrayList<>(List.of(variant(root, basics)));
    int tries = MOST_TRIES;
    for (int round = 0; round < MOST_PUSHDOWNS && variants.size() > round; round++) {
      Variant current = variants.get(0);
      List<Variant> better = new ArrayList<>();
      for (List<Rewrite> candidate :
          Pushdowns.candidates(
              current.root(), current.planner(), new Safety(new Types(current.root(), catalog)))) {
        if (tries > 0) {
          Optional<Variant> tried = tryOut(current, candidate);
          tries -= tried.isPresent() ? 1 : 0;
          tried
              .filter(variant -> variant.cost() < current.cost() * (1 - WORTHWHILE))
              .ifPresent(better::add);
        }
      }
      better.stream()
          .min(Comparator.comparingDouble(Variant::cost))
          .ifPresent(variant -> variants.add(0, variant));
    }
    Variant best = variants.get(0);
    for (int rank = 1; rank < count; rank++) {
      int next = rank;
      best.planner()
          .costliestGroup()
          .ifPresent(
              top -> {
                Map<Op, Integer> ranks = new IdentityHashMap<>(Map.of());
                ranks.put(top, next);
                variants.add(
                    new Variant(
                        best.root(),
                        best.steps(),
                        new Planner(best.root(), facts, catalog, ranks)));
              });
    }
    return variants.stream()
        .sorted(Comparator.comparingDouble(Variant::cost))
        .map(Optimizer::proposal)
        .distinct()
        .limit(count)
        .toList();
  }

  private Variant variant(Op root, List<Rewrite> steps) {
    return new Variant(root, steps, new Planner(root, facts, catalog, new IdentityHashMap<>()));
  }

  private Optional<Variant> tryOut(Variant current, List<Rewrite> candidate) {
    try {
      Op before = current.root();
      Op edited = before;
      for (Rewrite rewrite : candidate) {
        before = edited;
        edited = Relational.apply(before, (Step) rewrite, catalog);
      }
      return edited == before
          ? Optional.empty()
          : Optional.of(
              variant(DropUnusedColumns.apply(edited), Ops.concat(current.steps(), candidate)));
    } catch (RefusedException e) {
      return Optional.empty();
    }
  }

  private static Proposal proposal(Variant variant) {
    Planned planned = variant.planner().result();
    List<Rewrite> rewrites = Ops.concat(variant.steps(), planned.steps());
    rewrites.removeIf(Rewrites.dropUnusedColumns()::equals);
    rewrites.addAll(List.of(Rewrites.dropUnusedColumns(), Rewrites.dropExchanges()));
    return new Proposal(rewrites, planned.cost() / 1e9, planned.held() * BYTES_FOR_A_VALUE);
  }
}
