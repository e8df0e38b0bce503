package io.replan.drill;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Queries with every kind of join, and with subqueries, aggregates, unions, windows and stars. */
final class RandomQueries {
  private final List<String> tables;
  private final Random random;

  RandomQueries(List<String> tables, Random random) {
    this.tables = tables;
    this.random = random;
  }

  private String pick(String... choices) {
    return choices[random.nextInt(choices.length)];
  }

  private boolean chance(int oneIn) {
    return random.nextInt(oneIn) == 0;
  }

  /** The last table is empty, and is seldom picked. */
  private String table() {
    return tables.get(chance(25) ? tables.size() - 1 : random.nextInt(tables.size() - 1));
  }

  private String input() {
    return switch (random.nextInt(14)) {
      case 0 ->
          "(select min(id) id, a, max(b) b, min(s) s, sum(v) v from " + table() + " group by a)";
      case 1 ->
          "(select id, a, b, s, v from "
              + table()
              + " union all select id, a, b, s, v from "
              + table()
              + ")";
      case 2 ->
          "(select id, a, b + 1 b, coalesce(s, 'x1') s, 7 v from " + table() + " where v < 15)";
      case 3 -> "(select id, a, b, s, v from " + table() + " order by id limit 9)";
      case 4 -> "(select id, a, b, s, sum(v) over (partition by a) v from " + table() + ")";
      case 5 ->
          "(select x.id, x.a, y.b, y.s, coalesce(y.v, 3) v from "
              + table()
              + " x "
              + pick("join", "left join")
              + " "
              + table()
              + " y on x.b = y.a)";
      default -> table();
    };
  }

  private String column(int inputs, String... names) {
    return "q" + random.nextInt(inputs) + "." + pick(names);
  }

  private String condition(int inputs) {
    String x = column(inputs, "a", "b", "v");
    return switch (random.nextInt(11)) {
      case 0 -> x + " is null";
      case 1 ->
          "("
              + x
              + " < 3 and "
              + column(inputs, "v")
              + " > 4 or "
              + x
              + " > 3 and "
              + column(inputs, "s")
              + " <> 'x1')";
      case 2 ->
          column(inputs, "a", "b")
              + " in (select "
              + pick("a", "b")
              + " from "
              + table()
              + " where v > 5)";
      case 3 ->
          pick("", "not ")
              + "exists (select 1 from "
              + table()
              + " e where e.a = "
              + column(inputs, "a", "b")
              + " and e.v > 9)";
      case 4 -> x + " + 1 <= " + column(inputs, "v");
      case 5 -> "100 / (" + column(inputs, "v") + " + 1) > 6";
      case 6 -> column(inputs, "v") + " < (select max(v) from " + table() + ")";
      case 7 -> "coalesce(" + column(inputs, "b", "v") + ", 0) < 8";
      default -> x + pick(" < ", " > ", " <> ") + (1 + random.nextInt(5));
    };
  }

  private String link(int i) {
    String own = "q" + i;
    return switch (random.nextInt(12)) {
      case 0 -> column(i, "s") + " = " + own + ".s and " + column(i, "a") + " = " + own + ".a";
      case 1 -> column(i, "b") + " is not distinct from " + own + ".b";
      case 2 -> column(i, "b") + " + 1 = " + own + ".b";
      case 3 -> column(i, "a", "b") + " = " + own + ".a and " + own + ".v > 3";
      default -> column(i, "a", "b", "id") + " = " + own + "." + pick("a", "b");
    };
  }

  /** Scalar subqueries, of which most read one table or one join. */
  private String totals() {
    int inputs = 1 + random.nextInt(2);
    String from =
        " from " + table() + " q0" + (inputs == 1 ? "" : " join " + table() + " q1 on " + link(1));
    Supplier<String> total =
        () ->
            "(select %s(%s) t%s%s)"
                .formatted(
                    pick("count", "sum", "min", "max", "avg"),
                    pick("1", column(inputs, "v", "b"), "60 / (q0.v + 1)"),
                    from,
                    chance(5) ? "" : " where " + condition(inputs));
    return switch (random.nextInt(3)) {
      case 0 -> "select * from %s x, %s y, %s z".formatted(total.get(), total.get(), total.get());
      case 1 -> "select id, %s x, %s y from %s".formatted(total.get(), total.get(), table());
      default ->
          "select o.id, %s x from %s o where o.v > %s and o.b < %s"
              .formatted(total.get(), table(), total.get(), total.get());
    };
  }

  String next() {
    if (chance(10)) {
      return totals();
    }
    int inputs = 2 + random.nextInt(3);
    StringBuilder from = new StringBuilder(" from " + input() + " q0");
    for (int i = 1; i < inputs; i++) {
      from.append(
          chance(12)
              ? " join "
                  + table()
                  + " q"
                  + i
                  + " on "
                  + column(i, "a")
                  + " = q"
                  + i
                  + ".a or "
                  + column(i, "id")
                  + " = q"
                  + i
                  + ".b"
              : pick(
                      " join ",
                      " join ",
                      " join ",
                      " join ",
                      " left join ",
                      " left join ",
                      " right join ",
                      " full join ")
                  + input()
                  + " q"
                  + i
                  + " on "
                  + link(i));
    }
    for (int i = 0, count = random.nextInt(3); i < count; i++) {
      from.append(i == 0 ? " where " : " and ").append(condition(inputs));
    }
    String all =
        IntStream.range(0, inputs)
            .mapToObj(i -> "q" + i + "." + pick("id", "s", "v", "a"))
            .collect(Collectors.joining(", "));
    String key = column(inputs, "a", "s", "b");
    String value = column(inputs, "v", "b");
    return switch (random.nextInt(9)) {
      case 0 -> "select *" + from;
      case 1 -> "select q0.*, " + column(inputs, "v") + " * 0.5 half" + from;
      case 2, 3 ->
          "select "
              + key
              + " k, count(*) n, sum("
              + value
              + ") t, count("
              + value
              + ") c, max("
              + column(inputs, "v")
              + ") m"
              + from
              + " group by "
              + key
              + pick("", " order by k");
      case 4 -> "select count(*) n, avg(" + value + ") m" + from;
      case 5 ->
          "select "
              + all
              + from
              + " order by "
              + pick("1", "1 desc", "2, 1")
              + " limit "
              + (1 + random.nextInt(12))
              + pick("", " offset 2");
      case 6 -> "select distinct " + all + from;
      default -> "select " + all + from;
    };
  }
}
