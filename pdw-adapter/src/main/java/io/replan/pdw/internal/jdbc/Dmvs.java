package io.replan.pdw.internal.jdbc;

import io.replan.ReplanException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.internal.PlanText;
import io.replan.pdw.Actuals;
import io.replan.pdw.Finding;
import io.replan.pdw.Movement;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.steps.Analysis;
import io.replan.pdw.internal.steps.Findings;
import io.replan.pdw.internal.steps.StepGraph;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/** Reads what a run did from the DMVs, and sets it beside what EXPLAIN expected. */
public final class Dmvs {
  /** Microsoft's own threshold for stale statistics. */
  private static final double STALE = 0.25;

  /** Below this many rows either way, an estimate changes no plan. */
  private static final int TRIFLING_ROWS = 10;

  private Dmvs() {}

  /** The session's latest request with a label. */
  public static Actuals read(
      Session session, String label, long rows, Duration time, String statement, Analysis plan) {
    List<Row> requests =
        session
            .query(
                "SELECT TOP 1 request_id FROM sys.dm_pdw_exec_requests WHERE session_id = SESSION_ID() AND [label] = %s ORDER BY submit_time DESC"
                    .formatted(Names.literal(label, true)))
            .toList();
    if (requests.isEmpty()) {
      throw new ReplanException(
          "The query ran, but sys.dm_pdw_exec_requests does not show it. That takes VIEW DATABASE STATE on Synapse, or VIEW SERVER STATE on APS.");
    }
    String id = CatalogViews.text(requests.get(0), "request_id");
    Rows result =
        session.query(
            "SELECT * FROM sys.dm_pdw_request_steps WHERE request_id = %s ORDER BY step_index"
                .formatted(Names.literal(id, true)));
    boolean hasEstimates =
        result.fields().stream().anyMatch(field -> field.name().equalsIgnoreCase("estimated_rows"));
    List<Row> ran = result.toList();
    List<Movement> expected = plan.with(Runner.explain(session, statement)).movements();
    // That the DMV numbers steps as EXPLAIN does is not documented, so movements pair up in order.
    boolean paired =
        ran.stream()
            .flatMap(row -> kind(row).stream())
            .toList()
            .equals(expected.stream().map(Movement::kind).toList());
    List<Actuals.Step> steps = new ArrayList<>();
    List<Finding> findings = new ArrayList<>();
    int moves = 0;
    for (Row row : ran) {
      Optional<Movement> move =
          paired && kind(row).isPresent() ? Optional.of(expected.get(moves++)) : Optional.empty();
      long own = hasEstimates ? CatalogViews.number(row, "estimated_rows") : -1;
      Actuals.Step step =
          new Actuals.Step(
              (int) CatalogViews.number(row, "step_index"),
              CatalogViews.text(row, "operation_type"),
              move.map(m -> m.step().rows()).orElse((double) own),
              CatalogViews.number(row, "row_count"),
              Duration.ofMillis(Math.max(0, CatalogViews.number(row, "total_elapsed_time"))));
      steps.add(step);
      if (isStale(step)) {
        findings.add(stale(step, move.map(Movement::tables).orElse(List.of()), plan.catalog()));
      }
    }
    return new Actuals(id, rows, time, steps, findings);
  }

  private static Optional<Movement.Kind> kind(Row step) {
    return StepGraph.kind(CatalogViews.text(step, "operation_type"));
  }

  private static boolean isStale(Actuals.Step step) {
    double off = Math.abs(step.estimatedRows() - step.rows());
    return step.estimatedRows() >= 0
        && step.rows() >= 0
        && off > TRIFLING_ROWS
        && off > STALE * step.rows();
  }

  private static Finding stale(Actuals.Step step, List<String> tables, Catalog catalog) {
    String script =
        tables.stream()
            .flatMap(name -> catalog.find(List.of(name)).stream())
            .map(Dmvs::refresh)
            .collect(Collectors.joining());
    return new Finding(
        Finding.Kind.STALE_STATISTICS,
        "Step %d was expected to give %s rows and gave %s, so the statistics%s may be stale."
            .formatted(
                step.index(),
                PlanText.count(step.estimatedRows()),
                PlanText.count(step.rows()),
                tables.isEmpty() ? "" : " of " + PlanText.list(tables)),
        List.of(),
        Optional.of(script).filter(text -> !text.isEmpty()));
  }

  private static String refresh(Table table) {
    String name = Names.quote(Findings.local(table.name()));
    return (table.external() == null
            ? "UPDATE STATISTICS " + name + ";"
            : Names.comment("Drop the statistics of " + name + " and create them again."))
        + "\n";
  }
}
