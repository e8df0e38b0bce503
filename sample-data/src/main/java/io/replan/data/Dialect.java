package io.replan.data;

import java.util.List;
import java.util.regex.Pattern;

/** Respells Presto's and Spark's SQL for Drill. The rules suit the TPC texts, not all of SQL. */
final class Dialect {
  private record Rule(Pattern from, String to) {
    Rule(String from, String to) {
      this(Pattern.compile(from, Pattern.CASE_INSENSITIVE), to);
    }
  }

  private static final List<Rule> RULES =
      List.of(
          // A request holds one statement, with no semicolon.
          new Rule("(?m)^\\s*--.*\\R", ""),
          new Rule("(?s)^\\s*create (?:or replace )?view (\\w+) as\\s(.*?);", "WITH $1 AS (\n$2)"),
          new Rule(";\\s*$", ""),
          // Literals.
          new Rule("\\bdecimal '([\\d.]+)'", "$1"),
          new Rule("\\bdate\\(('[\\d-]+')\\)", "DATE $1"),
          new Rule("\\binterval (\\d+) days?\\b", "INTERVAL '$1' DAY"),
          // Names that Drill reserves.
          new Rule("(?<![`'])\\b(value|returns)\\b(?![`'])", "`$1`"));

  private Dialect() {}

  static String respell(String sql) {
    String text = sql;
    for (Rule rule : RULES) {
      text = rule.from().matcher(text).replaceAll(rule.to());
    }
    return text.strip();
  }
}
