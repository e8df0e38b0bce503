package io.replan.drill.internal.json;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.ReplanException;
import io.replan.drill.internal.rest.Submission;
import io.replan.internal.Deep;
import io.replan.internal.Exprs;
import io.replan.internal.Json;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.TextFiles;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.NativeFields;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads a physical plan, with or without its text plan, and repairs what Drill's JSON loses. */
public final class PlanReader {
  private static final Pattern JSON_START = Pattern.compile("\\{\\s*\"head\"");

  private PlanReader() {}

  /**
   * Reads a plan as people save one: its JSON, a REST response to EXPLAIN, or a copy of the page.
   */
  public static Loaded read(String saved) {
    String content = (saved.startsWith("\uFEFF") ? saved.substring(1) : saved).stripLeading();
    Matcher start = JSON_START.matcher(content);
    if (content.length() > TextFiles.MAX_BYTES) {
      throw new ReplanException(
          "the plan is larger than the limit of " + (TextFiles.MAX_BYTES >> 20) + " MB");
    } else if (content.startsWith("<")) {
      throw new ReplanException("this is XML, not a Drill plan");
    } else if (!content.startsWith("{") && !content.startsWith("/")) {
      TextPlan text = new TextPlan(start.find() ? content.substring(0, start.start()) : content);
      if (text.reveal().length() == content.length()) {
        throw new ReplanException(
            text.isEmpty()
                ? "not a Drill physical plan: it holds no JSON"
                : "this is only the text plan; add the json column of EXPLAIN");
      }
      return read(
          content.substring(start.start(), Math.max(start.end(), content.lastIndexOf('}') + 1)),
          text);
    }
    JsonNode json = Json.parse(saved);
    JsonNode row = json.path("rows").path(0);
    return row.has("json")
        ? read(row.path("json").asText(), new TextPlan(row.path("text").asText()))
        : read(json, TextPlan.NONE);
  }

  public static Loaded read(String json, TextPlan text) {
    return read(Json.parse(json), text);
  }

  private static Loaded read(JsonNode json, TextPlan text) {
    if (json.path("head").path("type").asText().equals("APACHE_DRILL_LOGICAL")) {
      throw new ReplanException(
          "this is a logical plan; get the physical one with EXPLAIN PLAN FOR");
    } else if (json.has("fragmentProfile")) {
      throw new ReplanException(
          "this is a query profile, not a plan; get the plan with EXPLAIN PLAN FOR");
    } else if (json.has("queryState")) {
      throw new ReplanException(
          "this is the response to a query that "
              + (json.path("queryState").asText().equals("COMPLETED")
                  ? "was not an EXPLAIN"
                  : "failed"));
    } else if (json.has("format") && !json.has("graph")) {
      throw new ReplanException("this is a recipe, not a plan");
    }
    Graph graph = new Graph(json.path("graph"));
    int size = json.path("graph").size() + longestExpression(json.path("graph")) / 8;
    return Deep.call(size, () -> repair(json.path("head"), graph, text, size));
  }

  private static int longestExpression(JsonNode graph) {
    int longest = 0;
    for (JsonNode operator : graph) {
      longest =
          Math.max(
              longest,
              Math.max(
                  operator.path("expr").asText().length(),
                  operator.path("condition").asText().length()));
      for (String list :
          List.of("exprs", "aggrExprs", "aggregations", "groupByExprs", "keys", "orderings")) {
        for (JsonNode item : operator.path(list)) {
          longest = Math.max(longest, item.path("expr").asText().length());
        }
      }
    }
    return longest;
  }

  private static Loaded repair(JsonNode head, Graph graph, TextPlan text, int size) {
    OperatorReader reader = new OperatorReader(graph, text);
    Op root = reader.read();
    List<String> problems = new ArrayList<>();
    List<String> notes = new ArrayList<>();
    JsonNode own = Stamp.read(head);
    if (!text.isEmpty()) {
      root = new LiteralTypes(text, problems).pin(RowGroupFilters.restore(root, text, Set.of()));
      root = root.transform(PlanReader::alignNames);
    } else if (own.isMissingNode()) {
      notes.addAll(unrepaired(root));
    }
    root = root.transform(PlanReader::compactBeforeFilter);
    own.path("notes").forEach(note -> notes.add(note.asText()));
    for (Op.Scan scan : root.find(Op.Scan.class)) {
      if (Pops.of(scan).equals("fs-scan") && scan.meta().fields().reveal().hasNonNull("schema")) {
        problems.add(
            scan.name()
                + " has a provided schema, which Drill ignores in a submitted plan, so types and defaults would be lost. Use casts in the SQL instead.");
      }
      List<Column> blank = Scans.missingHeader(scan);
      if (!blank.isEmpty() && own.isMissingNode()) {
        notes.add(
            "Drill reads "
                + scan.name()
                + " without a header line, so these columns are empty: "
                + PlanText.list(blank)
                + ". End the file's name in .csvh, or select columns[0] and so on.");
      }
    }
    Map<String, String> standIns = new HashMap<>(reader.standIns());
    own.path("columns").properties().forEach(e -> standIns.put(e.getKey(), e.getValue().asText()));
    NativeFields kept =
        head instanceof ObjectNode fields ? new NativeFields(fields) : NativeFields.NONE;
    return new Loaded(
        Numbering.keep(ResultProject.ensure(Stamp.nameTables(root, own))),
        kept,
        text,
        options(head),
        standIns,
        problems,
        notes,
        reader.guessedHash(),
        size);
  }

  /**
   * Gives all inputs of a union the same names, so that an edit that crosses their columns shows.
   */
  private static Op alignNames(Op op) {
    if (!(op instanceof Op.SetOp set)) {
      return op;
    }
    List<String> names = List.copyOf(set.names().values());
    return set.mapInputs(
        branch ->
            List.copyOf(branch.names().values()).equals(names)
                ? branch
                : SetOps.named(
                    branch instanceof Op.Project own
                        ? own
                        : new Op.Project(
                            Meta.NEW.withRows(branch.meta().rows()), branch, Ops.passing(branch)),
                    names));
  }

  /** Drill's planner puts a filter straight on a limit, and the filter then passes wrong rows. */
  private static Op compactBeforeFilter(Op op) {
    return op instanceof Op.Filter filter && Pops.marksRows(filter.input())
        ? filter.mapInputs(
            input ->
                new Op.Passthrough(Meta.NEW.withRows(input.meta().rows()), input, Pops.REMOVER))
        : op;
  }

  private static List<String> unrepaired(Op root) {
    List<String> notes = new ArrayList<>();
    List<String> places =
        root.find(Op.class).stream()
            .filter(
                op ->
                    op.meta().fragment() == 0
                        && (op instanceof Op.Project
                            || op instanceof Op.Filter
                            || op instanceof Op.Join))
            .filter(
                op ->
                    op.expressions().stream()
                        .anyMatch(
                            e ->
                                Exprs.any(
                                    e,
                                    x ->
                                        x instanceof Expr.Literal l
                                            && l.type() != Expr.Literal.Type.BOOLEAN)))
            .map(Op::id)
            .toList();
    if (!places.isEmpty()) {
      notes.add(
          "With no text plan, the types of the constants at "
              + PlanText.list(places)
              + " could not be restored: a DECIMAL or FLOAT reads as a double, a small BIGINT or a typed NULL as INT.");
    }
    List<String> parquet =
        root.find(Op.Scan.class).stream()
            .filter(scan -> Pops.of(scan).equals("parquet-scan"))
            .map(Op.Scan::name)
            .distinct()
            .toList();
    if (!parquet.isEmpty()) {
      notes.add(
          "With no text plan, a filter that Drill dropped after choosing row groups of "
              + PlanText.list(parquet)
              + " could not be found or restored.");
    }
    return notes;
  }

  private static Map<String, String> options(JsonNode head) {
    Map<String, String> options = new TreeMap<>();
    for (JsonNode option : head.path("options")) {
      String name = option.path("name").asText();
      if (option.path("scope").asText().equals("SESSION")
          && !Submission.CLIENT_OPTIONS.contains(name)) {
        Stream.of("bool_val", "num_val", "float_val", "string_val")
            .filter(option::hasNonNull)
            .forEach(field -> options.put(name, option.path(field).asText()));
      }
    }
    return options;
  }
}
