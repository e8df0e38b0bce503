package io.replan.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.StringWriter;
import java.util.Collection;
import java.util.Map;
import java.util.stream.Stream;

/** What one use of the command gave. */
record Outcome(int code, String out, String err) {
  /** Runs the command. An argument that is a collection stands for its elements. */
  static Outcome replan(Object... args) {
    return replanWith(Map.of(), args);
  }

  static Outcome replanWith(Map<String, String> environment, Object... args) {
    var out = new StringWriter();
    var err = new StringWriter();
    String[] words =
        Stream.of(args)
            .flatMap(arg -> arg instanceof Collection<?> many ? many.stream() : Stream.of(arg))
            .map(Object::toString)
            .toArray(String[]::new);
    int code = Main.execute(new Console(out, err, environment), words);
    return new Outcome(code, out.toString(), err.toString());
  }

  Outcome prints(String... parts) {
    assertEquals(0, code, err);
    assertHas(out, parts);
    return this;
  }

  Outcome fails(int expected, String... parts) {
    assertEquals(expected, code, this::toString);
    assertHas(err, parts);
    assertFalse(err.contains("\tat "), err);
    return this;
  }

  Outcome hides(String secret) {
    assertFalse((out + err).contains(secret), this::toString);
    return this;
  }

  static void assertHas(String text, String... parts) {
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "no \"" + part + "\" in:\n" + text);
    }
  }
}
