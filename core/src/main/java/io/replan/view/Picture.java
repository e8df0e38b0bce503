package io.replan.view;

import io.replan.Analysis;
import io.replan.Plan;
import io.replan.PlanDiff;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.internal.MaskedRecipe;
import io.replan.internal.Ops;
import io.replan.internal.TextFiles;
import io.replan.internal.Units;
import io.replan.internal.view.Content;
import io.replan.internal.view.Diagram;
import io.replan.internal.view.GraphText;
import io.replan.internal.view.Page;
import io.replan.internal.view.PlanDiagram;
import io.replan.tune.Trial;
import io.replan.tune.Tuning;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import org.apache.commons.io.FilenameUtils;

/** A plan, a pair of plans or a tuning, drawn as one offline HTML page, as Mermaid or as DOT. */
public final class Picture {
  private final Content content;

  private Picture(Content content) {
    this.content = content;
  }

  /** A plan with its estimates; for a PDW plan from an EXPLAIN, its steps and data movement. */
  public static Picture of(Plan plan) {
    Optional<Diagram> own =
        plan instanceof Diagram.Source source ? source.diagram() : Optional.empty();
    return own.map(Picture::of).orElseGet(() -> single(PlanDiagram.of(plan)));
  }

  /** A plan with its measurements, bad estimates and findings. */
  public static Picture of(Analysis analysis) {
    return single(PlanDiagram.of(analysis));
  }

  /** Two plans side by side, with the operators that differ marked. */
  public static Picture of(Plan before, Plan after) {
    return pair(PlanDiagram.of(before), PlanDiagram.of(after));
  }

  /** Two measured plans side by side, on one scale. */
  public static Picture of(Analysis before, Analysis after) {
    return pair(PlanDiagram.of(before), PlanDiagram.of(after));
  }

  /** Every trial on a chart, and the recipe. */
  public static Picture of(Tuning tuning) {
    return tuned(tuning, List.of(), List.of());
  }

  /** A tuning, with the original plan beside the tuned one. */
  public static Picture of(Tuning tuning, Plan before, Plan after) {
    Content pair = of(before, after).content;
    return tuned(tuning, pair.diagrams(), pair.notes());
  }

  static Picture of(Diagram diagram) {
    return new Picture(
        new Content(
            diagram.title(), List.of(diagram), diagram.notes(), Recipe.EMPTY, Optional.empty()));
  }

  private static Picture single(PlanDiagram plan) {
    return plans("Query plan", List.of(plan.draw("Plan", List.of(), "")), plan, List.of());
  }

  private static Picture pair(PlanDiagram before, PlanDiagram after) {
    PlanDiff diff = before.plan().diff(after.plan());
    return plans(
        "Before and after",
        List.of(
            before.draw("Before", diff.removed(), "removed"),
            after.draw("After", diff.added(), "added")),
        after,
        diff.isEmpty()
            ? List.of("The plans do not differ.")
            : diff.options().stream().map(change -> "Option " + change).toList());
  }

  private static Picture plans(
      String title, List<Diagram> diagrams, PlanDiagram last, List<String> more) {
    List<String> notes = new ArrayList<>(Ops.concat(more, last.notes()));
    Recipe recipe = Recipe.EMPTY;
    try {
      recipe = last.plan().recipe();
    } catch (RefusedException e) {
      notes.add("There is no recipe: " + e.getMessage());
    }
    return new Picture(new Content(title, diagrams, notes, recipe, Optional.empty()));
  }

  private static Picture tuned(Tuning tuning, List<Diagram> diagrams, List<String> notes) {
    return new Picture(
        new Content(
            tuning.summary(),
            diagrams,
            Ops.concat(tuning.notes(), notes),
            tuning.recipe(),
            Optional.of(tuning)));
  }

  /** One page that needs no other file and no network. */
  public String toHtml() {
    return Page.html(content);
  }

  /** A Mermaid flowchart of the plans, or of the trials if there is no plan. */
  public String toMermaid() {
    return GraphText.mermaid(graphs());
  }

  /** A Graphviz graph of the plans, or of the trials if there is no plan. */
  public String toDot() {
    return GraphText.dot(graphs());
  }

  /** Writes Mermaid to a {@code .mmd} file, DOT to {@code .dot} or {@code .gv}, and else HTML. */
  public void save(Path file) {
    String ending = FilenameUtils.getExtension(String.valueOf(file.getFileName()));
    String text =
        switch (ending.toLowerCase(Locale.ROOT)) {
          case "mmd" -> toMermaid();
          case "dot", "gv" -> toDot();
          case "png", "svg", "pdf", "jpg" ->
              throw new ReplanException(
                  file
                      + ": a picture is saved as .html, .mmd (Mermaid) or .dot (Graphviz), not ."
                      + ending);
          default -> toHtml();
        };
    TextFiles.write(file, text);
  }

  private List<Diagram> graphs() {
    return content.diagrams().isEmpty()
        ? content.tuning().stream().map(Picture::trials).toList()
        : content.diagrams();
  }

  private static Diagram trials(Tuning tuning) {
    var diagram = new Diagram(tuning.summary());
    String previous = "";
    for (Trial trial : tuning.trials()) {
      String id = Integer.toString(trial.number());
      Diagram.Node node =
          diagram.node(id, Units.words(trial.phase()) + ", " + Units.words(trial.status()));
      node.text(trial.time().isZero() ? "" : Units.time(trial.time()));
      node.remark(MaskedRecipe.line(trial.recipe()));
      if (!previous.isEmpty()) {
        node.input(previous);
      }
      previous = id;
    }
    return diagram;
  }

  @Override
  public String toString() {
    return "Picture: " + content.title() + " (save it to a file to see it)";
  }
}
