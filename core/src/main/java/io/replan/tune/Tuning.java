package io.replan.tune;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.Recipe;
import io.replan.internal.Json;
import io.replan.internal.MaskedRecipe;
import io.replan.internal.Units;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.StringJoiner;

/**
 * What tuning one statement found.
 *
 * @param recipe the winner, or {@link Recipe#EMPTY} if the original stays
 * @param originalTime the original's median time; empty if it never finished
 * @param bestTime the winner's median time, or the original's if it stays
 * @param confirmed whether alternating runs confirmed the winner; one that was kept after an
 *     interrupt is not, nor a rescue for which no budget was left
 * @param rowsCompared whether the recipe is known to give the original's rows
 * @param spent how much of the budget was used
 * @param notes what to know before relying on the recipe
 */
public record Tuning(
    String sql,
    Recipe recipe,
    Optional<Duration> originalTime,
    Optional<Duration> bestTime,
    boolean confirmed,
    boolean rowsCompared,
    Duration spent,
    List<Trial> trials,
    List<String> notes) {

  public Tuning {
    trials = List.copyOf(trials);
    notes = List.copyOf(notes);
  }

  /** Whether a recipe beat the original. */
  public boolean improved() {
    return !recipe.equals(Recipe.EMPTY);
  }

  /** The original's time over the best time; empty if the original never finished. */
  public Optional<Double> speedup() {
    return originalTime.flatMap(
        from ->
            bestTime.map(to -> (double) Math.max(1, from.toNanos()) / Math.max(1, to.toNanos())));
  }

  /** The outcome in one sentence. */
  public String summary() {
    String original = originalTime.map(Units::time).orElse("did not finish");
    if (!improved()) {
      return "Kept the original (" + original + "): no candidate was shown to beat it.";
    }
    String best = bestTime.map(Units::time).orElse("an unknown time");
    return speedup()
            .map(x -> String.format(Locale.ROOT, "From %s to %s (%.2fx)", original, best, x))
            .orElse("Finishes in " + best + " where the original did not finish")
        + (rowsCompared ? ", with the same rows" : ", rows not verified")
        + (confirmed ? "." : ", speed not confirmed.");
  }

  /**
   * The record of every trial. It holds no secret and no value of the data, and so neither the SQL
   * nor the text of a failure or of a difference in rows.
   */
  public String toJson() {
    ObjectNode json = Json.MAPPER.createObjectNode();
    json.put("improved", improved()).put("confirmed", confirmed).put("rowsCompared", rowsCompared);
    json.put("originalSeconds", originalTime.map(Tuning::seconds).orElse(null));
    json.put("bestSeconds", bestTime.map(Tuning::seconds).orElse(null));
    json.put("spentSeconds", seconds(spent)).set("recipe", json(recipe));
    notes.forEach(json.putArray("notes")::add);
    ArrayNode list = json.putArray("trials");
    for (Trial trial : trials) {
      ObjectNode entry = list.addObject().put("number", trial.number());
      entry.put("phase", Units.words(trial.phase())).put("status", Units.words(trial.status()));
      entry.put("seconds", seconds(trial.time()));
      trial.queryId().ifPresent(id -> entry.put("queryId", id));
      if (!trial.reason().isEmpty()) {
        entry.put("reason", trial.reason());
      }
      entry.set("recipe", json(trial.recipe()));
    }
    return json.toPrettyString() + "\n";
  }

  private static double seconds(Duration time) {
    return Math.round(Units.seconds(time) * 1e4) / 1e4;
  }

  private static JsonNode json(Recipe recipe) {
    return Json.parse(MaskedRecipe.of(recipe).toJson());
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n").add(summary());
    if (improved()) {
      text.add("Recipe: " + MaskedRecipe.line(recipe));
    }
    notes.forEach(text::add);
    text.add("Trials, in " + Units.time(spent) + ":");
    trials.forEach(trial -> text.add(trial.toString()));
    return text.toString();
  }
}
