package io.replan.pdw;

import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rewrites.Staging;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;

/** A seeded query over small tables with NULL and repeated keys, and rewrites to try on it. */
final class Queries {
  private static final int TABLES = 5;

  private final Random random;
  private final List<String> aliases = new ArrayList<>();
  private final List<String> uniqueColumns = new ArrayList<>();
  private final List<String> where = new ArrayList<>();
  private final Set<Integer> tablesSeen = new HashSet<>();
  private final StringJoiner ctes = new StringJoiner(", ", "WITH ", "\n").setEmptyValue("");
  final String sql;

  Queries(long seed) {
    random = new Random(seed * 0x9E3779B97F4A7C15L);
    StringJoiner from = new StringJoiner(", ");
    int inputs = 2 + random.nextInt(4);
    while (aliases.size() < inputs) {
      int first = aliases.size();
      from.add(tree(chance(3) ? 1 : inputs - first));
      if (first > 0 && !chance(6)) {
        where.add(key(aliases.subList(0, first), aliases.subList(first, aliases.size())));
      }
    }
    for (int i = random.nextInt(3); i > 0; i--) {
      where.add(
          chance(6)
              ? "EXISTS (SELECT 1 FROM t0 z WHERE z.a = " + pick(aliases) + ".b)"
              : filter(aliases));
    }
    if (!uniqueColumns.isEmpty() && chance(3)) {
      where.add("COALESCE(" + pick(uniqueColumns) + ", 1) <> 2");
    }
    Collections.shuffle(where, random);
    String body =
        "\nFROM "
            + from
            + (where.isEmpty() ? "" : " -- tests\nWHERE " + String.join(" AND ", where));
    sql = ctes + select(body) + (chance(5) ? " OPTION (LABEL = 'mine')" : "");
  }

  /** T-SQL's CREATE TABLE statements; DuckDB takes them too. */
  static String tables() {
    StringBuilder script = new StringBuilder();
    for (int t = 0; t < TABLES; t++) {
      script.append(
          "CREATE TABLE dbo.t%1$d (a INT, b INT, v INT, s VARCHAR(20), u%1$d INT);\n".formatted(t));
    }
    return script.toString();
  }

  static String rows(long seed) {
    Random random = new Random(seed);
    StringBuilder script = new StringBuilder();
    List<String> numbers = List.of("NULL", "1", "1", "2", "2", "3", "4");
    List<String> texts = List.of("NULL", "'x'", "'x'", "'it''s'", "'];--'", "'é'");
    for (int t = 0; t < TABLES; t++) {
      script.append("DELETE FROM t").append(t).append(";");
      for (int row = random.nextInt(25) == 0 ? 0 : 6 + random.nextInt(5); row > 0; row--) {
        StringJoiner values = new StringJoiner(", ", "INSERT INTO t" + t + " VALUES (", ");");
        for (List<String> choices : List.of(numbers, numbers, numbers, texts, numbers)) {
          values.add(choices.get(random.nextInt(choices.size())));
        }
        script.append(values);
      }
    }
    return script.toString();
  }

  private String select(String body) {
    if (chance(3)) {
      return "SELECT " + (chance(3) ? pick(aliases) + ".v AS first, *" : "*") + body;
    } else if (chance(3)) {
      return "SELECT %s%s.a AS x, %s.s AS y"
              .formatted(chance(3) ? "DISTINCT " : "", pick(aliases), pick(aliases))
          + body;
    }
    String own = pick(aliases);
    String group = chance(4) ? "" : pick(aliases) + pick(List.of(".b", ".s"));
    StringJoiner items = new StringJoiner(", ");
    List<String> calls =
        List.of(
            "SUM(@.v)",
            "COUNT(*)",
            "COUNT(@.v)",
            "AVG(@.v)",
            "MIN(@.s)",
            "SUM(@.v * @.a + 1)",
            "SUM(COALESCE(@.v, 7))",
            "MAX(" + pick(aliases) + ".v)",
            "COUNT(DISTINCT " + pick(aliases) + ".a)");
    for (int i = 1 + random.nextInt(3); i > 0; i--) {
      items.add(pick(calls).replace("@", own) + " AS m" + i);
    }
    return group.isEmpty()
        ? "SELECT " + items + body
        : "SELECT "
            + group
            + " AS g, "
            + items
            + body
            + "\nGROUP BY "
            + group
            + (chance(4) ? " HAVING COUNT(*) > 1" : "");
  }

  private String tree(int size) {
    if (size == 1) {
      return input();
    }
    int first = aliases.size();
    int rightSize = size > 2 && chance(4) ? 2 : 1;
    String left = tree(size - rightSize);
    List<String> before = List.copyOf(aliases.subList(first, aliases.size()));
    if (rightSize == 1 && chance(9)) {
      String body =
          "(SELECT y.a, y.b, y.v, y.s FROM t1 y WHERE y.a = " + pick(before) + ".b) " + alias();
      return left + pick(List.of(" CROSS APPLY ", " OUTER APPLY ")) + body;
    }
    String right = rightSize == 1 ? input() : "(" + tree(rightSize) + ")";
    List<String> after = aliases.subList(first + before.size(), aliases.size());
    if (chance(14)) {
      return left + " CROSS JOIN " + right;
    }
    String on = chance(10) ? pick(before) + ".a < " + pick(after) + ".b" : key(before, after);
    if (chance(3)) {
      on +=
          " AND "
              + (chance(3) ? key(before, after) : filter(aliases.subList(first, aliases.size())));
    }
    String kind =
        pick(
            List.of(
                "JOIN",
                "JOIN",
                "INNER JOIN",
                "inner join",
                "LEFT JOIN",
                "LEFT OUTER JOIN",
                "RIGHT JOIN",
                "FULL JOIN"));
    return left + (chance(6) ? " /* next */ " : "\n  ") + kind + " " + right + " ON " + on;
  }

  private String input() {
    int table = random.nextInt(TABLES);
    String alias = alias();
    String query =
        chance(2)
            ? "SELECT a, b, COALESCE(v, 0) AS v, s FROM t" + table + " WHERE b IS NOT NULL"
            : "SELECT a, b, COUNT(*) AS v, MIN(s) AS s FROM t" + table + " GROUP BY a, b";
    if (chance(8)) {
      return "(" + query + ") AS " + alias;
    } else if (chance(10)) {
      ctes.add("c" + alias + " AS (" + query + ")");
      return "c" + alias + " " + alias;
    }
    boolean first = tablesSeen.add(table);
    if (first) {
      uniqueColumns.add("u" + table);
    } else {
      uniqueColumns.remove("u" + table);
    }
    return pick(List.of("t%d ", "dbo.t%d AS ", "[dbo].[t%d] ")).formatted(table) + alias;
  }

  private String alias() {
    aliases.add("r" + aliases.size());
    return aliases.get(aliases.size() - 1);
  }

  private String key(List<String> left, List<String> right) {
    List<String> numbers = List.of(".a", ".a", ".b");
    return chance(6)
        ? pick(left) + ".s = " + pick(right) + ".s"
        : pick(left) + pick(numbers) + " = " + pick(right) + pick(numbers);
  }

  private String filter(List<String> scope) {
    return pick(List.of(
            "@.v > 1",
            "@.v IS NULL",
            "@.b BETWEEN 1 AND 3",
            "(@.a = 1 OR $.b IS NULL)",
            "@.v <= $.v",
            "@.s <> 'it''s'",
            "COALESCE(@.v, 1) = 1",
            "10 / @.v > 2",
            "CASE WHEN @.a = 1 AND @.b = 1 THEN 0 ELSE 1 END = 1"))
        .replace("@", pick(scope))
        .replace("$", pick(scope));
  }

  Rewrite rewrite() {
    List<String> names = new ArrayList<>(aliases);
    Collections.shuffle(names, random);
    String table = names.get(0);
    return switch (random.nextInt(14)) {
      case 0, 1, 2, 3 ->
          Rewrites.joinOrder(order(names.subList(0, 2 + random.nextInt(names.size() - 1))));
      case 4 -> chance(2) ? Rewrites.broadcast(table) : Rewrites.broadcast(table, names.get(1));
      case 5 -> chance(2) ? Rewrites.repartition(table) : Rewrites.reduce(table);
      case 6 -> Rewrites.stage(table, pick(List.of(Staging.values())));
      case 7 -> Rewrites.stage(table, Staging.HASH, "b");
      case 8, 9 -> Rewrites.feedKeys(table, names.get(1));
      case 10 ->
          chance(2)
              ? Rewrites.label("it's")
              : Rewrites.joinMethod(table, pick(List.of(Op.Join.Method.values())));
      default -> Rewrites.pushAggregate(table);
    };
  }

  private String order(List<String> names) {
    if (names.size() == 1) {
      return names.get(0);
    }
    int cut = chance(3) ? 1 + random.nextInt(names.size() - 1) : names.size() - 1;
    return order(names.subList(0, cut)) + " (" + order(names.subList(cut, names.size())) + ")";
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  private <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }
}
