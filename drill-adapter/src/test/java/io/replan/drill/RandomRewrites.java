package io.replan.drill;

import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.internal.rewrite.JoinGraph;
import io.replan.model.Op;
import java.util.List;
import java.util.Random;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.rel.rules.CoreRules;

/**
 * Any stock rewrite that keeps the answer, with tables picked at random, and Calcite's sound rules.
 */
final class RandomRewrites {
  private static final List<RelOptRule> RULES =
      List.of(
          CoreRules.FILTER_PROJECT_TRANSPOSE,
          CoreRules.PROJECT_MERGE,
          CoreRules.JOIN_PROJECT_LEFT_TRANSPOSE,
          CoreRules.FILTER_AGGREGATE_TRANSPOSE);

  private RandomRewrites() {}

  static Rewrite next(DrillPlan plan, Random random) {
    String table = Orders.pick(plan.tables(), random);
    String other = Orders.pick(plan.tables(), random);
    List<JoinGraph> groups = Orders.groups(plan);
    return switch (random.nextInt(24)) {
      case 0, 1, 2, 3, 4 ->
          groups.isEmpty()
              ? Rewrites.pushFilters()
              : Rewrites.joinOrder(Orders.legal(Orders.pick(groups, random), random));
      case 5 -> Rewrites.joinOrder(table + " " + other);
      case 6 -> Rewrites.buildOn(table);
      case 7, 8 -> Rewrites.broadcast(table);
      case 9 -> Rewrites.repartition(table);
      case 10 -> Rewrites.joinMethod(table, Orders.pick(List.of(Op.Join.Method.values()), random));
      case 11 -> Rewrites.pushSemiJoin(table);
      case 12 -> Rewrites.orToUnion(table);
      case 13 -> Rewrites.dropExchanges();
      case 14 -> Rewrites.aggregatePhases(table, 1 + random.nextInt(2));
      case 15 -> Rewrites.runtimeFilter(table, random.nextInt(4) > 0);
      case 16 -> random.nextBoolean() ? Rewrites.pushFilters() : Rewrites.mergeAggregates();
      case 17 -> Rewrites.dropUnusedColumns();
      case 18 -> random.nextBoolean() ? Rewrites.pushLimits() : Rewrites.dropEmptyBranches();
      case 19, 20 -> Rewrites.pushAggregate(table);
      case 21 ->
          random.nextBoolean()
              ? Rewrites.pushJoin(table, other)
              : Rewrites.pushJoin(table, other, Orders.pick(plan.tables(), random));
      case 22 -> Rewrites.width(1 + random.nextInt(2));
      default -> Rewrites.calcite(Orders.pick(RULES, random));
    };
  }
}
