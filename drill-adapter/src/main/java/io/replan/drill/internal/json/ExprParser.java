package io.replan.drill.internal.json;

import io.replan.ReplanException;
import io.replan.internal.Exprs;
import io.replan.model.Expr;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** Parses Drill's expression syntax. */
public final class ExprParser {
  /** How deep calls and brackets may nest. */
  public static final int MAX_DEPTH = 3000;

  /** Binary operators, loosest first. */
  private static final List<Map<String, String>> LEVELS =
      List.of(
          Map.of("or", Exprs.OR, "OR", Exprs.OR, "Or", Exprs.OR),
          Map.of("and", Exprs.AND, "AND", Exprs.AND),
          Map.of("==", "equal", "=", "equal", "<>", "not_equal", "!=", "not_equal"),
          Map.of(
              ">=",
              "greater_than_or_equal_to",
              "<=",
              "less_than_or_equal_to",
              ">",
              "greater_than",
              "<",
              "less_than"),
          Map.of("+", "add", "-", "subtract"),
          Map.of("*", "multiply", "/", "divide", "%", "modulo"),
          Map.of("^", "xor"));

  /** Turns a name, and the path after it, into a reference. */
  public interface Resolver {
    Expr resolve(String name, List<Object> path);
  }

  private enum Kind {
    WORD,
    NUMBER,
    TEXT,
    NAME,
    SYMBOL,
    END
  }

  private final String text;
  private final Resolver resolver;
  private int position;
  private int depth;
  private Kind kind = Kind.END;
  private String token = "";

  private ExprParser(String text, Resolver resolver) {
    this.text = text;
    this.resolver = resolver;
  }

  public static Expr parse(String text, Resolver resolver) {
    ExprParser parser = new ExprParser(text, resolver);
    parser.advance();
    Expr expr = parser.expression(0);
    parser.require(parser.kind == Kind.END, "the end");
    return expr;
  }

  private Expr expression(int level) {
    int outer = depth;
    deepen();
    Expr left = unary();
    for (int found = level(); found >= level; found = level()) {
      deepen();
      String function = Objects.requireNonNull(LEVELS.get(found).get(take()));
      left = Expr.call(function, left, expression(found + 1));
    }
    depth = outer;
    return left;
  }

  private void deepen() {
    if (++depth > MAX_DEPTH) {
      throw new ReplanException(
          "an expression nests deeper than the limit of " + MAX_DEPTH + " levels");
    }
  }

  private int level() {
    boolean possible = kind == Kind.WORD || (kind == Kind.SYMBOL && !",)".contains(token));
    for (int i = 0; possible && i < LEVELS.size(); i++) {
      if (LEVELS.get(i).containsKey(token)) {
        return i;
      }
    }
    return -1;
  }

  private Expr unary() {
    if (accept("-")) {
      return kind == Kind.NUMBER ? number("-") : Expr.call("negative", atom());
    } else if (accept("+")) {
      return number("");
    }
    return accept("!") ? Expr.call("not", atom()) : atom();
  }

  private Expr number(String sign) {
    require(kind == Kind.NUMBER, "a number");
    String digits = sign + take();
    boolean whole =
        digits.length() <= 20
            && digits.indexOf('.') < 0
            && digits.indexOf('e') < 0
            && digits.indexOf('E') < 0
            && (digits.length() < 19 || new BigInteger(digits).bitLength() < Long.SIZE);
    return new Expr.Literal(whole ? Expr.Literal.Type.INTEGER : Expr.Literal.Type.DOUBLE, digits);
  }

  private Expr atom() {
    if (kind == Kind.NUMBER) {
      return number("");
    } else if (kind == Kind.TEXT) {
      return Expr.of(take());
    } else if (kind == Kind.NAME) {
      return reference(take());
    } else if (accept("(")) {
      return then(expression(0), ")");
    }
    require(kind == Kind.WORD, "a value");
    String word = take();
    switch (word) {
      case "true", "false":
        return new Expr.Literal(Expr.Literal.Type.BOOLEAN, word);
      case "NULL":
        return Expr.NULL;
      case "if":
        return conditional();
      case "case":
        expect("when");
        return conditional();
      case "cast":
        expect("(");
        return then(new Expr.Cast(then(expression(0), "as"), type()), ")");
      default:
        return accept("(") ? call(word) : reference(word);
    }
  }

  /** Drill lets each further branch overwrite the first, so only one is accepted. */
  private Expr conditional() {
    Expr condition = then(expression(0), "then");
    Expr value = then(expression(0), "else");
    require(!(kind == Kind.WORD && token.equals("if")), "a bracket, as Drill misreads else if");
    return Expr.call("if", condition, value, then(expression(0), "end"));
  }

  private String type() {
    require(kind == Kind.WORD, "a type");
    String type = take().toUpperCase(Locale.ROOT);
    if (accept("(")) {
      type += "(" + index() + (accept(",") ? ", " + index() : "") + ")";
      expect(")");
    }
    return accept("repeat") ? type + " repeat" : type;
  }

  private Expr call(String name) {
    List<Expr> args = new ArrayList<>();
    if (!accept(")")) {
      do {
        args.add(expression(0));
      } while (accept(","));
      expect(")");
    }
    return new Expr.Call(name.equalsIgnoreCase("repeat") ? "repeat" : name, args);
  }

  private Expr reference(String name) {
    List<Object> path = new ArrayList<>();
    while (true) {
      if (accept(".")) {
        require(kind == Kind.NAME || kind == Kind.WORD, "a field name");
        path.add(take());
      } else if (accept("[")) {
        path.add(index());
        expect("]");
      } else {
        return resolver.resolve(name, path);
      }
    }
  }

  private int index() {
    require(kind == Kind.NUMBER && token.matches("\\d{1,9}"), "a whole number");
    return Integer.parseInt(take());
  }

  private Expr then(Expr parsed, String expected) {
    expect(expected);
    return parsed;
  }

  private void expect(String expected) {
    require(accept(expected), expected);
  }

  private boolean accept(String expected) {
    boolean found = (kind == Kind.SYMBOL || kind == Kind.WORD) && token.equals(expected);
    if (found) {
      advance();
    }
    return found;
  }

  private void require(boolean met, String expected) {
    if (!met) {
      throw new ReplanException("an expression needs " + expected + " near character " + position);
    }
  }

  private String take() {
    String taken = token;
    advance();
    return taken;
  }

  private char at(int index) {
    return index < text.length() ? text.charAt(index) : '\0';
  }

  private static boolean isDigit(char c) {
    return c >= '0' && c <= '9';
  }

  private static boolean isLetter(char c) {
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_' || c == '$';
  }

  private void skipDigits() {
    while (isDigit(at(position))) {
      position++;
    }
  }

  private void advance() {
    while (Character.isWhitespace(at(position))) {
      position++;
    }
    int start = position;
    char first = at(position++);
    if (start >= text.length()) {
      kind = Kind.END;
      token = "";
      return;
    } else if (first == '\'' || first == '`') {
      kind = first == '`' ? Kind.NAME : Kind.TEXT;
      token = quoted(first);
      return;
    } else if (isLetter(first)) {
      kind = Kind.WORD;
      while (isLetter(at(position)) || isDigit(at(position))) {
        position++;
      }
    } else if (isDigit(first)) {
      kind = Kind.NUMBER;
      scanNumber();
    } else {
      kind = Kind.SYMBOL;
      boolean pair =
          (at(position) == '=' && "=!<>".indexOf(first) >= 0)
              || (first == '<' && at(position) == '>');
      position += pair ? 1 : 0;
    }
    token = text.substring(start, position);
  }

  private void scanNumber() {
    skipDigits();
    if (at(position) == '.') {
      position++;
      skipDigits();
    }
    if (at(position) == 'e' || at(position) == 'E') {
      position += at(position + 1) == '+' || at(position + 1) == '-' ? 2 : 1;
      require(isDigit(at(position)), "an exponent");
      skipDigits();
    }
  }

  private String quoted(char quote) {
    StringBuilder value = new StringBuilder();
    while (true) {
      require(position < text.length(), "a closing " + quote);
      char c = at(position++);
      if (c == quote) {
        return value.toString();
      } else if (c == '\\') {
        c = at(position++);
        require(c == quote || c == '\\', "a doubled backslash");
      }
      value.append(c);
    }
  }
}
