package io.replan.pdw.internal.steps;

import io.replan.RefusedException;
import io.replan.pdw.Distribution;
import io.replan.pdw.Product;
import io.replan.pdw.internal.sql.Names;
import java.util.ArrayList;
import java.util.List;

/** T-SQL for lasting changes. It is written for review, and nothing in Replan runs it. */
public final class Scripts {
  private static final int LONGEST_NAME = 128;
  private static final int SYNAPSE_HASH_COLUMNS = 8;

  private Scripts() {}

  public static String redistribute(
      List<String> table, Distribution distribution, Product product) {
    int most = product == Product.APS ? 1 : SYNAPSE_HASH_COLUMNS;
    if (distribution.columns().size() > most) {
      throw new RefusedException(
          "%s hashes on at most %d of a table's columns.".formatted(product, most));
    }
    String name = Names.last(table);
    String old = Names.quote(derived(name, "_old"));
    List<String> copy = new ArrayList<>(table.subList(0, table.size() - 1));
    copy.add(derived(name, "_new"));
    StringBuilder script = new StringBuilder();
    script
        .append(
            Names.comment("Review first, and stop writes. The old table is kept as " + old + "."))
        .append('\n');
    script.append(
        "-- Partitions, other indexes, constraints, IDENTITY and permissions are not copied.\n");
    if (distribution.columns().size() > 1) {
      script.append("-- A hash on several columns needs DW_COMPATIBILITY_LEVEL = 50.\n");
    }
    script.append(
        "CREATE TABLE %s\nWITH (DISTRIBUTION = %s, CLUSTERED COLUMNSTORE INDEX)\nAS SELECT * FROM %s;\n"
            .formatted(Names.quote(copy), distribution.toSql(), Names.quote(table)));
    script.append(statistics(copy, distribution.columns()));
    script.append("RENAME OBJECT %s TO %s;\n".formatted(Names.quote(table), old));
    return script
        .append("RENAME OBJECT %s TO %s;\n".formatted(Names.quote(copy), Names.quote(name)))
        .toString();
  }

  static String statistics(List<String> table, List<String> columns) {
    StringBuilder script = new StringBuilder();
    for (String column : columns) {
      script.append(
          "CREATE STATISTICS %s ON %s (%s);\n"
              .formatted(
                  Names.quote(derived(column, "_stats")), Names.quote(table), Names.quote(column)));
    }
    return script.toString();
  }

  private static String derived(String name, String suffix) {
    return name.substring(0, Math.min(name.length(), LONGEST_NAME - suffix.length())) + suffix;
  }
}
