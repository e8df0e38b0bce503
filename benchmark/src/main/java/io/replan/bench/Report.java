package io.replan.bench;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.math.Quantiles;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;

/** The figures of a benchmark run, as Markdown. */
final class Report {
  private Report() {}

  static double median(List<Double> values) {
    return values.isEmpty() ? Double.NaN : Quantiles.median().compute(values);
  }

  private static List<Double> ratios(Collection<JsonNode> queries, String over, String under) {
    return queries.stream()
        .map(query -> query.path(over).asDouble() / query.path(under).asDouble())
        .toList();
  }

  private static double geometricMean(List<Double> ratios) {
    return Math.exp(ratios.stream().mapToDouble(Math::log).average().orElse(Double.NaN));
  }

  private static double total(Collection<JsonNode> queries, String field) {
    return queries.stream().mapToDouble(query -> query.path(field).asDouble()).sum();
  }

  private static String names(Map<String, JsonNode> queries, Predicate<JsonNode> test) {
    return queries.entrySet().stream()
        .filter(e -> test.test(e.getValue()))
        .map(Map.Entry::getKey)
        .reduce((a, b) -> a + " " + b)
        .orElse("none");
  }

  private static String worst(Map<String, JsonNode> queries, String over, String under) {
    ToDoubleFunction<JsonNode> ratio =
        query -> query.path(over).asDouble() / query.path(under).asDouble();
    return queries.entrySet().stream()
        .min(Comparator.comparingDouble(e -> ratio.applyAsDouble(e.getValue())))
        .map(e -> format("%.2fx (%s)", ratio.applyAsDouble(e.getValue()), e.getKey()))
        .orElse("");
  }

  private static String format(String form, Object... values) {
    return String.format(Locale.ROOT, form, values).replaceAll("NaN\\S*", "no such query");
  }

  private static Map<String, String> figures(Map<String, JsonNode> all) {
    Map<String, JsonNode> named = new LinkedHashMap<>(all);
    named.values().removeIf(query -> query.has("skipped"));
    Collection<JsonNode> timed = named.values();
    List<JsonNode> uncapped =
        timed.stream()
            .filter(query -> query.path("B").asDouble() < query.path("cap").asDouble())
            .toList();
    Map<String, String> figures = new LinkedHashMap<>();
    figures.put("Queries timed", Integer.toString(timed.size()));
    figures.put("Drill cannot run", names(all, query -> query.has("skipped")));
    figures.put(
        "Total seconds: A, B, C",
        format("%.1f, %.1f, %.1f", total(timed, "A"), total(timed, "B"), total(timed, "C")));
    figures.put(
        "B/C, total where B finishes",
        format("%.2fx", total(uncapped, "B") / total(uncapped, "C")));
    figures.put("B/C, geometric mean", format("%.2fx", geometricMean(ratios(timed, "B", "C"))));
    figures.put(
        "B/C, geometric mean where B finishes",
        format("%.2fx", geometricMean(ratios(uncapped, "B", "C"))));
    figures.put("B/C, median", format("%.2fx", median(ratios(timed, "B", "C"))));
    figures.put("B/C, worst", worst(named, "B", "C"));
    figures.put("A/C, geometric mean", format("%.2fx", geometricMean(ratios(timed, "A", "C"))));
    figures.put("A/C, worst", worst(named, "A", "C"));
    figures.put(
        "A/O, geometric mean, three or more joins",
        format(
            "%.2fx",
            geometricMean(
                ratios(
                    timed.stream().filter(query -> query.path("joins").asInt() >= 3).toList(),
                    "A",
                    "O"))));
    figures.put("A/O, worst", worst(named, "A", "O"));
    figures.put(
        "Under 5% gained on B",
        names(named, query -> query.path("B").asDouble() < 1.05 * query.path("C").asDouble()));
    for (String contender : List.of("A", "B", "C", "O")) {
      figures.put(
          "Other rows from " + contender,
          names(named, query -> !query.path("sameRows").path(contender).asBoolean(true)));
    }
    figures.put("C's rows not compared", names(named, query -> !query.path("sameRows").has("C")));
    figures.put(
        "The tuner kept the original", names(named, query -> !query.path("improved").asBoolean()));
    figures.put(
        "Won by rewrites",
        Long.toString(
            timed.stream()
                .filter(query -> !query.path("recipe").path("rewrites").isEmpty())
                .count()));
    figures.put(
        "EXPLAIN over C, median", format("%.0f%%", 100 * median(ratios(timed, "explain", "C"))));
    figures.put(
        "Tuning seconds, median",
        format(
            "%.1f", median(timed.stream().map(query -> query.path("tuning").asDouble()).toList())));
    figures.put(
        "Probes and search over A, median", format("%.2f", median(ratios(timed, "probes", "A"))));
    figures.put(
        "Replay over EXPLAIN, median",
        format("%.1f%%", 100 * median(ratios(timed, "replay", "explain"))));
    return figures;
  }

  static String of(JsonNode results) {
    Map<String, Map<String, JsonNode>> suites = new LinkedHashMap<>();
    results
        .properties()
        .forEach(
            e ->
                suites
                    .computeIfAbsent(e.getKey().split(" ")[0], s -> new LinkedHashMap<>())
                    .put(e.getKey().split(" ")[1], e.getValue()));
    suites.put(
        "ALL",
        results
            .propertyStream()
            .collect(
                Collectors.toMap(
                    Map.Entry::getKey, Map.Entry::getValue, (a, b) -> a, LinkedHashMap::new)));
    List<Map<String, String>> columns = suites.values().stream().map(Report::figures).toList();
    StringJoiner table =
        new StringJoiner(" |\n| ", "| ", " |")
            .add(" | " + String.join(" | ", suites.keySet()))
            .add("--- | ".repeat(columns.size()) + "---");
    figures(Map.of())
        .keySet()
        .forEach(
            row ->
                table.add(
                    row
                        + columns.stream()
                            .map(column -> " | " + column.get(row))
                            .collect(Collectors.joining())));
    return table.toString();
  }
}
