package io.replan.internal.view;

import io.replan.internal.PlanText;
import io.replan.internal.Units;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Writes diagrams as Mermaid or DOT. Ids are generated, so users' text is only ever in labels. */
public final class GraphText {
  private static final int LONGEST_TEXT = 60;
  private static final Pattern LINE_END = Pattern.compile("(?<=\\G.{40,60}) ");

  /** All that Mermaid could read as syntax, Markdown or HTML, even between quotes. */
  private static final Pattern MERMAID_SYNTAX =
      Pattern.compile(
          "[^\\p{L}\\p{N} ,.()=_-]|[.)-](?= )|(?<![\\p{L}\\p{N}])_|_(?![\\p{L}\\p{N}])|(?<=direction) ");

  private GraphText() {}

  public static String mermaid(List<Diagram> diagrams) {
    var out = new StringBuilder("flowchart BT\n");
    for (int d = 0; d < diagrams.size(); d++) {
      String prefix = "d" + d;
      out.append(
          "  subgraph " + prefix + "[" + forMermaid(List.of(diagrams.get(d).title())) + "]\n");
      out.append("    direction BT\n");
      int number = 0;
      for (var group : groups(diagrams.get(d)).entrySet()) {
        boolean named = !group.getKey().isEmpty();
        if (named) {
          out.append("    subgraph " + prefix + "g" + number++);
          out.append("[" + forMermaid(List.of(group.getKey())) + "]\n");
        }
        for (Diagram.Node node : group.getValue()) {
          out.append("      " + prefix + "n" + node.index + "[" + forMermaid(lines(node)) + "]");
          out.append(node.change.isEmpty() ? "\n" : ":::" + node.change + "\n");
        }
        out.append(named ? "    end\n" : "");
      }
      edges(
          diagrams.get(d),
          prefix,
          out,
          edge ->
              edge.from()
                  + " -->"
                  + (edge.label().isEmpty() ? "" : "|" + forMermaid(List.of(edge.label())) + "|")
                  + " "
                  + edge.to());
      out.append("  end\n");
    }
    return out + "  classDef added fill:#d9f5df\n  classDef removed fill:#ffe0e0\n";
  }

  public static String dot(List<Diagram> diagrams) {
    var out = new StringBuilder("digraph {\n  rankdir=BT; labelloc=b; fontname=Helvetica\n");
    out.append(
        "  node [shape=box, style=\"rounded,filled\", fillcolor=white, fontname=Helvetica]\n");
    out.append("  edge [fontname=Helvetica]\n");
    for (int d = 0; d < diagrams.size(); d++) {
      String prefix = "d" + d;
      out.append("  subgraph cluster_" + prefix + " {\n");
      out.append("    label=" + forDot(List.of(diagrams.get(d).title())) + "\n");
      int number = 0;
      for (var group : groups(diagrams.get(d)).entrySet()) {
        boolean named = !group.getKey().isEmpty();
        if (named) {
          out.append("    subgraph cluster_" + prefix + "g" + number++ + " {\n");
          out.append("      label=" + forDot(List.of(group.getKey())) + "\n");
        }
        for (Diagram.Node node : group.getValue()) {
          String fill = node.change.equals("added") ? "#d9f5df" : "#ffe0e0";
          out.append("      " + prefix + "n" + node.index + " [label=" + forDot(lines(node)));
          out.append(node.change.isEmpty() ? "]\n" : ", fillcolor=\"" + fill + "\"]\n");
        }
        out.append(named ? "    }\n" : "");
      }
      edges(
          diagrams.get(d),
          prefix,
          out,
          edge ->
              edge.from() + " -> " + edge.to() + " [label=" + forDot(List.of(edge.label())) + "]");
      out.append("  }\n");
    }
    return out + "}\n";
  }

  private record Edge(String from, String to, String label) {}

  private static void edges(
      Diagram diagram, String prefix, StringBuilder out, Function<Edge, String> format) {
    for (Diagram.Node node : diagram.nodes()) {
      for (Diagram.Input input : node.inputs) {
        Diagram.Node from = input.node();
        String rows =
            from.rows < 0 ? "" : (from.measured ? "" : "est. ") + PlanText.count(from.rows);
        String label = (input.role() + " " + rows).strip();
        var edge = new Edge(prefix + "n" + from.index, prefix + "n" + node.index, label);
        out.append("    " + format.apply(edge) + "\n");
      }
    }
  }

  private static Map<String, List<Diagram.Node>> groups(Diagram diagram) {
    return diagram.nodes().stream()
        .collect(
            Collectors.groupingBy(node -> node.group, LinkedHashMap::new, Collectors.toList()));
  }

  private static List<String> lines(Diagram.Node node) {
    List<String> lines = new ArrayList<>();
    lines.add((node.label + " " + node.title).strip());
    lines.add(shorten(node.text, LONGEST_TEXT));
    if (node.measured) {
      lines.add(Units.time(Duration.ofNanos(Math.round(node.cost * 1e9))));
    }
    lines.add(node.badge);
    lines.addAll(List.of(LINE_END.split(node.remark)));
    node.warnings.forEach(warning -> lines.addAll(List.of(LINE_END.split(warning))));
    lines.removeIf(String::isEmpty);
    return lines;
  }

  static String shorten(String text, int longest) {
    return text.codePointCount(0, text.length()) <= longest
        ? text
        : text.substring(0, text.offsetByCodePoints(0, longest - 4)) + " ...";
  }

  private static String forMermaid(List<String> lines) {
    String label =
        lines.stream()
            .map(GraphText::oneLine)
            .map(
                line ->
                    MERMAID_SYNTAX
                        .matcher(line)
                        .replaceAll(m -> "#" + m.group().codePointAt(0) + ";"))
            .collect(Collectors.joining("<br/>"));
    return "\"" + (label.isEmpty() ? " " : label) + "\"";
  }

  private static String forDot(List<String> lines) {
    return lines.stream()
        .map(
            line -> oneLine(line).replace("\\", "\\\\").replace("\"", "\\\"").replace("&", "&amp;"))
        .collect(Collectors.joining("\\n", "\"", "\""));
  }

  private static String oneLine(String text) {
    return text.replaceAll("[\\s\\p{Cntrl}]+", " ");
  }
}
