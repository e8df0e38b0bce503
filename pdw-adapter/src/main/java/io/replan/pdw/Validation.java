package io.replan.pdw;

import io.replan.Rewrite;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/**
 * What the server's own plan says about each edit.
 *
 * @param plan the edited plan, with the steps that the server now plans for it
 */
public record Validation(PdwPlan plan, List<Check> checks) {
  /** Whether the server's plan shows an edit. */
  public enum Verdict {
    CONFIRMED,
    CONTRADICTED,
    UNKNOWN
  }

  /** One edit, and the evidence. */
  public record Check(Rewrite rewrite, Verdict verdict, String reason) {
    @Override
    public String toString() {
      return rewrite + ": " + verdict.name().toLowerCase(Locale.ROOT) + ", " + reason;
    }
  }

  public Validation {
    checks = List.copyOf(checks);
  }

  @Override
  public String toString() {
    return checks.stream()
        .map(check -> "\n" + check)
        .collect(Collectors.joining("", "The server plans the statement.", ""));
  }
}
