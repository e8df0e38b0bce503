package io.replan.pdw.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The tokens from one index up to another. "Top level" means outside its own parentheses. */
public record Span(Tokens tokens, int from, int to) {
  public int size() {
    return to - from;
  }

  public boolean isEmpty() {
    return to <= from;
  }

  /** The token at a position within this span, or an empty one past its end. */
  public Token at(int position) {
    return position < 0 || position >= size() ? Token.NONE : tokens.get(from + position);
  }

  public Token last() {
    return at(size() - 1);
  }

  public Span with(int start, int end) {
    return new Span(tokens, start, Math.max(start, end));
  }

  /** This span without its first tokens. */
  public Span drop(int count) {
    return with(Math.min(from + count, to), to);
  }

  public Stream<Token> stream() {
    return IntStream.range(from, to).mapToObj(tokens::get);
  }

  public boolean has(Set<String> words) {
    return stream().anyMatch(token -> token.in(words));
  }

  public boolean contains(Span other) {
    return from <= other.from && other.to <= to;
  }

  /** The index of the first of these words at the top level, or {@code to}. */
  public int find(String... words) {
    Set<String> wanted = Set.of(words);
    for (int i = from; i < to; i = tokens.skip(i)) {
      if (tokens.get(i).in(wanted)) {
        return i;
      }
    }
    return to;
  }

  /** What the parentheses that open at an index hold; empty if none open there. */
  public Span inside(int index) {
    return tokens.get(index).is("(") ? with(index + 1, tokens.skip(index) - 1) : with(index, index);
  }

  /** The parts between top-level commas. */
  public List<Span> split() {
    List<Span> parts = new ArrayList<>();
    for (Span rest = this; !rest.isEmpty(); ) {
      int comma = rest.find(",");
      parts.add(with(rest.from, comma));
      rest = with(comma + 1, to);
    }
    return parts;
  }

  /** This span without the parentheses around all of it, unless they hold a subquery. */
  public Span unwrap() {
    Span inner = this;
    while (inner.at(0).is("(")
        && tokens.skip(inner.from) == inner.to
        && !inner.at(1).is("SELECT")) {
      inner = inside(inner.from);
    }
    return inner;
  }

  /** The conditions that AND joins. One that holds an OR keeps its parentheses, if it has any. */
  public List<Span> conjuncts() {
    Span inner = unwrap();
    List<Span> parts = new ArrayList<>();
    int start = inner.from;
    int cases = 0;
    boolean between = false;
    for (int i = inner.from; i < inner.to; i = tokens.skip(i)) {
      Token token = tokens.get(i);
      cases += token.is("CASE") ? 1 : token.is("END") ? -1 : 0;
      if (cases == 0 && token.is("OR")) {
        return List.of(this);
      } else if (cases == 0 && token.is("BETWEEN")) {
        between = true;
      } else if (cases == 0 && token.is("AND")) {
        if (!between) {
          parts.addAll(with(start, i).conjuncts());
          start = i + 1;
        }
        between = false;
      }
    }
    if (start == inner.from) {
      return isEmpty() ? List.of() : List.of(this);
    }
    parts.addAll(with(start, inner.to).conjuncts());
    return parts;
  }

  /** The parts of a dotted name, without quotes. A part that is left out is empty. */
  public List<String> parts() {
    List<String> parts = new ArrayList<>();
    for (int i = 0; i < size(); i++) {
      if (!at(i).is(".")) {
        parts.add(at(i).value());
      } else if (at(i - 1).is(".")) {
        parts.add("");
      }
    }
    return parts;
  }

  /** The text as written, with its comments and marks. */
  public String text() {
    return isEmpty() ? "" : tokens.text().substring(at(0).start(), last().end());
  }

  /** The text on one line, without comments and marks. */
  @Override
  public String toString() {
    StringBuilder line = new StringBuilder();
    for (int i = from; i < to; i++) {
      line.append(i > from && !tokens.gapBefore(i).isEmpty() ? " " : "");
      line.append(tokens.get(i).text());
    }
    return line.toString();
  }
}
