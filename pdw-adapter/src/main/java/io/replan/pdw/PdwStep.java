package io.replan.pdw;

import io.replan.internal.PlanText;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * One step of a plan. Text that the step lacks is empty, and a figure that it lacks is -1.
 *
 * @param number its position in the document, from 1, counting nested steps too
 * @param parent the number of the step that it is nested in; 0 at the top level
 * @param type the {@code operation_type}, whether or not Replan knows it
 * @param cost the optimizer's cost, which counts movement only and is not a run time
 * @param destination the temp table that it fills
 * @param inputs the numbers of the steps whose temp tables it reads
 * @param tables the other tables that it reads
 * @param details every other element by name, with secrets masked
 */
public record PdwStep(
    int number,
    int parent,
    String type,
    String location,
    double cost,
    double rows,
    double rowSize,
    String sql,
    String destination,
    List<String> shuffleColumns,
    List<Integer> inputs,
    List<String> tables,
    Map<String, String> details) {

  public PdwStep {
    shuffleColumns = List.copyOf(shuffleColumns);
    inputs = List.copyOf(inputs);
    tables = List.copyOf(tables);
    details = Collections.unmodifiableMap(new LinkedHashMap<>(details));
  }

  /** The estimated bytes of its rows, once each. */
  public double bytes() {
    return rows < 0 || rowSize < 0 ? -1 : rows * rowSize;
  }

  @Override
  public String toString() {
    String what =
        details.getOrDefault("identifier", destination.isEmpty() ? "" : "-> " + destination);
    if (type.equals("ON")) {
      what = sql.replaceAll("[\\s\\h]+", " ").replaceFirst(" (\\(|@|WITH ).*", "");
    }
    String from = inputs.isEmpty() ? "" : "reads step " + PlanText.list(inputs);
    String figures =
        rows < 0
            ? ""
            : String.format(Locale.ROOT, "~%s rows, cost %,.4f", PlanText.count(rows), cost);
    return String.format(Locale.ROOT, "%3d  %s%-15s ", number, parent > 0 ? "  " : "", type)
        + String.join(
            "  ",
            List.of(location, what, from, figures).stream().filter(s -> !s.isEmpty()).toList());
  }
}
