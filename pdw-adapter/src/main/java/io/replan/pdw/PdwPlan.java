package io.replan.pdw;

import io.replan.Plan;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.internal.Deep;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.internal.TextFiles;
import io.replan.internal.view.Diagram;
import io.replan.model.Op;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.edit.Draft;
import io.replan.pdw.internal.edit.Edits;
import io.replan.pdw.internal.edit.Lift;
import io.replan.pdw.internal.edit.Script;
import io.replan.pdw.internal.edit.Target;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Statement;
import io.replan.pdw.internal.steps.Analysis;
import io.replan.pdw.internal.steps.ExplainXml;
import io.replan.pdw.internal.steps.Explained;
import io.replan.pdw.internal.steps.Findings;
import io.replan.pdw.internal.steps.Predictor;
import io.replan.pdw.internal.steps.Scripts;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A statement and the steps that PDW, APS or Synapse plans for it. These engines accept no plan, so
 * a rewrite changes the T-SQL. The steps stay those of the last EXPLAIN until {@link Pdw#validate}
 * gets new ones.
 */
public final class PdwPlan implements Plan, Diagram.Source {
  private final Analysis analysis;
  private final Target target;
  private final List<Rewrite> rewrites;
  private final Optional<Draft> draft;
  private final @Nullable Pdw server;
  private @Nullable Op root;

  private PdwPlan(
      Analysis analysis,
      Target target,
      List<Rewrite> rewrites,
      Optional<Draft> draft,
      @Nullable Pdw server) {
    this.analysis = analysis;
    this.target = target;
    this.rewrites = List.copyOf(rewrites);
    this.draft = draft;
    this.server = server;
  }

  static PdwPlan of(Analysis analysis, Target target, @Nullable Pdw server) {
    Optional<Draft> draft = analysis.tree().map(tree -> Draft.of(tree, analysis.catalog(), target));
    return new PdwPlan(analysis, target, List.of(), draft, server);
  }

  private static PdwPlan of(Explained explained) {
    Analysis analysis = Analysis.of(explained);
    return of(analysis, new Target(Product.SYNAPSE, analysis.database(), false), null);
  }

  /** Loads the XML that EXPLAIN returns. The product is Synapse unless you say otherwise. */
  public static PdwPlan read(Path file) {
    return TextFiles.parse(file, PdwPlan::parse);
  }

  public static PdwPlan parse(String xml) {
    return of(ExplainXml.read(xml));
  }

  /** A plan with no steps, to rewrite a statement that has not been explained. */
  public static PdwPlan ofSql(String tsql) {
    return of(new Explained(tsql, 0, 0, List.of(), List.of()));
  }

  /** This plan with knowledge of its tables, in place of any that it had. */
  public PdwPlan with(Geometry geometry) {
    return replay(analysis.with(geometry.catalog()), target);
  }

  /** This plan with its T-SQL written for a product. */
  public PdwPlan with(Product product) {
    return replay(analysis, target.with(product));
  }

  PdwPlan replay(Analysis other, Target otherTarget) {
    return other == analysis && otherTarget.equals(target)
        ? this
        : of(other, otherTarget, server).apply(rewrites.toArray(Rewrite[]::new));
  }

  public Product product() {
    return target.product();
  }

  public Geometry geometry() {
    return new Geometry(analysis.given());
  }

  /** The statement before any rewrite. */
  public String statement() {
    return analysis.explained().statement();
  }

  /** Every step in the document's order, nested ones included. Their inputs make the graph. */
  public List<PdwStep> steps() {
    return analysis.graph().steps();
  }

  /** The materialized views that EXPLAIN WITH_RECOMMENDATIONS proposed, as T-SQL. */
  public List<String> viewCandidates() {
    return analysis.explained().views();
  }

  /** What moves, at what cost, and why. */
  public List<Movement> movements() {
    return analysis.movements();
  }

  /** What is worth acting on. */
  public List<Finding> findings() {
    return finder().all(movements());
  }

  Findings finder() {
    return new Findings(analysis.graph(), analysis.catalog(), draft, product());
  }

  /** Predicts which movements go and come if a table had another distribution. */
  public Prediction predict(String table, Distribution distribution) {
    return predict(Map.of(table, distribution));
  }

  /** The same for several tables at once. */
  public Prediction predict(Map<String, Distribution> distributions) {
    if (steps().isEmpty()) {
      throw new RefusedException(
          "A prediction needs the steps of an EXPLAIN, and this plan has none.");
    }
    Catalog proposed = analysis.catalog();
    for (Map.Entry<String, Distribution> entry : distributions.entrySet()) {
      proposed = proposed.with(known(entry.getKey(), entry.getValue()).with(entry.getValue()));
    }
    return Predictor.predict(analysis.graph(), movements(), analysis.catalog(), proposed);
  }

  /** A script, for review, that gives a table another distribution and keeps the old table. */
  public String redistributionScript(String table, Distribution distribution) {
    return Scripts.redistribute(
        Findings.local(known(table, distribution).name()), distribution, product());
  }

  private Table known(String name, Distribution distribution) {
    Table table =
        analysis
            .catalog()
            .find(Geometry.name(name))
            .orElseGet(
                () -> {
                  Relation relation = requireDraft().inputs().find(name);
                  if (!relation.isTable() || relation.toString().startsWith("#")) {
                    throw new RefusedException(
                        name
                            + " is a subquery or a temp table, which has no lasting distribution.");
                  }
                  return analysis
                      .catalog()
                      .find(relation.name().parts())
                      .orElse(Table.partial(relation.name().parts(), Map.of()));
                });
    if (table.external() != null) {
      throw new RefusedException(
          name + " is an external table, which has no distribution. Stage it instead.");
    }
    for (String column : distribution.columns()) {
      if (table.complete()
          && table.columns().keySet().stream().noneMatch(column::equalsIgnoreCase)) {
        throw new RefusedException(
            "%s has no column %s. Columns: %s."
                .formatted(table, column, PlanText.list(table.columns().keySet())));
      }
    }
    return table;
  }

  /** The statement as operators; the steps instead, if the statement cannot be parsed. */
  @Override
  public Optional<Diagram> diagram() {
    return steps().isEmpty() ? Optional.empty() : Optional.of(StepDiagram.of(this));
  }

  @Override
  public Op root() {
    synchronized (this) {
      Op known = root;
      if (known == null) {
        int size = steps().size() + draft.map(d -> d.names().size()).orElse(0);
        known = Deep.call(size, () -> draft.map(Lift::of).orElseGet(analysis.graph()::root));
        root = known;
      }
      return known;
    }
  }

  /** The tables in the order written. Repeats keep their numbers through every rewrite. */
  @Override
  public List<String> tables() {
    return draft.map(Draft::names).orElseGet(() -> Tables.names(root()));
  }

  /** The scan of a table, by its name or its alias. */
  @Override
  public Op.Scan table(String name) {
    return Tables.scan(
        root(),
        draft.map(Draft::inputs).map(inputs -> inputs.name(inputs.find(name))).orElse(name));
  }

  @Override
  public PdwPlan apply(Rewrite... more) {
    if (more.length == 0) {
      return this;
    }
    Draft edited =
        draft.orElseThrow(() -> new RefusedException(more[0] + ": " + analysis.whyNoTree()));
    for (Rewrite rewrite : more) {
      edited = Edits.apply(edited, rewrite);
    }
    return new PdwPlan(
        analysis, target, Ops.concat(rewrites, List.of(more)), Optional.of(edited), server);
  }

  @Override
  public PdwPlan apply(Recipe recipe) {
    if (!recipe.options().isEmpty()) {
      throw new RefusedException(
          "The recipe sets Drill's session options, which PDW does not have: "
              + PlanText.list(recipe.options().keySet())
              + ".");
    }
    return apply(recipe.rewrites().toArray(Rewrite[]::new));
  }

  @Override
  public Recipe recipe() {
    return new Recipe(rewrites, Map.of());
  }

  @Override
  public Map<String, String> options() {
    return Map.of();
  }

  @Override
  public List<String> notes() {
    return Ops.concat(analysis.notes(), draft.map(Draft::notes).orElse(List.of()));
  }

  /**
   * The T-SQL with every edit, as a script for one connection. With {@code feedKeys} it needs the
   * server that explained the plan, or {@link Pdw#toSql}.
   */
  public String toSql() {
    Optional<Script> script = draft.map(Script::new);
    if (script.isEmpty()) {
      return statement();
    } else if (script.get().feeds().findAny().isEmpty()) {
      return script.get().toSql(analysis.statement());
    } else if (server == null) {
      throw new RefusedException(
          script.get().feeds().findFirst().orElseThrow().edit()
              + " fetches its keys from a server, and the plan was loaded without one.");
    }
    return server.toSql(this);
  }

  Analysis analysis() {
    return analysis;
  }

  Optional<Draft> draft() {
    return draft;
  }

  Statement parts() {
    return analysis.statement();
  }

  private Draft requireDraft() {
    return draft.orElseThrow(() -> new RefusedException(analysis.whyNoTree()));
  }

  /** The steps, why data moves, the findings, and any edits and notes. */
  @Override
  public String toString() {
    List<String> sections = new ArrayList<>();
    Explained explained = analysis.explained();
    if (steps().isEmpty()) {
      sections.add(PlanText.tree(root()));
    } else {
      String size =
          explained.nodes() == 0
              ? ""
              : " (compute nodes: %d, distributions: %d)"
                  .formatted(explained.nodes(), explained.distributions());
      section(sections, "Steps" + size, steps());
      section(
          sections,
          "Why data moves",
          movements().isEmpty() ? List.of("No step moves data.") : movements());
    }
    section(sections, "Findings", findings());
    section(sections, "Edits", rewrites);
    section(sections, "Notes", notes());
    return String.join("\n\n", sections);
  }

  private static void section(List<String> sections, String title, List<?> entries) {
    if (!entries.isEmpty()) {
      StringBuilder text = new StringBuilder(title).append('\n');
      entries.forEach(entry -> text.append(entry.toString().stripTrailing().indent(2)));
      sections.add(text.toString().stripTrailing());
    }
  }
}
