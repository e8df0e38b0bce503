package io.replan.internal.view;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.Recipe;
import io.replan.ReplanException;
import io.replan.internal.Json;
import io.replan.internal.MaskedRecipe;
import io.replan.internal.Units;
import io.replan.tune.Trial;
import io.replan.tune.Tuning;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.stream.Collectors;

/** Writes the HTML page. Users' text enters it only as JSON, which the scripts show as text. */
public final class Page {
  private static final String D3 = "META-INF/resources/webjars/d3/7.9.0/";
  private static final List<String> SCRIPTS =
      List.of("format.js", "layout.js", "graph.js", "sidebar.js", "trials.js", "main.js");

  private Page() {}

  public static String html(Content content) {
    return resource("page.html")
        .formatted(
            resource("page.css"),
            data(content).toString().replace("<", "\\u003c"),
            resource(D3 + "LICENSE"),
            resource(D3 + "dist/d3.min.js"),
            SCRIPTS.stream().map(Page::resource).collect(Collectors.joining("\n")));
  }

  private static ObjectNode data(Content content) {
    ObjectNode data = Json.MAPPER.createObjectNode().put("title", content.mask(content.title()));
    ArrayNode notes = data.putArray("notes");
    content.notes().forEach(note -> notes.add(content.mask(note)));
    if (!content.recipe().equals(Recipe.EMPTY)) {
      Recipe masked = MaskedRecipe.of(content.recipe());
      data.put("recipe", masked.toJson());
      if (!masked.equals(content.recipe())) {
        notes.add("A secret in the recipe is masked here. Use the saved recipe instead.");
      }
    }
    ArrayNode diagrams = data.putArray("diagrams");
    for (Diagram diagram : content.diagrams()) {
      ArrayNode nodes = diagrams.addObject().put("title", diagram.title()).putArray("nodes");
      diagram.nodes().forEach(node -> write(node, nodes.addObject()));
    }
    content.tuning().ifPresent(tuning -> write(tuning, content, data.putObject("tuning")));
    return data;
  }

  private static void write(Diagram.Node node, ObjectNode json) {
    json.put("label", node.label).put("title", node.title).put("text", node.text);
    json.put("remark", node.remark).put("group", node.group).put("badge", node.badge);
    json.put("rows", node.rows).put("cost", node.cost).put("measured", node.measured);
    json.put("change", node.change).put("minor", node.minor);
    node.warnings.forEach(json.putArray("warnings")::add);
    ArrayNode details = json.putArray("details");
    node.details.forEach((name, value) -> details.addArray().add(name).add(value));
    ArrayNode inputs = json.putArray("inputs");
    node.inputs.forEach(
        in -> inputs.addObject().put("index", in.node().index).put("role", in.role()));
  }

  private static void write(Tuning tuning, Content content, ObjectNode json) {
    json.put("sql", content.mask(tuning.sql()));
    ArrayNode trials = json.putArray("trials");
    for (Trial trial : tuning.trials()) {
      trials
          .addObject()
          .put("number", trial.number())
          .put("phase", Units.words(trial.phase()))
          .put("status", Units.words(trial.status()))
          .put("seconds", Units.seconds(trial.time()))
          .put("original", trial.isOriginal())
          .put("winner", tuning.improved() && trial.recipe().equals(tuning.recipe()))
          .put("summary", content.mask(MaskedRecipe.line(trial.recipe())))
          .put("recipe", MaskedRecipe.of(trial.recipe()).toJson())
          .put("reason", content.mask(trial.reason()));
    }
  }

  private static String resource(String name) {
    try (InputStream in =
        name.startsWith(D3)
            ? Page.class.getClassLoader().getResourceAsStream(name)
            : Page.class.getResourceAsStream(name)) {
      if (in == null) {
        throw new ReplanException("Cannot draw a picture: " + name + " is not on the class path.");
      }
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new ReplanException("Cannot read " + name + ": " + e.getMessage(), e);
    }
  }
}
