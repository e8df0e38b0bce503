package io.replan.cli;

import io.replan.ReplanException;
import io.replan.internal.TextFiles;
import java.nio.file.Path;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** A file that the user named, read once and told apart by its content. */
record Input(Path file, Kind kind, String text) {
  enum Kind {
    QUERY,
    DRILL_PLAN,
    PDW_PLAN
  }

  private static final Pattern COMMENT =
      Pattern.compile("(?s)[\\s;\uFEFF]++|(?:--|//)[^\\r\\n]*+|/\\*.*?\\*/");
  private static final Pattern STATEMENT =
      Pattern.compile(
          "(?i)\\(|(?:select|with|values|table|explain|use|set|declare|create|insert|update|delete"
              + "|merge|alter|drop|show|describe|analyze|refresh)\\b");
  private static final Pattern TEXT_PLAN = Pattern.compile("00-00\\s++Screen");
  private static final Pattern JSON_PLAN = Pattern.compile("\\{\\s*+\"++head\"++\\s*+:\\s*+\\{");

  static Input read(Path file) {
    return TextFiles.parse(file, text -> new Input(file, kindOf(text), text));
  }

  static Kind kindOf(String text) {
    int start = 0;
    for (Matcher skip = COMMENT.matcher(text); skip.region(start, text.length()).lookingAt(); ) {
      start = skip.end();
    }
    if (start == text.length()) {
      throw new ReplanException("the file is empty, or holds only comments");
    }
    char first = text.charAt(start);
    if (first == '<') {
      return Kind.PDW_PLAN;
    } else if (first == '{') {
      return Kind.DRILL_PLAN;
    }
    // A copy from a console may hold the EXPLAIN above its result.
    boolean explain = text.regionMatches(true, start, "explain", 0, "explain".length());
    boolean statement = STATEMENT.matcher(text).region(start, text.length()).lookingAt();
    if (statement && !explain) {
      return Kind.QUERY;
    } else if (TEXT_PLAN.matcher(text).find(start) || JSON_PLAN.matcher(text).find(start)) {
      return Kind.DRILL_PLAN;
    } else if (text.contains("<dsql_query")) {
      return Kind.PDW_PLAN;
    } else if (statement) {
      return Kind.QUERY;
    }
    throw new ReplanException(
        text.indexOf('\0') >= 0
            ? "not UTF-8 text; save it as UTF-8"
            : "not a query, a Drill plan or PDW's EXPLAIN XML: line "
                + text.substring(0, start + 1).lines().count()
                + " does not start with SELECT, WITH or another statement, with { or with <");
  }

  /** Does work on this file, and names the file in any error. */
  <T> T work(Supplier<T> work) {
    try {
      return work.get();
    } catch (RuntimeException e) {
      throw new ReplanException(file + ": " + Console.message(e), e);
    }
  }

  @Override
  public String toString() {
    return file.toString();
  }
}
