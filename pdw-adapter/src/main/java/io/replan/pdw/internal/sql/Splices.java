package io.replan.pdw.internal.sql;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/** Changes to a text that leave the rest of it as written. A wider change hides those within it. */
public final class Splices {
  private record Splice(int start, int end, String text) {}

  private final List<Splice> splices = new ArrayList<>();

  public Splices replace(Span span, String text) {
    splices.add(new Splice(span.at(0).start(), span.last().end(), text));
    return this;
  }

  /** Replaces a span and the blanks before it. */
  public Splices remove(Span span, String remains) {
    boolean blank = span.tokens().gapBefore(span.from()).isBlank();
    int start = blank ? span.tokens().get(span.from() - 1).end() : span.at(0).start();
    splices.add(new Splice(start, span.last().end(), remains));
    return this;
  }

  public Splices after(Span span, String text) {
    int end = span.tokens().get(span.to() - 1).end();
    splices.add(new Splice(end, end, text));
    return this;
  }

  /** The text of a span with the changes that lie within it. */
  public String apply(Span span) {
    String source = span.tokens().text();
    StringBuilder result = new StringBuilder();
    int at = span.at(0).start();
    int end = span.last().end();
    splices.sort(
        Comparator.comparingInt(Splice::start)
            .thenComparing(splice -> splice.end() > splice.start())
            .thenComparingInt(splice -> -splice.end()));
    for (Splice splice : splices) {
      if (splice.start() >= at && splice.end() <= end) {
        append(result, source.substring(at, splice.start()));
        append(result, splice.text());
        at = splice.end();
      }
    }
    append(result, source.substring(at, end));
    return result.toString();
  }

  /** Keeps two words apart that a bracket or a star stood between. */
  private static void append(StringBuilder text, String more) {
    boolean glued =
        !text.isEmpty()
            && !more.isEmpty()
            && isWordPart(text.charAt(text.length() - 1))
            && isWordPart(more.charAt(0));
    text.append(glued ? " " : "").append(more);
  }

  private static boolean isWordPart(char c) {
    return Character.isLetterOrDigit(c) || "_#@$".indexOf(c) >= 0 || c == Tokens.MARK_CLOSE;
  }

  /** The comments of a span that would be lost if only some parts of it were kept. */
  public static String comments(Span span, Collection<Span> kept) {
    StringBuilder found = new StringBuilder();
    for (int i = span.from() + 1; i < span.to(); i++) {
      String gap = span.tokens().gapBefore(i);
      Span around = span.with(i - 1, i + 1);
      if (!gap.isBlank() && kept.stream().noneMatch(part -> part.contains(around))) {
        found.append(gap.strip()).append('\n');
      }
    }
    return found.toString();
  }
}
