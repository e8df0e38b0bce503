package io.replan.data;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Loads a benchmark's numbered queries from the class path. */
final class QueryTexts {
  private QueryTexts() {}

  /**
   * Loads {@code folder/q1.sql} and so on as {@code q01} and so on.
   *
   * @param twoPart the numbers that have an {@code a} and a {@code b} text
   * @param artifact the Maven artifact that holds the folder, for the error if it is missing
   */
  static Map<String, String> load(String folder, int count, Set<Integer> twoPart, String artifact) {
    Map<String, String> queries = new LinkedHashMap<>();
    for (int number = 1; number <= count; number++) {
      for (String part : twoPart.contains(number) ? List.of("a", "b") : List.of("")) {
        String sql = read(folder + "/q" + number + part + ".sql", artifact);
        queries.put((number < 10 ? "q0" : "q") + number + part, Dialect.respell(sql));
      }
    }
    return Collections.unmodifiableMap(queries);
  }

  private static String read(String resource, String artifact) {
    try (InputStream in = QueryTexts.class.getClassLoader().getResourceAsStream(resource)) {
      if (in == null) {
        throw new IllegalStateException(
            resource + " is not on the class path; add the dependency " + artifact);
      }
      return new String(in.readAllBytes(), StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot read " + resource + " from " + artifact, e);
    }
  }
}
