package io.replan.pdw;

import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Takes hints and distribution clauses out of T-SQL and respells it, with no code of the product.
 */
final class Dialect {
  private static final Pattern TEXT =
      Pattern.compile("(?s)N?'(?:[^']|'')*+'|\\[(?:[^\\]]|]])*+]|--[^\n]*|/\\*.*?\\*/");

  private Dialect() {}

  static String withoutMovementHints(String tsql) {
    return tsql.replaceAll(
        "(?i)\\b(INNER|LEFT|RIGHT|FULL|OUTER) (REPLICATE|REDISTRIBUTE|REDUCE) JOIN", "$1 JOIN");
  }

  static String duckDb(String tsql) {
    List<String> texts = new ArrayList<>();
    String sql =
        TEXT.matcher(tsql)
            .replaceAll(
                match -> {
                  String text = match.group();
                  if (text.startsWith("--") || text.startsWith("/*")) {
                    return " ";
                  }
                  texts.add(
                      text.startsWith("[")
                          ? '"'
                              + text.substring(1, text.length() - 1)
                                  .replace("]]", "]")
                                  .replace("\"", "\"\"")
                              + '"'
                          : text.substring(text.indexOf('\'')));
                  return "§" + (texts.size() - 1) + "§";
                });
    sql =
        withoutMovementHints(sql)
            .replaceAll("(?s)\\sOPTION \\(.*", "")
            .replaceAll("^IF OBJECT_ID.* DROP TABLE", "DROP TABLE IF EXISTS")
            .replaceAll("^CREATE STATISTICS \\w+ ON (\\S+) \\((.*)\\)", "SELECT count($2) FROM $1")
            .replaceAll("^CREATE TABLE \\S*?(#\\w+)\nWITH .*\n", "CREATE TEMP TABLE $1 ")
            .replaceAll(
                "(?s)^(?!.*\\(SELECT TOP)(.*SELECT (?:DISTINCT )?)TOP (\\d+)(.*)", "$1$3 LIMIT $2")
            .replaceAll("#(\\w+)", "temp_$1")
            .replace("COUNT_BIG", "COUNT")
            .replace("DATETIME2", "TIMESTAMP")
            .replace("§ + §", "§ || §")
            .replaceAll("AVG\\(([\\w.]+)\\)", "(SUM($1) / COUNT($1))")
            .replace("CROSS APPLY", "CROSS JOIN LATERAL")
            .replaceAll(
                "OUTER APPLY (\\((?:[^()]|\\([^()]*\\))*\\) (?:AS )?\\w+)",
                "LEFT JOIN LATERAL $1 ON TRUE");
    return Pattern.compile("§(\\d+)§")
        .matcher(sql)
        .replaceAll(match -> Matcher.quoteReplacement(texts.get(Integer.parseInt(match.group(1)))));
  }
}
