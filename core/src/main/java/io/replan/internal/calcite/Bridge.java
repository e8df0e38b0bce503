package io.replan.internal.calcite;

import io.replan.RefusedException;
import io.replan.model.Op;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.apache.calcite.jdbc.JavaTypeFactoryImpl;
import org.apache.calcite.plan.Contexts;
import org.apache.calcite.plan.RelOptCluster;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.RelOptUtil;
import org.apache.calcite.plan.RelRule;
import org.apache.calcite.plan.hep.HepPlanner;
import org.apache.calcite.plan.hep.HepProgram;
import org.apache.calcite.rel.RelNode;
import org.apache.calcite.rex.RexBuilder;
import org.apache.calcite.tools.RelBuilder;
import org.apache.calcite.tools.RelBuilderFactory;

/** Runs Calcite's rules on a plan that has no exchanges. */
public final class Bridge {
  private static final int MOST_MATCHES = 300;
  private static final RelBuilderFactory UNSIMPLIFIED =
      RelBuilder.proto(
          Contexts.of(RelBuilder.Config.DEFAULT.withSimplify(false).withSimplifyValues(false)));

  private Bridge() {}

  /** The plan beneath its screen, in Calcite's algebra. */
  public static RelNode toRel(Op root) {
    return lift(root instanceof Op.Screen screen ? screen.input() : root, op -> true);
  }

  private static RelNode lift(Op op, Predicate<Op> visible) {
    RelOptCluster cluster =
        RelOptCluster.create(
            new HepPlanner(HepProgram.builder().build()),
            new RexBuilder(new JavaTypeFactoryImpl()));
    return new Lifter(cluster, visible).lift(op);
  }

  /** Applies rules until none matches, with the builder's simplifier off. */
  public static HepProgram program(List<RelOptRule> rules) {
    return HepProgram.builder()
        .addMatchLimit(MOST_MATCHES)
        .addRuleCollection(rules.stream().map(Bridge::unsimplified).toList())
        .build();
  }

  private static RelOptRule unsimplified(RelOptRule rule) {
    boolean stock = rule.getClass().getPackageName().startsWith("org.apache.calcite.");
    return stock && rule instanceof RelRule<?> configured
        ? configured.config.withRelBuilderFactory(UNSIMPLIFIED).toRule()
        : rule;
  }

  /** Applies rules to a whole plan; refuses those that never settle. */
  public static Op applyRules(Op root, List<RelOptRule> rules) {
    HepProgram program = program(rules);
    return apply(
        root,
        op -> true,
        rel -> {
          RelNode result = run(rel, program);
          if (!RelOptUtil.toString(result)
              .equals(
                  RelOptUtil.toString(
                      run(
                          result,
                          HepProgram.builder()
                              .addMatchLimit(1)
                              .addRuleCollection(rules)
                              .build())))) {
            throw new RefusedException(
                "the rules still match after "
                    + MOST_MATCHES
                    + " steps. Pass a HepProgram with a match limit.");
          }
          return result;
        });
  }

  /** Runs a program over the visible operators at the top of a subtree. The columns stay. */
  public static Op apply(Op op, Predicate<Op> visible, HepProgram program) {
    return apply(op, visible, rel -> run(rel, program));
  }

  private static Op apply(Op op, Predicate<Op> visible, UnaryOperator<RelNode> edit) {
    RelNode before = lift(op, visible);
    RelNode after = edit.apply(before);
    return RelOptUtil.toString(before).equals(RelOptUtil.toString(after))
        ? op
        : new Lowerer(op).lowerInPlace(after);
  }

  private static RelNode run(RelNode rel, HepProgram program) {
    try {
      HepPlanner planner = new HepPlanner(program);
      planner.setRoot(rel);
      return planner.findBestExp();
    } catch (RuntimeException | AssertionError e) {
      RefusedException refusal = new RefusedException("a rule failed on this plan: " + e);
      refusal.initCause(e);
      throw refusal;
    }
  }
}
