package io.replan.pdw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Comparison;
import io.replan.QueryTimeoutException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.Rewrites.Staging;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;

/** Runs against a real server. It creates two small tables of its own and drops them. */
@EnabledIfEnvironmentVariable(named = "REPLAN_PDW_URL", matches = ".+")
class LiveTest {
  private static final String SUFFIX = UUID.randomUUID().toString().substring(0, 8);
  private static final String SALES = "replan_sales_" + SUFFIX;
  private static final String CUSTOMERS = "replan_customers_" + SUFFIX;
  private static final String SQL =
      "SELECT c.region, SUM(s.amount) AS total FROM %s s JOIN %s c ON s.customer = c.id GROUP BY c.region"
          .formatted(SALES, CUSTOMERS);
  private static final List<String> CREATED = new ArrayList<>();
  private static Pdw pdw;

  @BeforeAll
  static void createTables() {
    pdw =
        Pdw.at(System.getenv("REPLAN_PDW_URL"), System.getenv("REPLAN_PDW_PASSWORD"))
            .timeout(Duration.ofMinutes(5));
    String numbers =
        IntStream.range(0, 30)
            .mapToObj(i -> "SELECT " + i + " AS n")
            .collect(Collectors.joining(" UNION ALL ", "(", ")"));
    create(CUSTOMERS, "ROUND_ROBIN", "SELECT a.n AS id, a.n % 4 AS region FROM " + numbers + " a");
    create(
        SALES,
        "HASH(id)",
        "SELECT a.n * 30 + b.n AS id, NULLIF(a.n, 3) AS customer, b.n AS amount FROM "
            + numbers
            + " a CROSS JOIN "
            + numbers
            + " b");
  }

  private static void create(String table, String distribution, String query) {
    pdw.run("CREATE TABLE " + table + " WITH (DISTRIBUTION = " + distribution + ") AS " + query)
        .close();
    CREATED.add(table);
  }

  @AfterAll
  static void dropTables() {
    CREATED.forEach(table -> pdw.run("DROP TABLE " + table).close());
  }

  @Test
  void explainsWithTheCatalogsGeometry() {
    PdwPlan plan = pdw.explain(SQL);
    assertEquals(List.of(), plan.notes());
    assertEquals(Distribution.hash("id"), plan.geometry().distribution(SALES).orElseThrow());
    assertFalse(plan.movements().isEmpty());
  }

  @Test
  void eachRewriteIsAcceptedAndKeepsTheRows() {
    PdwPlan plan = pdw.explain(SQL);
    for (Rewrite rewrite :
        List.of(
            Rewrites.joinOrder("c s"),
            Rewrites.broadcast("c"),
            Rewrites.repartition("c"),
            Rewrites.reduce("s"),
            Rewrites.stage("s", Staging.HASH),
            Rewrites.pushAggregate("s"),
            Rewrites.feedKeys("c", "s"))) {
      Validation validation = pdw.validate(plan.apply(rewrite));
      assertNotEquals(
          Validation.Verdict.CONTRADICTED,
          validation.checks().get(0).verdict(),
          validation::toString);
      Comparison comparison = pdw.compare(plan, validation.plan(), 0);
      assertTrue(comparison.sameRows(), rewrite + ": " + comparison);
    }
  }

  @Test
  void theDmvsShowTheRun() {
    Actuals actuals = pdw.measure(pdw.explain(SQL));
    assertEquals(4, actuals.rows());
    assertTrue(
        actuals.steps().stream().anyMatch(step -> step.estimatedRows() >= 0 && step.rows() >= 0));
  }

  @Test
  void aLongQueryCanBeCancelled() {
    String slow =
        "SELECT COUNT_BIG(*) FROM %1$s a, %1$s b, %1$s c, %1$s d WHERE a.id + b.id <> c.id + d.id"
            .formatted(SALES);
    assertThrows(QueryTimeoutException.class, () -> pdw.timeout(Duration.ofSeconds(3)).run(slow));
  }
}
