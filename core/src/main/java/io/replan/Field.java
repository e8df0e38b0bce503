package io.replan;

/**
 * A column of a result.
 *
 * @param name the name, as the engine gives it
 * @param type the engine's own name for the type, such as {@code VARDECIMAL(15, 2)}
 */
public record Field(String name, String type) {
  @Override
  public String toString() {
    return name + " " + type;
  }
}
