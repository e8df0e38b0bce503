package io.replan.pdw.internal.sql;

import java.util.Set;
import java.util.stream.IntStream;

/** Decides which T-SQL may see other rows than it did, or run in another statement. */
public final class Risk {
  private static final Set<String> RANDOM =
      Set.of("NEWID", "RAND", "CRYPT_GEN_RANDOM", "TABLESAMPLE");

  /** Constant within one statement, but not from one statement to the next. */
  private static final Set<String> CLOCKS =
      Set.of(
          ("GETDATE GETUTCDATE SYSDATETIME SYSUTCDATETIME SYSDATETIMEOFFSET CURRENT_TIMESTAMP"
                  + " CURRENT_DATE")
              .split(" "));

  /** Keywords, operators and functions that fail on no row. */
  private static final Set<String> TOTAL =
      Set.of(
          ("AND OR NOT IS NULL IN BETWEEN LIKE CASE WHEN THEN ELSE END COLLATE ( ) , . = <> != < <="
                  + " > >= !< !> + - * ISNULL COALESCE NULLIF UPPER LOWER LTRIM RTRIM LEN")
              .split(" "));

  private static final Set<String> CHOOSES_ROWS = Set.of("TOP", "OFFSET", "OVER");

  private Risk() {}

  /** Whether it may answer differently for equal rows, as a user's own function may. */
  public static boolean variesByRow(Span span) {
    return IntStream.range(0, span.size())
        .anyMatch(i -> span.at(i).in(RANDOM) || (span.at(i - 1).is(".") && span.at(i + 1).is("(")));
  }

  /** Whether it gives the same answer in any statement. */
  public static boolean isDeterministic(Span span) {
    return !variesByRow(span)
        && span.stream().noneMatch(token -> token.in(CLOCKS) || token.text().startsWith("@@"));
  }

  /** Whether two runs give the same rows. */
  public static boolean isRepeatable(Span span) {
    return isDeterministic(span) && !span.has(CHOOSES_ROWS);
  }

  /** Whether an expression is deterministic, has no subquery and can fail on no row. */
  public static boolean isSafe(Span span) {
    for (int i = 0; i < span.size(); i++) {
      Token token = span.at(i);
      if (token.is("CAST") && span.at(i + 2).isLiteral() && span.at(i + 3).is("AS")) {
        i = span.tokens().skip(span.from() + i + 1) - span.from() - 1;
      } else if (!token.isLiteral()
          && !token.in(TOTAL)
          && !(token.isName() && !span.at(i + 1).is("("))) {
        return false;
      }
    }
    return isDeterministic(span);
  }
}
