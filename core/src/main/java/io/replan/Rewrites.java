package io.replan;

import io.replan.internal.CustomRewrite;
import io.replan.internal.PlanText;
import io.replan.internal.Step.Kind;
import io.replan.internal.calcite.Bridge;
import io.replan.model.Op;
import java.util.List;
import java.util.function.UnaryOperator;
import org.apache.calcite.plan.RelOptRule;
import org.apache.calcite.plan.hep.HepProgram;

/**
 * The catalogue of rewrites. Tables are named as the printed plan names them. A rewrite that takes
 * one table acts on the nearest join above it; with a second table, {@code with}, it acts on the
 * join that has one on each side.
 */
public final class Rewrites {
  private Rewrites() {}

  /** What becomes of a value that a cast cannot convert. */
  public enum BadValues {
    FAIL,
    NULL
  }

  /** Whether PolyBase runs filters in the external source. */
  public enum Pushdown {
    FORCE,
    DISABLE
  }

  /** How a staged table is spread over PDW's distributions. */
  public enum Staging {
    HASH,
    REPLICATE,
    ROUND_ROBIN
  }

  /**
   * Joins in this order, such as {@code "lineitem (orders customer)"}: left probes, right builds.
   * Any table beneath a derived input names it. Inputs left out are joined afterwards.
   */
  public static Rewrite joinOrder(String order) {
    return Kind.JOIN_ORDER.of(order);
  }

  /** Makes the table's side the build side. */
  public static Rewrite buildOn(String table) {
    return Kind.BUILD_ON.of(table);
  }

  public static Rewrite buildOn(String table, String with) {
    return Kind.BUILD_ON.of(table, with);
  }

  /** Joins by hashing, by merging or in a nested loop. */
  public static Rewrite joinMethod(String table, Op.Join.Method method) {
    return Kind.JOIN_METHOD.of(table, null, method);
  }

  public static Rewrite joinMethod(String table, String with, Op.Join.Method method) {
    return Kind.JOIN_METHOD.of(table, with, method);
  }

  /** Moves the semi join that looks rows up in this table below the other joins. */
  public static Rewrite pushSemiJoin(String table) {
    return Kind.PUSH_SEMI_JOIN.of(table);
  }

  /** Turns a join on an OR of equalities into a union of hash joins. */
  public static Rewrite orToUnion(String table) {
    return Kind.OR_TO_UNION.of(table);
  }

  public static Rewrite orToUnion(String table, String with) {
    return Kind.OR_TO_UNION.of(table, with);
  }

  /** Sends the table's side whole to every worker, and makes it the build side. */
  public static Rewrite broadcast(String table) {
    return Kind.BROADCAST.of(table);
  }

  public static Rewrite broadcast(String table, String with) {
    return Kind.BROADCAST.of(table, with);
  }

  /** Spreads both sides of the join by their keys. */
  public static Rewrite repartition(String table) {
    return Kind.REPARTITION.of(table);
  }

  public static Rewrite repartition(String table, String with) {
    return Kind.REPARTITION.of(table, with);
  }

  /** Lets each fragment use this many threads on each node. */
  public static Rewrite width(int perNode) {
    return Kind.WIDTH.of(perNode);
  }

  /** Drops mux stages, and exchanges between parts that run on one thread anyway. */
  public static Rewrite dropExchanges() {
    return Kind.DROP_EXCHANGES.of();
  }

  /** Runs the nearest aggregate above the table in one phase or in two. */
  public static Rewrite aggregatePhases(String table, int phases) {
    return Kind.AGGREGATE_PHASES.of(table, phases);
  }

  /** The same for a higher aggregate: level 1 is the nearest, level 2 the next above it. */
  public static Rewrite aggregatePhases(String table, int phases, int level) {
    return Kind.AGGREGATE_PHASES.of(table, phases, level);
  }

  /** Turns the join's Bloom filter on its probe side's scan on or off. */
  public static Rewrite runtimeFilter(String table, boolean on) {
    return Kind.RUNTIME_FILTER.of(table, null, on);
  }

  public static Rewrite runtimeFilter(String table, String with, boolean on) {
    return Kind.RUNTIME_FILTER.of(table, with, on);
  }

  /** Moves filters down, and adds those implied by equal keys or by an OR across tables. */
  public static Rewrite pushFilters() {
    return Kind.PUSH_FILTERS.of();
  }

  /** Drops each column as soon as nothing above needs it. */
  public static Rewrite dropUnusedColumns() {
    return Kind.DROP_UNUSED_COLUMNS.of();
  }

  /** Copies limits below projects, unions and the preserved side of outer joins. */
  public static Rewrite pushLimits() {
    return Kind.PUSH_LIMITS.of();
  }

  /** Takes out of each UNION ALL the branches that Drill has found to have no rows. */
  public static Rewrite dropEmptyBranches() {
    return Kind.DROP_EMPTY_BRANCHES.of();
  }

  /** Computes joined aggregates with no GROUP BY, such as scalar subqueries, from one read. */
  public static Rewrite mergeAggregates() {
    return Kind.MERGE_AGGREGATES.of();
  }

  /** Aggregates the table's side before its join; the aggregate above merges the results. */
  public static Rewrite pushAggregate(String table) {
    return Kind.PUSH_AGGREGATE.of(table);
  }

  public static Rewrite pushAggregate(String table, String with) {
    return Kind.PUSH_AGGREGATE.of(table, with);
  }

  /**
   * Cuts {@code to} down to the rows whose keys {@code from} has, before any aggregate above it. It
   * adds a semi join with a second read of {@code from}, which is named {@code from@2}.
   */
  public static Rewrite pushJoin(String from, String to) {
    return Kind.PUSH_JOIN.of(from, to);
  }

  /** The same with a second read of the whole join of {@code from} and {@code with}. */
  public static Rewrite pushJoin(String from, String to, String with) {
    return Kind.PUSH_JOIN.of(from, to, with);
  }

  /** Lets a JDBC source apply the filters on its table, and fetch only the columns in use. */
  public static Rewrite pushIntoSource(String table) {
    return Kind.PUSH_INTO_SOURCE.of(table);
  }

  /** Replaces a JDBC source's SQL. It must give the same columns in the same order. */
  public static Rewrite sourceSql(String table, String sql) {
    return Kind.SOURCE_SQL.of(table, sql);
  }

  /**
   * Runs {@code from} first, at each run, and reads only the files or rows of {@code to} that its
   * keys can match.
   */
  public static Rewrite feedKeys(String from, String to) {
    return Kind.FEED_KEYS.of(from, to);
  }

  /** Casts {@code table.column} where it is a join key. This changes the query's outcome. */
  public static Rewrite castKey(String column, String type, BadValues badValues) {
    return Kind.CAST_KEY.of(column, type, badValues);
  }

  /** Casts {@code table.column} as it is read. This changes the query's outcome. */
  public static Rewrite castColumn(String column, String type, BadValues badValues) {
    return Kind.CAST_COLUMN.of(column, type, badValues);
  }

  /**
   * Evaluates whatever can throw only after the other filters and the joins have removed rows. This
   * changes the outcome of a query that failed.
   */
  public static Rewrite guardCasts() {
    return Kind.GUARD_CASTS.of();
  }

  /** PDW: forces or disables pushdown to external tables. */
  public static Rewrite externalPushdown(Pushdown mode) {
    return Kind.EXTERNAL_PUSHDOWN.of(mode);
  }

  /** PDW: gives the join the REDUCE hint. */
  public static Rewrite reduce(String table) {
    return Kind.REDUCE.of(table);
  }

  /** PDW: labels the statement. */
  public static Rewrite label(String text) {
    return Kind.LABEL.of(text);
  }

  /** PDW: copies a table or subquery into a temp table, replicated or round robin. */
  public static Rewrite stage(String table, Staging distribution) {
    return Kind.STAGE.of(table, distribution);
  }

  /** PDW: copies a table or subquery into a temp table that is hashed on a column. */
  public static Rewrite stage(String table, Staging distribution, String column) {
    return Kind.STAGE.of(table, distribution, column);
  }

  /**
   * Applies Calcite rules, stock or your own, until none matches. Calcite sees every type as ANY
   * and most functions as opaque. The result is unverified until it is compared.
   */
  public static Rewrite calcite(RelOptRule... rules) {
    List<RelOptRule> all = List.of(rules);
    return new CustomRewrite(
        "calcite(" + PlanText.list(all) + ")", root -> Bridge.applyRules(root, all));
  }

  /** The same with a program of your own, such as one that limits the matches. */
  public static Rewrite calcite(HepProgram program) {
    return new CustomRewrite("calcite(program)", root -> Bridge.apply(root, op -> true, program));
  }

  /**
   * Your own edit, applied to each operator from the bottom up. It sees the plan without exchanges,
   * removers and helper sorts, which are restored afterwards. The result is unverified.
   */
  public static Rewrite custom(String name, UnaryOperator<Op> edit) {
    return new CustomRewrite(name, root -> root.transform(edit));
  }
}
