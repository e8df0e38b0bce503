package io.replan;

import io.replan.internal.Ops;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * What you know better than the optimizer's probes. Your own numbers outrank an analysis.
 *
 * @param tableRows the rows that each table gives after its own filters
 * @param distinctValues the distinct values of each {@code table.column}, before any filter
 * @param analyses earlier runs of plans of the same query
 */
public record Statistics(
    Map<String, Long> tableRows, Map<String, Long> distinctValues, List<Analysis> analyses) {
  public static final Statistics NONE = new Statistics(Map.of(), Map.of(), List.of());

  public Statistics {
    tableRows = Map.copyOf(tableRows);
    distinctValues = Map.copyOf(distinctValues);
    analyses = List.copyOf(analyses);
    if (Stream.concat(tableRows.values().stream(), distinctValues.values().stream())
        .anyMatch(count -> count < 0)) {
      throw new ReplanException("A count cannot be negative.");
    }
  }

  public Statistics rows(String table, long rows) {
    return new Statistics(with(tableRows, table, rows), distinctValues, analyses);
  }

  public Statistics distinct(String column, long values) {
    return new Statistics(tableRows, with(distinctValues, column, values), analyses);
  }

  /** Adds the row counts that a run showed. */
  public Statistics from(Analysis analysis) {
    return new Statistics(tableRows, distinctValues, Ops.concat(analyses, List.of(analysis)));
  }

  private static Map<String, Long> with(Map<String, Long> counts, String name, long count) {
    Map<String, Long> more = new HashMap<>(counts);
    more.put(name, count);
    return more;
  }
}
