package io.replan.drill.internal;

import io.replan.QueryFailedException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.drill.internal.json.Loaded;
import io.replan.drill.internal.json.PlanReader;
import io.replan.drill.internal.json.TextPlan;
import io.replan.drill.internal.source.Feed;
import io.replan.internal.PlanText;
import io.replan.internal.rewrite.Probe;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Gets a plan ready for today's data, checks it and submits it. */
public final class Runner {
  /** With one partition, hash joins and aggregates are faster but cannot spill. */
  public static final Map<String, String> NO_SPILLING =
      Map.of("exec.hashjoin.num_partitions", "1", "exec.hashagg.num_partitions", "1");

  private Runner() {}

  public static State explain(Session session, Statement statement) {
    Row row = session.explain("INCLUDING ALL ATTRIBUTES", statement);
    Loaded loaded =
        PlanReader.read(
            String.valueOf(row.get("json")), new TextPlan(String.valueOf(row.get("text"))));
    return State.of(new Origin(loaded, session, statement));
  }

  public static State explain(Session session, Statement statement, Recipe recipe) {
    return Rewriter.apply(
        explain(session.withOptions(recipe.options()), statement), recipe.rewrites(), true);
  }

  /**
   * Replays a recipe. If it turns spilling off and memory runs out before any row, it runs with
   * spilling.
   */
  public static Rows run(Session session, Statement statement, Recipe recipe) {
    try {
      return recipe.rewrites().isEmpty()
          ? sql(session.withOptions(recipe.options()), statement)
          : run(session, explain(session, statement, recipe));
    } catch (QueryFailedException e) {
      if (e.outOfMemory()
          && !e.rowsArrived()
          && statement.isQuery()
          && !withSpilling(recipe).equals(recipe)) {
        return run(session, statement, withSpilling(recipe));
      }
      throw e;
    }
  }

  public static Recipe withSpilling(Recipe recipe) {
    Map<String, String> options = new TreeMap<>(recipe.options());
    options.entrySet().removeAll(NO_SPILLING.entrySet());
    return new Recipe(recipe.rewrites(), options);
  }

  /** Runs SQL. Where Drill's own plan would give wrong rows or hang, the repaired plan runs. */
  public static Rows sql(Session session, Statement statement) {
    if (statement.isQuery() && (statement.bareStar() || statement.innerLimit())) {
      State plan = explain(session, statement);
      Loaded loaded = plan.origin().loaded();
      Stream<Op> removers =
          loaded.root().find(Op.Filter.class).stream()
              .map(Op.Filter::input)
              .filter(Op.Passthrough.class::isInstance);
      boolean repaired =
          Stream.concat(loaded.root().inputs().stream(), removers)
              .anyMatch(op -> loaded.text().line(op.meta().id()).text().isEmpty());
      if (repaired && loaded.problems().isEmpty()) {
        return submit(session, plan);
      }
    }
    return session.sql(statement.sql());
  }

  public static Rows run(Session session, State state) {
    return submit(session, fed(state));
  }

  /**
   * A plan holds file lists, counts and filters that were true when it was made. This explains its
   * query again and, if the plan has changed, repeats the edits on the new one.
   */
  public static State refreshed(State state) {
    Statement statement = state.origin().statement();
    if (state.frozen() || statement == null) {
      return state;
    }
    State fresh = explain(state.origin().server("this"), statement);
    if (state.deep(
        () ->
            fingerprint(fresh.origin().loaded().root())
                .equals(fingerprint(state.origin().loaded().root())))) {
      return state.freeze();
    } else if (state.history().stream().anyMatch(Transform.class::isInstance)) {
      throw new RefusedException(
          "The query's files or plan have changed since it was explained, and a transform cannot be repeated safely. Explain it again, or run plan.snapshot().");
    }
    return Rewriter.apply(fresh.withOptions(state.options()), state.history(), false).freeze();
  }

  /** Equal for two plans that do the same, with the same estimates, to the same files. */
  public static String fingerprint(Op root) {
    StringBuilder text = new StringBuilder();
    for (Op op : root.find(Op.class)) {
      text.append(PlanText.describe(op)).append('\n');
      if (op instanceof Op.Scan scan) {
        text.append(DrillProbe.identity(scan)).append(scan.meta().fields().reveal().path("reader"));
      }
    }
    return text.toString().replaceAll("T\\d+¦¦", "");
  }

  /** The plan with its key feeds carried out. */
  public static State fed(State state) {
    return state.feeds().isEmpty() ? state : state.deep(() -> withKeys(state));
  }

  private static State withKeys(State state) {
    state.origin().server("feedKeys");
    Probe probe = new DrillProbe(state, state.logical());
    Op root = state.root();
    for (Feed feed : state.feeds()) {
      root =
          root.transform(
              op ->
                  op instanceof Op.Scan scan && scan.name().equals(feed.table())
                      ? feed.cut(scan, probe)
                      : op);
    }
    return state.withRoot(root).withFeeds(List.of());
  }

  /** Checks and runs a plan as it is. Its own options outrank the client's. */
  public static Rows submit(Session session, State state) {
    Loaded loaded = state.origin().loaded();
    // It may have been edited with no server, or for another.
    if (loaded.isStamped() || (!state.history().isEmpty() && state.root() != loaded.root())) {
      RightJoins.refuse(state.root(), session);
    }
    Map<String, String> options = session.withOptions(state.options()).options();
    State sent = state.deep(() -> state.withOptions(options));
    Rows rows =
        session.submit(
            sent.deep(() -> sent.checkedJson(session, options, List.of()).toString()),
            options,
            sent.secrets());
    Map<String, String> standIns = loaded.standIns();
    return standIns.isEmpty()
        ? rows
        : rows.renamed(
            rows.fields().stream()
                .map(field -> standIns.getOrDefault(field.name(), field.name()))
                .toList());
  }
}
