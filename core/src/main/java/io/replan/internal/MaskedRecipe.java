package io.replan.internal;

import io.replan.Recipe;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;

/** Writes a recipe for reports, where a secret in an option or in a piece of SQL must not show. */
public final class MaskedRecipe {
  private static final int FEW = 3;

  private MaskedRecipe() {}

  /** The recipe on one line. */
  public static String line(Recipe recipe) {
    return line(recipe, Integer.MAX_VALUE);
  }

  /** The same, but more than a few rewrites are only counted. */
  public static String brief(Recipe recipe) {
    return line(recipe, FEW);
  }

  private static String line(Recipe recipe, int most) {
    StringJoiner text = new StringJoiner(", ").setEmptyValue("the original");
    Recipe masked = of(recipe);
    if (masked.rewrites().size() > most) {
      text.add(masked.rewrites().size() + " rewrites");
    } else {
      masked.rewrites().forEach(rewrite -> text.add(rewrite.toString()));
    }
    masked.options().forEach((name, value) -> text.add(name + " = " + value));
    return text.toString();
  }

  /** A copy with every secret masked. */
  public static Recipe of(Recipe recipe) {
    Recipe masked = new Recipe(List.of(), Secrets.masked(recipe.options()));
    for (var rewrite : recipe.rewrites()) {
      Step step = (Step) rewrite;
      Map<String, String> arguments = new TreeMap<>(step.arguments());
      arguments.replaceAll((name, value) -> Secrets.mask(value, List.of()));
      masked =
          masked.then(arguments.equals(step.arguments()) ? step : new Step(step.kind(), arguments));
    }
    return masked;
  }
}
