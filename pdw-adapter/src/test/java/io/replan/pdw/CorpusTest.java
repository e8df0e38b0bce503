package io.replan.pdw;

import static io.replan.pdw.Distribution.REPLICATE;
import static io.replan.pdw.Distribution.ROUND_ROBIN;
import static io.replan.pdw.Distribution.hash;
import static io.replan.pdw.Plans.assertHas;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.replan.ReplanException;
import io.replan.Rewrites;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Published plans of real servers, which lie outside the repository. */
class CorpusTest {
  private static final Path FOLDER =
      Path.of(System.getProperty("replan.shared", "shared"), "pdw", "plans");

  @BeforeAll
  static void needsThePlans() {
    assumeTrue(Files.isDirectory(FOLDER), "the published plans are absent");
  }

  private static List<Path> files(String prefix) throws IOException {
    try (Stream<Path> files =
        Files.list(prefix.startsWith("f") ? FOLDER.resolve("fragments") : FOLDER)) {
      return files
          .filter(f -> f.getFileName().toString().matches(prefix + ".*\\.xml"))
          .sorted()
          .toList();
    }
  }

  private static PdwPlan plan(String number) throws IOException {
    return PdwPlan.read(files(number).get(0));
  }

  @Test
  void everyPlanLoadsAndEveryMovementHasItsReader() throws IOException {
    assertEquals(19, files("").size());
    int movements = 0;
    for (Path file : files("")) {
      PdwPlan plan = PdwPlan.read(file);
      boolean damaged = file.getFileName().toString().matches("03.*|.*damaged.*");
      assertEquals(damaged ? 1 : 0, plan.notes().size(), file + " " + plan.notes());
      assertEquals(plan.statement(), plan.toSql());
      assertFalse(plan.tables().isEmpty(), file::toString);
      assertFalse(plan.root().inputs().isEmpty());
      for (Movement movement : plan.movements()) {
        assertHas(movement.neededBy(), "step " + movement.consumer().orElseThrow().number());
        movements++;
      }
    }
    assertEquals(21, movements);
    assertEquals(4, plan("02").viewCandidates().size());
  }

  @Test
  void eachFragmentLoadsOrNamesItsDamage() throws IOException {
    assertEquals(plan("01").movements().toString(), plan("f01").movements().toString());
    assertEquals(plan("11").movements().toString(), plan("f02").movements().toString());
    assertEquals(List.of("Sale_Heap.CustomerId"), plan("f03").movements().get(0).key());
    assertHas(plan("f07").notes(), "step 1 is not analysed");
    Map.of("f04", "excerpt", "f05", "excerpt", "f06", "cut off", "f08", "excerpt", "f09", "cut off")
        .forEach(
            (name, damage) ->
                assertHas(assertThrows(ReplanException.class, () -> plan(name)), damage));
  }

  @Test
  void theFactTableIsAtOddsWithTheGroupBy() throws IOException {
    Geometry stated =
        Geometry.NONE
            .with("dbo.DimGeography", REPLICATE)
            .with("dbo.FactInternetSales", hash("OrderDateKey"));
    Movement shuffle = plan("01").with(stated).movements().get(1);
    assertEquals(List.of("DimGeography.StateProvinceName"), shuffle.key());
    assertEquals(
        "GROUP BY DimGeography.StateProvinceName, DimSalesTerritory.SalesTerritoryGroup in step 8",
        shuffle.neededBy());
    assertEquals(List.of("FactInternetSales"), shuffle.atOdds());
    assertEquals(List.of("DimSalesTerritory"), shuffle.unknown());
    assertHas(shuffle, "DimGeography is replicated", "DimCustomer", "step 3", "87% of the cost");
  }

  @Test
  void predictsThePublishedBeforeAndAfter() throws IOException {
    for (String[] before :
        new String[][] {{"11", "Sale"}, {"12", "Sale_Heap"}, {"16", "Sale_Heap"}}) {
      PdwPlan plan = plan(before[0]).with(Geometry.NONE.with(before[1], ROUND_ROBIN));
      assertEquals(
          new Prediction(plan.movements(), List.of(), List.of(), List.of()),
          plan.predict(before[1], hash("CustomerId")));
      assertEquals(plan.movements(), plan.predict(before[1], hash("StoreId")).kept());
    }
    for (String after : List.of("13", "17")) {
      PdwPlan plan = plan(after).with(Geometry.NONE.with("Sale_Hash", hash("CustomerId")));
      assertEquals(List.of(), plan.movements());
      assertEquals(
          List.of("GROUP BY Sale_Hash.CustomerId"), plan.predict("Sale_Hash", ROUND_ROBIN).added());
    }
  }

  @Test
  void predictsNoChangeForTheGeometryThatAPlanHad() throws IOException {
    Map<String, Map<String, Distribution>> stated =
        Map.of(
            "06",
                Map.of("Sale", hash("WWI Invoice ID"), "Date", REPLICATE, "Stock Item", REPLICATE),
            "07", Map.of("Sale", hash("City Key"), "Date", REPLICATE, "City", REPLICATE),
            "08", Map.of("Sale_Hash", hash("CustomerId")),
            "09", Map.of("mvTransactionItemsCounts", hash("CustomerId")),
            "10", Map.of("View1", hash("Expr0")),
            "11", Map.of("Sale", ROUND_ROBIN),
            "13", Map.of("Sale_Hash", hash("CustomerId")),
            "14", Map.of("mvCustomerSales", hash("CustomerId")));
    for (var entry : stated.entrySet()) {
      PdwPlan plan = plan(entry.getKey());
      assertEquals(
          new Prediction(List.of(), plan.movements(), List.of(), List.of()),
          plan.predict(entry.getValue()),
          entry.getKey());
    }
  }

  @Test
  void rewritesStatementsWhoseColumnsOnlyTheStepsPlace() throws IOException {
    assertHas(
        plan("01")
            .apply(Rewrites.stage("DimCustomer", Rewrites.Staging.HASH, "CustomerKey"))
            .toSql(),
        "WHERE Gender = 'F';");
    assertHas(
        plan("02").apply(Rewrites.repartition("customer#2")).toSql(),
        "INNER REDISTRIBUTE JOIN customer ON catalog_sales.cs_bill_customer_sk");
    assertHas(
        plan("06").apply(Rewrites.joinOrder("Sale \"Stock Item\" Date")).toSql(),
        "OPTION (FORCE ORDER)");
  }
}
