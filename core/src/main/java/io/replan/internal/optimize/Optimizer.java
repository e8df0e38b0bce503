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
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Chooses the rewrites for a logical plan: first the pushdowns that pay, then its joins. */
public final class Optimizer {
  /** As estimates are rough, a pushdown must save this share of the part that it changes. */
  private static final double SHARE_OF_PART = 0.08;

  private static final double SHARE_OF_PLAN = 0.015;
  private static final int MOST_ROUNDS = 3;
  private static final int MOST_TRIES = 200;
  private static final int BYTES_FOR_A_VALUE = 24;

  /**
   * One way to run the plan.
   *
   * @param bytes the estimated memory of its hash tables
   */
  public record Proposal(List<Rewrite> rewrites, double bytes) {}

  private record Variant(Op root, List<Rewrite> steps, Planner planner) {
    double cost() {
      return planner.result().cost();
    }
  }

  private final Catalog catalog;
  private final TableFacts facts;
  private final Op start;
  private int tries;

  public Optimizer(Op root, Catalog catalog, Statistics given) {
    this.catalog = catalog;
    this.start = root;
    this.facts = new TableFacts(root, catalog, given);
  }

  /** The numbers that the search went by. */
  public List<Statistic> statistics() {
    return facts.used();
  }

  /** The best proposal, then those with fewer pushdowns or the next best orders, by cost. */
  public List<Proposal> best(int count) {
    List<Rewrite> basics =
        new ArrayList<>(List.of(Rewrites.pushFilters(), Rewrites.dropUnusedColumns()));
    if (start.find(Op.Limit.class).stream().anyMatch(limit -> limit.count() == 0)) {
      basics.addAll(List.of(Rewrites.dropEmptyBranches(), Rewrites.pushLimits()));
    }
    Op root = start;
    for (Rewrite basic : basics) {
      root = Relational.apply(root, (Step) basic, catalog);
    }
    List<Variant> variants = new ArrayList<>(List.of(variant(root, basics)));
    for (int round = 0; round < MOST_ROUNDS && variants.size() > round; round++) {
      Variant improved = improve(variants.get(0));
      if (improved != variants.get(0)) {
        variants.add(0, improved);
      }
    }
    Variant best = variants.get(0);
    for (int rank = 1, wanted = count - variants.size(); rank <= wanted; rank++) {
      int next = rank;
      best.planner()
          .costliestGroup()
          .ifPresent(
              top -> {
                Map<Op, Integer> ranks = new IdentityHashMap<>();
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

  /** Ranks the pushdowns that pay by themselves, then applies each that still pays. */
  private Variant improve(Variant from) {
    Map<List<Rewrite>, Double> costs = new LinkedHashMap<>();
    for (List<Rewrite> candidate :
        Pushdowns.candidates(
            from.root(), from.planner(), new Safety(new Types(from.root(), catalog)))) {
      if (tries < MOST_TRIES) {
        ifItPays(from, candidate).ifPresent(variant -> costs.put(candidate, variant.cost()));
      }
    }
    Variant current = from;
    for (Map.Entry<List<Rewrite>, Double> next :
        costs.entrySet().stream().sorted(Map.Entry.comparingByValue()).toList()) {
      current = ifItPays(current, next.getKey()).orElse(current);
    }
    return current;
  }

  private Optional<Variant> ifItPays(Variant current, List<Rewrite> candidate) {
    Op before = current.root();
    Op edited = before;
    try {
      for (Rewrite rewrite : candidate) {
        before = edited;
        edited = Relational.apply(before, (Step) rewrite, catalog);
      }
      if (edited == before) {
        return Optional.empty();
      }
      tries++;
      double least =
          Math.max(
              SHARE_OF_PART * current.planner().costOfChange(edited),
              SHARE_OF_PLAN * current.cost());
      return Optional.of(
              variant(DropUnusedColumns.apply(edited), Ops.concat(current.steps(), candidate)))
          .filter(variant -> variant.cost() < current.cost() - least);
    } catch (RefusedException e) {
      return Optional.empty();
    }
  }

  private static Proposal proposal(Variant variant) {
    Planned planned = variant.planner().result();
    List<Rewrite> rewrites = Ops.concat(variant.steps(), planned.steps());
    rewrites.removeIf(Rewrites.dropUnusedColumns()::equals);
    rewrites.addAll(List.of(Rewrites.dropUnusedColumns(), Rewrites.dropExchanges()));
    return new Proposal(rewrites, planned.held() * BYTES_FOR_A_VALUE);
  }
}
