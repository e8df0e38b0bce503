package io.replan.internal.view;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.Analysis;
import io.replan.Plan;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Secrets;
import io.replan.internal.Units;
import io.replan.model.Op;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;

/**
 * Turns a plan into a diagram.
 *
 * @param analysis the plan's measurements, if it was run
 */
public record PlanDiagram(Plan plan, Optional<Analysis> analysis) {
  /** An estimate is bad if it is off by this factor, and by at least {@link #FEW_ROWS}. */
  private static final double BAD_FACTOR = 10;

  private static final double FEW_ROWS = 100;
  private static final int LONGEST_FIELD = 4000;
  private static final Set<Op.Exchange.Kind> LOCAL_EXCHANGES =
      Set.of(Op.Exchange.Kind.MUX, Op.Exchange.Kind.ORDERED_MUX, Op.Exchange.Kind.DEMUX);

  public static PlanDiagram of(Plan plan) {
    return new PlanDiagram(plan, Optional.empty());
  }

  public static PlanDiagram of(Analysis analysis) {
    return new PlanDiagram(analysis.plan(), Optional.of(analysis));
  }

  public Diagram draw(String title, List<Op> changed, String change) {
    var diagram =
        new Diagram(title + analysis.map(a -> ", ran in " + Units.time(a.elapsed())).orElse(""));
    List<Op> ops = plan.find(Op.class);
    ops.forEach(op -> diagram.hide(Secrets.in(op.meta().fields().reveal())));
    Set<Op> marked = Collections.newSetFromMap(new IdentityHashMap<>());
    marked.addAll(changed);
    // Walking the top-down list backwards leaves an operator's inputs on top, the first one first.
    Deque<String> finished = new ArrayDeque<>();
    for (int i = ops.size() - 1; i >= 0; i--) {
      Op op = ops.get(i);
      String id = Integer.toString(i);
      Diagram.Node node = diagram.node(id, title(op));
      for (int input = 0; input < op.inputs().size(); input++) {
        node.input(finished.pop(), role(op, input));
      }
      finished.push(id);
      node.change = marked.contains(op) ? change : "";
      describe(op, node, diagram);
    }
    return diagram;
  }

  private static String title(Op op) {
    return op instanceof Op.Scan scan ? scan.name() : PlanText.kind(op);
  }

  private static String text(Op op) {
    if (op instanceof Op.Scan scan) {
      return "scan " + PlanText.list(scan.outputs());
    }
    return PlanText.describe(op).substring(PlanText.kind(op).length()).strip();
  }

  private static String role(Op op, int input) {
    boolean hashJoin =
        op instanceof Op.Join join && join.strategy().method() == Op.Join.Method.HASH;
    return hashJoin && input == 1 ? "build" : "";
  }

  private void describe(Op op, Diagram.Node node, Diagram diagram) {
    node.label = op.id();
    node.minor =
        op instanceof Op.Project
            || op instanceof Op.Passthrough
            || (op instanceof Op.Exchange exchange && LOCAL_EXCHANGES.contains(exchange.kind()));
    node.text(text(op));
    node.group(op.meta().id() < 0 ? "" : "fragment " + op.meta().fragment());
    node.rows(op.meta().rows());
    node.detail("Estimated rows", op.meta().rows() < 0 ? "" : PlanText.count(op.meta().rows()));
    node.detail("Estimated cost", op.meta().cost() < 0 ? "" : PlanText.count(op.meta().cost()));
    if (analysis.isPresent()) {
      analysis.get().actual(op).ifPresent(actual -> measure(node, actual));
      for (Analysis.Finding finding : analysis.get().findings()) {
        if (finding.operatorId().equals(op.id())) {
          node.warning(finding.text() + finding.fix().map(fix -> " Try " + fix + ".").orElse(""));
        }
      }
    } else {
      node.cost(op.meta().cost());
    }
    node.detail("Location", op instanceof Op.Scan scan ? scan.location() : "");
    for (String name : op.meta().fields().names()) {
      JsonNode value = op.meta().fields().get(name);
      if (!value.isNull()) {
        String text = diagram.mask(value.isTextual() ? value.asText() : value.toString());
        node.detail(name, GraphText.shorten(text, LONGEST_FIELD));
      }
    }
  }

  private static void measure(Diagram.Node node, Analysis.Actual actual) {
    double estimate = node.rows;
    double high = Math.max(estimate, actual.rows());
    double low = Math.max(1, Math.min(estimate, actual.rows()));
    if (estimate >= 0 && high / low >= BAD_FACTOR && high - low >= FEW_ROWS) {
      String direction = estimate < actual.rows() ? "low" : "high";
      node.badge = "estimate " + PlanText.count(high / low) + "x too " + direction;
    }
    node.measured = true;
    node.rows(actual.rows()).cost(Units.seconds(actual.time()));
    node.detail("Actual rows", PlanText.count(actual.rows()));
    node.detail("Time", Units.time(actual.time()));
    node.detail("Peak memory", Units.bytes(actual.peakMemoryBytes()));
    node.detail("Spills", Long.toString(actual.spills()));
    node.detail("Workers", Integer.toString(actual.workers()));
    node.detail("Skew", String.format(Locale.ROOT, "%.1f", actual.skew()));
  }

  /** The plan's notes, and the findings that belong to none of its operators. */
  public List<String> notes() {
    List<String> ids = plan.find(Op.class).stream().map(Op::id).toList();
    return Ops.concat(
        plan.notes(),
        analysis.stream()
            .flatMap(a -> a.findings().stream())
            .filter(finding -> !ids.contains(finding.operatorId()))
            .map(Object::toString)
            .toList());
  }
}
