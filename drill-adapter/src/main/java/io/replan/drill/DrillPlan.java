package io.replan.drill;

import io.replan.Plan;
import io.replan.Recipe;
import io.replan.Rewrite;
import io.replan.Statistic;
import io.replan.Statistics;
import io.replan.drill.internal.Origin;
import io.replan.drill.internal.Rewriter;
import io.replan.drill.internal.Runner;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.State;
import io.replan.drill.internal.Statement;
import io.replan.drill.internal.Transform;
import io.replan.drill.internal.json.PlanReader;
import io.replan.drill.internal.physical.Layout;
import io.replan.drill.internal.sql.SqlWriter;
import io.replan.drill.internal.tuning.Optimized;
import io.replan.internal.PlanText;
import io.replan.internal.Secrets;
import io.replan.internal.Step;
import io.replan.internal.TextFiles;
import io.replan.internal.calcite.Bridge;
import io.replan.model.Op;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.apache.calcite.rel.RelNode;

/**
 * A physical plan of Apache Drill. Immutable, and safe to print: only {@link #toJson()} holds
 * secrets.
 */
public final class DrillPlan implements Plan {
  private final State state;
  private final List<Statistic> statistics;

  /** Whether a comparison has vouched for the custom edits in this very plan. */
  private volatile boolean compared;

  DrillPlan(State state) {
    this(state, List.of());
  }

  private DrillPlan(State state, List<Statistic> statistics) {
    this.state = state;
    this.statistics = statistics;
  }

  /**
   * Reads a saved plan: its JSON, the REST response to an EXPLAIN, or both columns as copied from a
   * console. Rewrites that must ask a server need {@link Drill#load(Path)} instead.
   */
  public static DrillPlan read(Path file) {
    return TextFiles.parse(file, DrillPlan::parse);
  }

  /** The same for the text of a saved plan. */
  public static DrillPlan parse(String json) {
    return new DrillPlan(State.of(new Origin(PlanReader.read(json), null, null)));
  }

  State state() {
    return state;
  }

  void markCompared() {
    compared = true;
  }

  @Override
  public Op root() {
    return state.root();
  }

  @Override
  public DrillPlan apply(Rewrite... rewrites) {
    return new DrillPlan(Rewriter.apply(state, List.of(rewrites), false));
  }

  /**
   * Replays a recipe. If it sets options that this plan was not made under, and the plan is still
   * as Drill explained it, the query is explained again with them.
   */
  @Override
  public DrillPlan apply(Recipe recipe) {
    Statement statement = state.origin().statement();
    boolean replan =
        statement != null
            && state.history().isEmpty()
            && !options().entrySet().containsAll(recipe.options().entrySet());
    State base =
        replan && statement != null
            ? Runner.explain(state.origin().server("this").withOptions(recipe.options()), statement)
            : state.deep(() -> state.withOptions(recipe.options()));
    return new DrillPlan(Rewriter.apply(base, recipe.rewrites(), true));
  }

  /**
   * Edits each operator, inputs first, exchanges and removers included. Only ids are restored, and
   * the checker guards the result. To have the rest restored too, use {@code Rewrites.custom}.
   */
  public DrillPlan transform(UnaryOperator<Op> edit) {
    return apply(new Transform(edit));
  }

  /**
   * The plan that the cost model finds cheapest, under the same options. It probes the first rows
   * of tables, and never runs the whole query.
   */
  public DrillPlan optimize() {
    return optimize(Statistics.NONE);
  }

  /** The same with what you know of the data. */
  public DrillPlan optimize(Statistics known) {
    return optimize(known, 1).get(0);
  }

  /** The best plans, at most {@code count}, the cheapest first. */
  public List<DrillPlan> optimize(Statistics known, int count) {
    return Optimized.best(state, known, count).stream()
        .map(best -> new DrillPlan(best.state(), best.statistics()))
        .toList();
  }

  /** The numbers by which {@link #optimize()} chose this plan, each with its source. */
  public List<Statistic> statistics() {
    return statistics;
  }

  /** The plan as it is now, with today's fed keys. It is not explained again before a run. */
  public DrillPlan snapshot() {
    return new DrillPlan(Runner.fed(state).freeze());
  }

  @Override
  public Recipe recipe() {
    Map<String, String> options = Secrets.without(options());
    if (state.history().stream()
        .anyMatch(rewrite -> rewrite instanceof Step step && step.kind() == Step.Kind.WIDTH)) {
      options.remove(Layout.WIDTH);
    }
    return new Recipe(state.history(), options);
  }

  @Override
  public Map<String, String> options() {
    return state.options();
  }

  @Override
  public List<String> notes() {
    List<String> notes = new ArrayList<>(state.origin().loaded().notes());
    state
        .origin()
        .loaded()
        .problems()
        .forEach(problem -> notes.add("It cannot be run: " + problem));
    for (Rewrite rewrite : state.history()) {
      Step.Kind kind = rewrite instanceof Step step ? step.kind() : null;
      if (rewrite.changesOutcome()) {
        notes.add(rewrite + " is meant to change the query's outcome.");
      } else if (!compared && (kind == null || kind == Step.Kind.SOURCE_SQL)) {
        notes.add(
            Secrets.mask(rewrite.toString(), List.of())
                + " is unverified until compare finds the same rows.");
      } else if (kind == Step.Kind.FEED_KEYS) {
        notes.add(
            rewrite
                + (state.feeds().isEmpty()
                    ? " has been carried out: this plan is a snapshot, right only for today's data."
                    : " is carried out at each run; a plan written out is a snapshot of today's keys."));
      }
    }
    return notes;
  }

  /** Why this plan would fail or give wrong rows; empty if it is sound. Every run checks this. */
  public List<String> check() {
    return state.deep(() -> state.problems(state.origin().session()));
  }

  /** The query, if the plan came from an EXPLAIN. */
  public Optional<String> sql() {
    return Optional.ofNullable(state.origin().statement()).map(Statement::sql);
  }

  /** Drill's text plan of the query before any rewrite, with costs; empty if there was none. */
  public String textPlan() {
    return Secrets.mask(state.origin().loaded().text().reveal(), state.secrets());
  }

  @Override
  public RelNode toRel() {
    return state.deep(() -> Bridge.toRel(state.logical().root()));
  }

  /**
   * The plan as Drill's web page and REST endpoint take it. It holds the storage passwords, and
   * {@code head.options} lists the options to submit it with. Refused if it fails {@link #check()}.
   */
  public String toJson() {
    DrillPlan today = snapshot();
    Session session = state.origin().session();
    Map<String, String> options = new TreeMap<>(options());
    if (!state.secrets().isEmpty() && (session == null || !session.secretsInProfiles())) {
      options.put("exec.query_profile.save", "false");
    }
    return state.deep(
            () -> today.state.checkedJson(session, options, today.notes()).toPrettyString())
        + "\n";
  }

  /**
   * The plan as SQL, with the options that hold its join order. Drill picks methods and
   * distribution anew, and directories that were pruned stay fixed as they are today.
   */
  public DrillSql toSql() {
    return state.deep(() -> SqlWriter.write(Runner.fed(state)));
  }

  /** Writes {@link #toJson()} to a file that only its owner can read. */
  public void save(Path file) {
    TextFiles.write(file, toJson());
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n").add(PlanText.tree(root()));
    if (!options().isEmpty()) {
      text.add("Options: " + PlanText.list(Secrets.masked(options()).entrySet()));
    }
    notes().forEach(note -> text.add("Note: " + note));
    return text.toString();
  }
}
