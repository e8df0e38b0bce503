package io.replan.drill.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/** Drill's report of an error: a message, often an empty one, with a stack trace and its causes. */
record ErrorText(String full) {
  private static final Pattern NOISE =
      Pattern.compile(
          "\\s*(\\.\\.\\. ?\\d+ more|at \\S+\\(.*\\).*|[\\w.$<>/]+\\(\\):-?\\d+|\\.{3,}.*"
              + "|Fragment:? \\d+:\\d+|Please, refer to logs.*|\\[Error Id: .*|)");

  /** Copies of the query, which may be long, or cut in the middle of a secret, and token lists. */
  private static final Pattern ECHO =
      Pattern.compile(
          "(?s)(?<=\\[)Source: .*?; (?=line: \\d)|(SQL Query: |Was expecting).*?"
              + "(?=\\[Error Id: |\\n\\s*at \\S+\\(|\\n[^\\n]*\\(\\):\\d|\\z)");

  private static final Pattern EXCEPTION_CLASS =
      Pattern.compile("^(Caused [Bb]y:? )?\\(?(?:[a-z][\\w]*\\.)+([A-Z][\\w$]*)\\)?:? ?");

  static Optional<ErrorText> ofProfile(JsonNode profile) {
    return of(profile.path("verboseError").asText(profile.path("error").asText("")));
  }

  static Optional<ErrorText> ofResponse(JsonNode facts) {
    var trace = new StringJoiner("\n");
    facts.path("stackTrace").forEach(line -> trace.add(line.asText()));
    return of(trace.length() > 0 ? trace.toString() : facts.path("errorMessage").asText(""));
  }

  private static Optional<ErrorText> of(String text) {
    return text.isBlank() ? Optional.empty() : Optional.of(new ErrorText(text));
  }

  ErrorText masked(UnaryOperator<String> mask) {
    return new ErrorText(mask.apply(full));
  }

  /** The lines that say something, each once. */
  String summary() {
    var summary = new StringBuilder();
    String text = ECHO.matcher(full).replaceAll("");
    for (String line : text.lines().filter(l -> !NOISE.matcher(l).matches()).limit(200).toList()) {
      var named = EXCEPTION_CLASS.matcher(line.strip());
      boolean isException = named.find();
      String said = isException ? line.strip().substring(named.end()) : line.strip();
      String news = said.isEmpty() && isException ? named.group(2) : said;
      if (summary.indexOf(news) < 0) {
        boolean telling = isException && !said.isEmpty() && !named.group(2).equals("Exception");
        summary.append(telling ? named.group(2) + ": " : "");
        summary.append(news).append('\n');
      }
    }
    return summary.toString().replace("Drill Remote Exception\n", "").strip();
  }
}
