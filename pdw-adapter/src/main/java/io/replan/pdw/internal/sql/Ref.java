package io.replan.pdw.internal.sql;

import java.util.List;

/** A column's name where a query uses it, in the innermost SELECT around it. */
public record Ref(Span span, Block block) {
  public String column() {
    return span.last().value();
  }

  /** The table or alias before the column; empty if there is none. */
  public String qualifier() {
    List<String> parts = span.parts();
    return parts.size() < 2 ? "" : parts.get(parts.size() - 2);
  }

  @Override
  public String toString() {
    return span.toString();
  }
}
