package io.replan.pdw;

import io.replan.internal.PlanText;
import io.replan.internal.view.Diagram;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;

/** Draws the steps of a plan, with the reason on each movement. */
final class StepDiagram {
  private StepDiagram() {}

  /** The steps that read or move rows. */
  static Diagram of(PdwPlan plan) {
    var diagram = new Diagram("Steps and data movement");
    Map<Integer, Movement> movements = new HashMap<>();
    plan.movements().forEach(movement -> movements.put(movement.step().number(), movement));
    Set<Integer> read = new HashSet<>();
    plan.steps().forEach(step -> read.addAll(step.inputs()));
    Set<Integer> drawn = new HashSet<>();
    for (PdwStep step : plan.steps()) {
      Movement movement = movements.get(step.number());
      if (movement != null || read.contains(step.number()) || handlesRows(step)) {
        Diagram.Node node = add(diagram, step);
        step.inputs().stream().filter(drawn::contains).forEach(n -> node.input("step " + n));
        drawn.add(step.number());
        if (movement != null) {
          explain(node, movement);
        }
      }
    }
    int rest = plan.steps().size() - drawn.size();
    if (rest > 0) {
      diagram.note("Steps left out, as they neither read nor move rows: " + rest + ".");
    }
    if (!plan.recipe().rewrites().isEmpty()) {
      diagram.note("These steps were planned without: " + PlanText.list(plan.recipe().rewrites()));
    }
    plan.findings().forEach(finding -> diagram.note(finding.toString()));
    plan.notes().forEach(diagram::note);
    return diagram;
  }

  private static boolean handlesRows(PdwStep step) {
    return step.type().equals("RETURN") || !step.inputs().isEmpty() || !step.tables().isEmpty();
  }

  private static Diagram.Node add(Diagram diagram, PdwStep step) {
    Diagram.Node node =
        diagram.node(
            "step " + step.number(), step.type().toLowerCase(Locale.ROOT).replace('_', ' '));
    node.text(step.tables().isEmpty() ? "" : "reads " + PlanText.list(step.tables()));
    node.rows(step.rows()).cost(step.cost());
    node.detail("Runs on", step.location()).detail("Fills", step.destination());
    node.detail("Estimated rows", step.rows() < 0 ? "" : PlanText.count(step.rows()));
    node.detail("Estimated bytes", step.bytes() < 0 ? "" : PlanText.count(step.bytes()));
    step.details().forEach(node::detail);
    return node.detail("SQL", step.sql());
  }

  private static void explain(Diagram.Node node, Movement movement) {
    List<String> key = movement.key();
    node.remark(
        (key.isEmpty() ? "" : "On " + PlanText.list(key) + ". ")
            + "Needed by "
            + movement.neededBy()
            + ". "
            + String.join(" ", movement.reasons()));
    node.detail("Rows come from", PlanText.list(movement.tables()));
  }
}
