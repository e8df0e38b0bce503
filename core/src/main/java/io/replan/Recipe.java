package io.replan;

import io.replan.internal.MaskedRecipe;
import io.replan.internal.Ops;
import io.replan.internal.RecipeJson;
import io.replan.internal.Step;
import io.replan.internal.TextFiles;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * Rewrites and session options to replay on a fresh plan of a query. Store this rather than a plan,
 * which freezes file lists, counts and passwords.
 */
public record Recipe(List<Rewrite> rewrites, Map<String, String> options) {
  /** Runs the query as it is. */
  public static final Recipe EMPTY = new Recipe(List.of(), Map.of());

  public Recipe {
    rewrites = List.copyOf(rewrites);
    options = Collections.unmodifiableMap(new TreeMap<>(options));
    for (Rewrite rewrite : rewrites) {
      if (!(rewrite instanceof Step)) {
        throw new RefusedException(
            "The custom edit "
                + rewrite
                + " is code, so a recipe cannot store it. Apply it after the recipe.");
      }
    }
  }

  public static Recipe of(Rewrite... rewrites) {
    return new Recipe(List.of(rewrites), Map.of());
  }

  public static Recipe load(Path file) {
    return TextFiles.parse(file, Recipe::parse);
  }

  public static Recipe parse(String json) {
    return RecipeJson.read(json);
  }

  /** This recipe with more rewrites at its end. */
  public Recipe then(Rewrite... more) {
    return new Recipe(Ops.concat(rewrites, List.of(more)), options);
  }

  /** This recipe with a session option set. */
  public Recipe option(String name, Object value) {
    Map<String, String> all = new TreeMap<>(options);
    all.put(name, value.toString());
    return new Recipe(rewrites, all);
  }

  public String toJson() {
    return RecipeJson.write(this);
  }

  /** Writes the recipe in one step: a reader sees the old file or the new one, never a part. */
  public void save(Path file) {
    TextFiles.write(file, toJson());
  }

  /** The JSON, with any secret masked. */
  @Override
  public String toString() {
    return MaskedRecipe.of(this).toJson().strip();
  }
}
