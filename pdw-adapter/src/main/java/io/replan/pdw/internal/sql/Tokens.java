package io.replan.pdw.internal.sql;

import io.replan.ReplanException;
import io.replan.pdw.internal.sql.Token.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** T-SQL text cut into tokens, with its parentheses paired. */
public final class Tokens {
  private static final int MAX_TOKENS = 300_000;
  private static final int MAX_NESTING = 200;

  private static final char MARK_OPEN = '\u0001';
  static final char MARK_CLOSE = '\u0002';
  private static final Pattern PLAIN =
      Pattern.compile(
          "(0[xX]\\p{XDigit}*+|\\$?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][+-]?\\d++)?)"
              + "|([\\p{L}_@#][\\p{L}\\p{M}\\p{N}_@#$]*+)|[<>!]=|<>|![<>]|::|(?s:.)");

  private final String text;
  private final List<Token> list = new ArrayList<>();
  private final Map<Integer, Integer> partners = new HashMap<>();

  private Tokens(String text, boolean marked) {
    this.text = text;
    Matcher plain = PLAIN.matcher(text);
    for (int at = skipBlank(0); at < text.length(); ) {
      if (list.size() == MAX_TOKENS) {
        throw new ReplanException("the T-SQL has more than " + MAX_TOKENS + " words and symbols");
      }
      at = skipBlank(read(at, plain, marked));
    }
    pair();
  }

  /** The tokens of text from outside. */
  public static Span of(String text) {
    return new Tokens(text, false).all();
  }

  /** The tokens of text that may hold marks. */
  public static Span ofMarked(String text) {
    return new Tokens(text, true).all();
  }

  /** Text that attaches a note to the token before it. No valid T-SQL looks like it. */
  public static String mark(String note) {
    return MARK_OPEN + note + MARK_CLOSE;
  }

  private Span all() {
    return new Span(this, 0, list.size());
  }

  private int read(int start, Matcher plain, boolean marked) {
    char c = text.charAt(start);
    Kind kind;
    int end;
    if (c == '[' || c == '"') {
      kind = Kind.QUOTED;
      end = closing(start, c == '[' ? ']' : '"');
    } else if (c == '\'' || ((c == 'N' || c == 'n') && text.startsWith("'", start + 1))) {
      kind = Kind.STRING;
      end = closing(text.indexOf('\'', start), '\'');
    } else if (Character.isISOControl(c) || !plain.region(start, text.length()).lookingAt()) {
      throw error("the control character U+%04X".formatted((int) c), start);
    } else {
      kind = plain.start(1) >= 0 ? Kind.NUMBER : plain.start(2) >= 0 ? Kind.WORD : Kind.SYMBOL;
      end = plain.end();
    }
    boolean hasMark = marked && end < text.length() && text.charAt(end) == MARK_OPEN;
    int after = hasMark ? text.indexOf(MARK_CLOSE, end) + 1 : end;
    String mark = hasMark ? text.substring(end + 1, after - 1) : "";
    list.add(new Token(kind, text.substring(start, end), start, after, mark));
    return after;
  }

  private int closing(int open, char close) {
    for (int at = text.indexOf(close, open + 1); at >= 0; at = text.indexOf(close, at + 2)) {
      if (at + 1 == text.length() || text.charAt(at + 1) != close) {
        return at + 1;
      }
    }
    throw error("an unclosed " + text.charAt(open), open);
  }

  private int skipBlank(int from) {
    int at = from;
    while (at < text.length()) {
      char c = text.charAt(at);
      if (Character.isWhitespace(c) || Character.isSpaceChar(c) || c == '\uFEFF') {
        at++;
      } else if (text.startsWith("--", at)) {
        while (at < text.length() && text.charAt(at) != '\n' && text.charAt(at) != '\r') {
          at++;
        }
      } else if (text.startsWith("/*", at)) {
        at = commentEnd(at);
      } else {
        break;
      }
    }
    return at;
  }

  /** T-SQL's block comments nest. */
  private int commentEnd(int start) {
    int depth = 0;
    for (int at = start; at < text.length(); ) {
      int change = text.startsWith("/*", at) ? 1 : text.startsWith("*/", at) ? -1 : 0;
      depth += change;
      at += change == 0 ? 1 : 2;
      if (depth == 0) {
        return at;
      }
    }
    throw error("an unclosed comment", start);
  }

  private void pair() {
    Deque<Integer> open = new ArrayDeque<>();
    for (int i = 0; i < list.size(); i++) {
      Token token = list.get(i);
      if (token.is("(")) {
        open.push(i);
        if (open.size() > MAX_NESTING) {
          throw error("more than " + MAX_NESTING + " nested parentheses", token.start());
        }
      } else if (token.is(")")) {
        if (open.isEmpty()) {
          throw error("a ) with no (", token.start());
        }
        partners.put(open.pop(), i);
      }
    }
    if (!open.isEmpty()) {
      throw error("an unclosed (", list.get(open.peek()).start());
    }
  }

  ReplanException error(String what, int offset) {
    long line = 1 + text.chars().limit(offset).filter(c -> c == '\n').count();
    return new ReplanException("the T-SQL has " + what + " on line " + line);
  }

  public String text() {
    return text;
  }

  /** The token at an index, or an empty one outside the text. */
  public Token get(int index) {
    return index < 0 || index >= list.size() ? Token.NONE : list.get(index);
  }

  /** The index after a token, or after the whole group if it opens one. */
  public int skip(int index) {
    return partners.getOrDefault(index, index) + 1;
  }

  /** The blanks and comments before a token. */
  public String gapBefore(int index) {
    return text.substring(
        get(index - 1).end(), index < list.size() ? get(index).start() : text.length());
  }

  /** The dotted name that starts at an index; empty if none does. */
  public Span name(int index) {
    int end = get(index).isName() ? index + 1 : index;
    while (end > index && get(end).is(".")) {
      end++;
      if (get(end).kind() == Kind.WORD || get(end).kind() == Kind.QUOTED || get(end).is("*")) {
        end++;
      }
    }
    return new Span(this, index, end);
  }
}
