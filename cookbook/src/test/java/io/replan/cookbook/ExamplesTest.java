package io.replan.cookbook;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.ArgumentMatchers.anyString;
import static org.mockito.Mockito.doAnswer;
import static org.mockito.Mockito.doReturn;
import static org.mockito.Mockito.mock;

import io.replan.pdw.Pdw;
import io.replan.pdw.Product;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import javax.sql.DataSource;
import org.junit.jupiter.api.Test;

class ExamplesTest {
  private interface Example {
    void main(String[] args) throws IOException;
  }

  private static String assertPrints(Example example, String... parts) throws IOException {
    PrintStream real = System.out;
    var printed = new ByteArrayOutputStream();
    System.setOut(new PrintStream(printed, true, StandardCharsets.UTF_8));
    try {
      example.main(new String[0]);
    } finally {
      System.setOut(real);
    }
    String text = printed.toString(StandardCharsets.UTF_8);
    for (String part : parts) {
      assertTrue(text.contains(part), () -> "no \"" + part + "\" in:\n" + text);
    }
    return text;
  }

  @Test
  void reorderJoins() throws IOException {
    assertPrints(ReorderJoins::main, "builds on orders, customer, nation, region", "same rows (5)");
  }

  @Test
  void broadcastATable() throws IOException {
    assertPrints(BroadcastATable::main, "broadcast exchange", "same rows (5)");
  }

  @Test
  void fixACastingError() throws IOException {
    assertPrints(FixACastingError::main, "As planned: ", "GERMANY |      5", "JAPAN   |      4");
  }

  @Test
  void prunePartitionsByAJoin() throws IOException {
    String text = assertPrints(PrunePartitionsByAJoin::main, "same rows (2)");
    assertEquals(
        List.of("2021", "2024"),
        text.lines()
            .filter(line -> line.startsWith("Reads "))
            .map(line -> line.replaceAll(".*/readings/(\\d+).*", "$1"))
            .sorted()
            .toList(),
        text);
  }

  @Test
  void writeYourOwnRewrite() throws IOException {
    assertPrints(WriteYourOwnRewrite::main, "filter n_name = 'PERU'", "same rows (1)");
  }

  @Test
  void applyACalciteRule() throws IOException {
    assertPrints(ApplyACalciteRule::main, "count(1) by s_nationkey", "same rows (25)");
  }

  @Test
  void whyPdwShuffles() throws IOException {
    assertPrints(WhyPdwShuffles::main, "trips is HASH(trip_id)", "goes: step 3");
  }

  @Test
  void externalPushdown() throws IOException {
    assertPrints(ExternalPushdown::main, "(FORCE EXTERNALPUSHDOWN)", "(DISABLE EXTERNALPUSHDOWN)");
  }

  @Test
  void stageWithCtas() throws IOException {
    assertPrints(StageWithCtas::main, "DISTRIBUTION = HASH([rider_id])", "DROP TABLE #");
  }

  @Test
  void feedKeysToAnExternalTable() throws IOException, SQLException {
    String url = "jdbc:h2:mem:bikes;MODE=MSSQLServer;CASE_INSENSITIVE_IDENTIFIERS=TRUE";
    try (var standIn = DriverManager.getConnection(url)) {
      standIn
          .createStatement()
          .execute(
              """
              CREATE SCHEMA dbo;
              CREATE TABLE dbo.docks (dock_id BIGINT, district VARCHAR(30));
              INSERT INTO dbo.docks VALUES (3, 'Harbour'), (5, 'Hill'), (8, 'Harbour');
              """);
      // H2 stands in for PDW. It spells DISTINCT TOP the other way round.
      Statement real = standIn.createStatement();
      Statement statement = mock(Statement.class, delegatesTo(real));
      doAnswer(
              call ->
                  real.execute(
                      call.<String>getArgument(0)
                          .replaceFirst("DISTINCT (TOP \\d+)", "$1 DISTINCT")))
          .when(statement)
          .execute(anyString());
      Connection connection = mock(Connection.class, delegatesTo(standIn));
      doReturn(statement).when(connection).createStatement();
      DataSource source =
          mock(
              DataSource.class,
              call -> call.getMethod().getName().equals("getConnection") ? connection : null);
      Pdw pdw = Pdw.on(source).with(Product.APS);
      assertPrints(none -> FeedKeysToAnExternalTable.run(pdw), "IN (3, 8)");
    }
  }

  @Test
  void tuneAWorkload() throws IOException {
    assertPrints(TuneAWorkload::main, "q03: ", "q10: ", "(10 rows)", "(20 rows)");
    assertTrue(Files.exists(Sample.file("q10.recipe.json")));
  }

  @Test
  void embedTheTuner() throws IOException {
    assertPrints(EmbedTheTuner::main, "baseline", "the original");
  }
}
