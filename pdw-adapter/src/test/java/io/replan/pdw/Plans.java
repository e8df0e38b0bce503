package io.replan.pdw;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.RefusedException;
import io.replan.Rewrite;
import java.util.List;

/** Synthetic plans in the form of the published ones. No server produced them. */
final class Plans {
  static final String SALES_BY_REGION =
      "SELECT c.region, SUM(s.amount) AS total FROM dbo.sales s JOIN dbo.customers c ON s.customer = c.id GROUP BY c.region";

  static final Geometry SHOP =
      Geometry.parse(
          """
          CREATE TABLE dbo.sales (id INT, customer INT, amount INT, note VARCHAR(20))
            WITH (DISTRIBUTION = HASH(id));
          CREATE TABLE dbo.customers (id INT, region VARCHAR(20)) WITH (DISTRIBUTION = ROUND_ROBIN);
          """);

  private Plans() {}

  static String xml(String statement, String... steps) {
    return "<dsql_query number_nodes=\"2\" number_distributions=\"60\">\n<sql>%s</sql>\n<dsql_operations total_cost=\"0\">\n%s\n</dsql_operations>\n</dsql_query>\n"
        .formatted(escape(statement), String.join("\n", steps));
  }

  static String step(String type, String content) {
    return "<dsql_operation operation_type=\"" + type + "\">" + content + "</dsql_operation>";
  }

  static String cost(double cost, double rows) {
    return "<operation_cost cost=\"%s\" average_rowsize=\"10\" output_rows=\"%s\"/>"
        .formatted(cost, rows);
  }

  static String move(String type, int temp, double cost, double rows, String key, String sql) {
    return step(
        type,
        cost(cost, rows)
            + "<source_statement>%s</source_statement><destination_table>[TEMP_ID_%d]</destination_table>"
                .formatted(escape(sql), temp)
            + (key.isEmpty() ? "" : "<shuffle_columns>" + key + ";</shuffle_columns>"));
  }

  /** A move of all of a table's listed columns. */
  static String moveTable(String type, int temp, String table, String key, String... columns) {
    List<String> items =
        List.of(columns).stream().map(c -> "[T1_1].[%1$s] AS [%1$s]".formatted(c)).toList();
    return move(
        type,
        temp,
        1,
        100,
        key,
        "SELECT " + String.join(", ", items) + " FROM [shop].[dbo].[" + table + "] AS T1_1");
  }

  static String returns(String sql) {
    return step(
        "RETURN",
        "<location distribution=\"AllDistributions\"/><select>" + escape(sql) + "</select>");
  }

  /** Broadcasts customers or sales, joins, and shuffles partial sums for the GROUP BY. */
  static String salesByRegion(boolean movesCustomers) {
    String temp = "[tempdb].[dbo].[TEMP_ID_1]";
    return xml(
        SALES_BY_REGION,
        movesCustomers
            ? moveTable("BROADCAST_MOVE", 1, "customers", "", "id", "region")
            : moveTable("BROADCAST_MOVE", 1, "sales", "", "customer", "amount"),
        move(
            "SHUFFLE_MOVE",
            2,
            3,
            20,
            "col",
            ("SELECT [T1_1].[region] AS [col], [T1_1].[col] AS [col1] FROM (SELECT SUM([T2_1].[amount]) AS [col], [T2_2].[region] AS [region]"
                    + " FROM %s AS T2_1 INNER JOIN %s AS T2_2 ON ([T2_1].[customer] = [T2_2].[id]) GROUP BY [T2_2].[region]) AS T1_1"
                    + " OPTION (MAXDOP 1, MIN_GRANT_PERCENT = [MIN_GRANT], DISTRIBUTED_MOVE(N''))")
                .formatted(
                    movesCustomers ? "[shop].[dbo].[sales]" : temp,
                    movesCustomers ? temp : "[shop].[dbo].[customers]")),
        returns(
            "SELECT [T1_1].[col] AS [col], SUM([T1_1].[col1]) AS [col1] FROM [tempdb].[dbo].[TEMP_ID_2] AS T1_1 GROUP BY [T1_1].[col]"));
  }

  private static String escape(String text) {
    return text.replace("&", "&amp;").replace("<", "&lt;");
  }

  static void assertHas(Object text, String... parts) {
    for (String part : parts) {
      assertTrue(text.toString().contains(part), () -> "no \"" + part + "\" in:\n" + text);
    }
  }

  static void assertRefused(PdwPlan plan, Rewrite rewrite, String... parts) {
    String message = assertThrows(RefusedException.class, () -> plan.apply(rewrite)).getMessage();
    assertHas(message, rewrite + ": ");
    assertHas(message, parts);
  }
}
