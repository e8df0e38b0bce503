package io.replan.pdw.internal.steps;

import io.replan.ReplanException;
import io.replan.internal.Secrets;
import io.replan.pdw.PdwStep;
import java.io.IOException;
import java.io.StringReader;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilder;
import javax.xml.parsers.DocumentBuilderFactory;
import javax.xml.parsers.ParserConfigurationException;
import org.w3c.dom.Element;
import org.w3c.dom.Node;
import org.xml.sax.InputSource;
import org.xml.sax.SAXException;
import org.xml.sax.SAXParseException;
import org.xml.sax.helpers.DefaultHandler;

/** Reads the {@code dsql_query} document, as EXPLAIN gives it or as people paste it. */
public final class ExplainXml {
  public static final int MAX_STEPS = 10_000;

  private static final int MAX_ELEMENTS = 20 * MAX_STEPS;
  private static final String MAX_DEPTH = "100";
  private static final String OPEN = "<dsql_query";
  private static final String CLOSE = "</dsql_query>";
  private static final Pattern LINE_NUMBER = Pattern.compile("(?m)^[ \\t]*+(\\d{1,6})(?:[ \\t]|$)");

  private ExplainXml() {}

  public static Explained read(String text) {
    Element root = parse(document(text));
    List<PdwStep> steps = new ArrayList<>();
    children(root, "dsql_operations").forEach(list -> addSteps(list, 0, steps));
    if (steps.isEmpty()) {
      throw new ReplanException("the plan has no <dsql_operation>, so its steps were cut out");
    }
    List<String> views =
        children(root, "materialized_view_candidates")
            .flatMap(list -> children(list, "materialized_view_candidates"))
            .map(ExplainXml::text)
            .toList();
    return new Explained(
        withoutLogin(children(root, "sql").map(ExplainXml::text).findFirst().orElse("")),
        (int) Math.max(0, number(root, "number_nodes")),
        (int) Math.max(0, number(root, "number_distributions")),
        steps,
        views);
  }

  /** Only CREATE REMOTE TABLE holds a password; any other statement must stay as written. */
  private static String withoutLogin(String sql) {
    return Pattern.compile("(?i)CREATE\\s+REMOTE\\s+TABLE").matcher(sql).find()
        ? sql.replaceAll("(?i)((?:password|pwd)\\s*=)(?:[^;']|'')*+", "$1" + Secrets.MASK)
        : sql;
  }

  /** The document without what an export or a web page put around it. Lines keep their numbers. */
  private static String document(String text) {
    int start = text.indexOf(OPEN);
    int end = text.lastIndexOf(CLOSE);
    if (start < 0) {
      throw new ReplanException(whatItIs(text));
    } else if (text.lastIndexOf("<!DOCTYPE", start) >= 0) {
      throw new ReplanException(
          "the XML has a DOCTYPE, which no plan has and Replan does not read");
    } else if (end < start) {
      throw new ReplanException(
          "the plan is cut off: it ends on line " + text.lines().count() + " without " + CLOSE);
    } else if (text.indexOf(OPEN, start + 1) >= 0) {
      throw new ReplanException("the text holds more than one plan; keep one <dsql_query>");
    } else if (text.chars().filter(c -> c == '<').count() > 2L * MAX_ELEMENTS) {
      throw new ReplanException("the plan has more than " + MAX_ELEMENTS + " elements");
    }
    String head = text.substring(0, start);
    String xml = text.substring(start, end + CLOSE.length());
    Matcher first = LINE_NUMBER.matcher(head.substring(head.lastIndexOf('\n') + 1));
    if (first.lookingAt()) {
      int[] next = {Integer.parseInt(first.group(1)) + 1};
      xml =
          LINE_NUMBER
              .matcher(xml)
              .replaceAll(
                  line -> {
                    boolean counts = Integer.parseInt(line.group(1)) == next[0];
                    next[0] += counts ? 1 : 0;
                    return counts ? "" : line.group();
                  });
    }
    return head.replaceAll("[^\n]+", "")
        + (xml.contains("operation_type=\"\"") ? xml.replace("\"\"", "\"") : xml);
  }

  private static String whatItIs(String text) {
    if (text.isBlank()) {
      return "the text is empty";
    } else if (text.contains("<ShowPlanXML")) {
      return "this is a SQL Server showplan. Replan reads what EXPLAIN gives on PDW, APS and Synapse dedicated pools";
    } else if (text.contains("<dsql_operation")) {
      return "this is an excerpt of a plan: it has steps, but no <dsql_query> around them";
    } else if (text.contains("&lt;dsql_query")) {
      return "the plan's markup is escaped (&lt;dsql_query); save the XML itself";
    } else if (text.indexOf('\0') >= 0) {
      return "the text has NUL characters, as UTF-16 without a byte-order mark has; save it as UTF-8";
    }
    return text.stripLeading().startsWith("{")
        ? "this is JSON, as Drill's plans are, and not PDW's XML"
        : "not a PDW plan: it has no <dsql_query> element";
  }

  private static Element parse(String xml) {
    try {
      DocumentBuilderFactory factory = DocumentBuilderFactory.newDefaultInstance();
      factory.setFeature("http://apache.org/xml/features/disallow-doctype-decl", true);
      factory.setAttribute("jdk.xml.maxElementDepth", MAX_DEPTH);
      DocumentBuilder builder = factory.newDocumentBuilder();
      builder.setErrorHandler(new DefaultHandler());
      return builder.parse(new InputSource(new StringReader(xml))).getDocumentElement();
    } catch (SAXParseException e) {
      throw new ReplanException(
          "the XML is damaged on line " + e.getLineNumber() + ": " + e.getMessage(), e);
    } catch (SAXException | IOException | ParserConfigurationException e) {
      throw new ReplanException("the XML cannot be read: " + e.getMessage(), e);
    }
  }

  private static void addSteps(Element list, int parent, List<PdwStep> steps) {
    for (Element element : children(list).toList()) {
      boolean isStep = element.getTagName().equals("dsql_operation");
      if (isStep && steps.size() == MAX_STEPS) {
        throw new ReplanException("the plan has more than " + MAX_STEPS + " steps");
      } else if (isStep) {
        steps.add(step(element, steps.size() + 1, parent));
      }
      addSteps(element, isStep ? steps.size() : parent, steps);
    }
  }

  private static PdwStep step(Element step, int number, int parent) {
    String location = "";
    double[] figures = {-1, -1, -1};
    List<String> sql = new ArrayList<>();
    Map<String, String> details = new LinkedHashMap<>();
    for (Element part : children(step).toList()) {
      String tag = part.getTagName();
      switch (tag) {
        case "location" -> location = part.getAttribute("distribution");
        case "operation_cost" ->
            figures =
                Stream.of("cost", "output_rows", "average_rowsize")
                    .mapToDouble(a -> number(part, a))
                    .toArray();
        case "source_statement", "select" -> sql.add(text(part));
        case "sql_operations" -> children(part).map(ExplainXml::text).forEach(sql::add);
        default -> {
          if (!tag.equals("dsql_operation")
              && children(part, "dsql_operation").findAny().isEmpty()) {
            String value =
                Secrets.isSecretName(tag) ? Secrets.MASK : Secrets.mask(content(part), List.of());
            details.merge(tag, value, (a, b) -> a + "\n" + b);
          }
        }
      }
    }
    String table = Objects.requireNonNullElse(details.remove("destination_table"), "");
    String columns = Objects.requireNonNullElse(details.remove("shuffle_columns"), "");
    return new PdwStep(
        number,
        parent,
        step.getAttribute("operation_type"),
        location,
        figures[0],
        figures[1],
        figures[2],
        withoutLogin(String.join("\n", sql)),
        table.substring(table.lastIndexOf('.') + 1).replaceAll("[\\[\\]]", ""),
        Stream.of(columns.split(";")).map(String::strip).filter(c -> !c.isEmpty()).toList(),
        List.of(),
        List.of(),
        details);
  }

  /** An unknown element's attributes and text, and those of the elements in it. */
  private static String content(Element element) {
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < element.getAttributes().getLength(); i++) {
      parts.add(element.getAttributes().item(i).toString());
    }
    List<Element> inner = children(element).toList();
    inner.forEach(
        e ->
            parts.add(
                e.getTagName()
                    + ": "
                    + (Secrets.isSecretName(e.getTagName()) ? Secrets.MASK : content(e))));
    parts.add(inner.isEmpty() ? text(element) : "");
    return parts.stream().filter(part -> !part.isEmpty()).collect(Collectors.joining(" "));
  }

  private static double number(Element element, String attribute) {
    String value = element.getAttribute(attribute).strip();
    if (value.isEmpty()) {
      return -1;
    } else if (!value.matches("-?\\d+(\\.\\d*)?([eE][+-]?\\d{1,2})?")) {
      throw new ReplanException(
          "<%s> has %s=\"%s\", which is not a number"
              .formatted(element.getTagName(), attribute, value));
    }
    return Double.parseDouble(value);
  }

  private static String text(Element element) {
    return element.getTextContent().strip();
  }

  private static Stream<Element> children(Element parent, String tag) {
    return children(parent).filter(child -> child.getTagName().equals(tag));
  }

  private static Stream<Element> children(Element parent) {
    return Stream.iterate(parent.getFirstChild(), Objects::nonNull, Node::getNextSibling)
        .filter(Element.class::isInstance)
        .map(Element.class::cast);
  }
}
