package io.replan.pdw.internal.sql;

import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;

/** Writes names and text into T-SQL so that they stay names and text. */
public final class Names {
  private Names() {}

  public static String quote(String name) {
    return "[" + name.replace("]", "]]") + "]";
  }

  public static String quote(List<String> parts) {
    return parts.stream().map(p -> p.isEmpty() ? "" : quote(p)).collect(Collectors.joining("."));
  }

  /**
   * A string constant. T-SQL drops a backslash with the line break after it, so they are parted.
   */
  public static String literal(String text, boolean unicode) {
    String open = unicode ? "N'" : "'";
    return open + text.replace("'", "''").replaceAll("\\\\(?=[\r\n])", "\\\\' + " + open) + "'";
  }

  /** Text as a comment of one line. */
  public static String comment(String text) {
    return "-- " + text.replaceAll("\\R|\\p{Cntrl}", " ");
  }

  /** The form in which two names are compared. */
  public static String key(String name) {
    return name.toLowerCase(Locale.ROOT);
  }

  public static String last(List<String> parts) {
    return parts.isEmpty() ? "" : parts.get(parts.size() - 1);
  }
}
