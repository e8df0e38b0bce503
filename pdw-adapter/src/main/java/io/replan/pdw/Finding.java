package io.replan.pdw;

import io.replan.Rewrite;
import java.util.List;
import java.util.Optional;

/**
 * Something in a plan that is worth acting on.
 *
 * @param rewrites alternatives to try, each of which applies to the plan
 * @param script T-SQL for a lasting fix, to review; Replan never runs it
 */
public record Finding(Kind kind, String message, List<Rewrite> rewrites, Optional<String> script) {
  /** What was found. */
  public enum Kind {
    COSTLIEST_STEP,
    DEFAULT_EXTERNAL_ROWS,
    MISSING_STATISTICS,
    KEY_TYPES_DIFFER,
    REPLICATED_TABLE_MOVES,
    STALE_STATISTICS
  }

  public Finding {
    rewrites = List.copyOf(rewrites);
  }

  @Override
  public String toString() {
    StringBuilder text = new StringBuilder(message);
    rewrites.forEach(rewrite -> text.append("\n  try ").append(rewrite));
    script.ifPresent(sql -> text.append("\n  to review:\n").append(sql.indent(4).stripTrailing()));
    return text.toString();
  }
}
