package io.replan.pdw;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Damaged input gives a value or our own exception, and what is written can be read again. */
class FuzzTest {
  private static final int CASES = Integer.getInteger("replan.pdw.fuzz", 600);
  private static final List<String> PIECES =
      List.of(
          ("INNER LEFT JOIN ON REPLICATE REDUCE HASH OPTION ( ) , ; GO USE ' \" [ ] /* */ -- \n \u0001 . * = LABEL"
                  + " FORCE ORDER AND OR WITH AS SELECT FROM WHERE TOP () OPTION() UNION APPLY @x #t é 1")
              .split(" "));

  private static String damage(String text, String separators, Random random) {
    List<String> parts = new ArrayList<>(List.of(text.split(separators)));
    for (int i = random.nextInt(3); i >= 0; i--) {
      int at = random.nextInt(parts.size());
      switch (random.nextInt(4)) {
        case 0 -> parts.remove(at);
        case 1 -> parts.set(at, parts.get(random.nextInt(parts.size())));
        default -> parts.add(at, " " + PIECES.get(random.nextInt(PIECES.size())) + " ");
      }
    }
    return String.join("", parts);
  }

  @Test
  void hintsSurviveDamagedStatements() {
    int edits = 0;
    for (int seed = 0; seed < CASES; seed++) {
      Queries query = new Queries(seed);
      String hinted = query.sql.replace("INNER JOIN", "INNER REDUCE JOIN");
      String sql = damage(hinted, "(?<=\\s)", new Random(seed));
      edits += assertDoesNotThrow(() -> edit(sql, query), sql);
    }
    assertTrue(edits > CASES / 20, "only " + edits + " edits");
  }

  private static int edit(String sql, Queries query) {
    PdwPlan plan = PdwPlan.ofSql(sql);
    assertTrue(!plan.toString().isEmpty() && plan.toSql().equals(sql));
    int edits = 0;
    for (Rewrite rewrite : List.of(query.rewrite(), query.rewrite(), Rewrites.label("a'); --"))) {
      String text;
      try {
        text = plan.apply(rewrite).toSql();
      } catch (RefusedException refused) {
        continue;
      }
      if (!text.contains("#replan_")) {
        PdwPlan again = PdwPlan.ofSql(text);
        assertEquals(List.of(), again.notes(), text);
        assertEquals(text, again.toSql());
        edits++;
      }
    }
    return edits;
  }

  @Test
  void damagedPlansAndTablesLoadOrAreNamed() {
    int loaded = 0;
    for (int seed = 0; seed < CASES / 2; seed++) {
      String xml = damage(Plans.salesByRegion(true), "(?<=[\\s>])", new Random(seed));
      String tables =
          damage(
              Queries.tables().replace(";", " WITH (DISTRIBUTION = HASH(a));"),
              "(?<=[\\s(])",
              new Random(seed));
      loaded +=
          assertDoesNotThrow(
              () ->
                  loads(
                      () ->
                          PdwPlan.parse(xml)
                              .with(Plans.SHOP)
                              .predict("sales", Distribution.REPLICATE)),
              xml);
      assertDoesNotThrow(() -> loads(() -> Geometry.parse(tables)), tables);
    }
    assertTrue(loaded > CASES / 10);
  }

  private static int loads(Runnable load) {
    try {
      load.run();
      return 1;
    } catch (ReplanException named) {
      return 0;
    }
  }

  @Test
  void takesTheNestingThatTheServerDoes() {
    String sql = "SELECT k FROM t WHERE " + "(".repeat(40) + "k = 1" + " OR k = 2)".repeat(40);
    for (int depth = 0; depth < 32; depth++) {
      sql = "SELECT CASE WHEN (d.k > 0) THEN CAST((d.k) AS INT) END AS k FROM (" + sql + ") AS d";
    }
    assertEquals(List.of("t"), PdwPlan.ofSql(sql).tables());
  }

  @Test
  void takesLongListsAndManyTables() {
    String values =
        IntStream.range(0, 10_000).mapToObj(Integer::toString).collect(Collectors.joining(", "));
    String joins =
        IntStream.range(1, 60)
            .mapToObj(i -> " JOIN t%d ON t%1$d.k = t0.k%1$d".formatted(i))
            .collect(Collectors.joining());
    PdwPlan plan = PdwPlan.ofSql("SELECT t0.x FROM t0" + joins + " WHERE t0.x IN (" + values + ")");
    Plans.assertHas(
        plan.apply(Rewrites.joinOrder("t59 t0")).toSql(), "FROM t59 INNER JOIN t0", values);
  }
}
