package io.replan.pdw.internal.sql;

import java.util.Locale;
import java.util.Set;

/**
 * One token of T-SQL.
 *
 * @param end the offset after the token and its mark
 * @param mark what Replan has attached to the token to follow it through edits; empty if nothing
 */
public record Token(Kind kind, String text, int start, int end, String mark) {
  /** Stands for any position outside the text. */
  static final Token NONE = new Token(Kind.SYMBOL, "", 0, 0, "");

  private static final Set<String> RESERVED =
      Set.of(
          ("ALL ALTER AND ANY AS ASC BETWEEN BY CASE COLLATE CREATE CROSS CURRENT CURRENT_DATE"
                  + " CURRENT_TIMESTAMP CURRENT_USER DECLARE DEFAULT DELETE DESC DISTINCT DROP ELSE"
                  + " END ESCAPE EXCEPT EXEC EXECUTE EXISTS FETCH FOR FROM FULL GROUP HAVING IN"
                  + " INNER INSERT INTERSECT INTO IS JOIN LEFT LIKE MERGE NOT NULL ON OPTION OR"
                  + " ORDER OUTER OVER PERCENT PIVOT RIGHT SELECT SESSION_USER SET SOME SYSTEM_USER"
                  + " TABLE TABLESAMPLE THEN TOP UNION UNPIVOT UPDATE USER VALUES WHEN WHERE WITH")
              .split(" "));

  /** {@code QUOTED} is a name in brackets or double quotes. */
  public enum Kind {
    WORD,
    QUOTED,
    STRING,
    NUMBER,
    SYMBOL
  }

  /** Whether this is a keyword, in any case, or a symbol. */
  public boolean is(String word) {
    return text.equalsIgnoreCase(word);
  }

  /** Whether this is one of some upper-case words or symbols. */
  public boolean in(Set<String> words) {
    return words.contains(upper());
  }

  public String upper() {
    return text.toUpperCase(Locale.ROOT);
  }

  public boolean isName() {
    return kind == Kind.QUOTED || (kind == Kind.WORD && !in(RESERVED) && !text.startsWith("@"));
  }

  public boolean isLiteral() {
    return kind == Kind.STRING || kind == Kind.NUMBER;
  }

  /** A name or a string without its quotes. */
  public String value() {
    if (kind != Kind.QUOTED && kind != Kind.STRING) {
      return text;
    }
    String close = text.substring(text.length() - 1);
    int first = kind == Kind.STRING ? text.indexOf('\'') + 1 : 1;
    return text.substring(first, text.length() - 1).replace(close + close, close);
  }
}
