package io.replan.cli;

import static io.replan.cli.Outcome.replan;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.replan.cookbook.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BadInputTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '^',
      textBlock =
          """
          /* {"head": 1} */ SELECT '{"head": 00-00 Screen'  ~ QUERY
          ;WITH t AS (SELECT 1 a) SELECT a FROM t           ~ QUERY
          (select 1) union (select 2)                       ~ QUERY
          explain plan for select 1                         ~ QUERY
          explain plan for select 1; | 00-00    Screen | {  ~ DRILL_PLAN
          apache drill> explain ... { "head" : {            ~ DRILL_PLAN
          /* saved today */ {"graph": []}                   ~ DRILL_PLAN
          <?xml version="1.0"?>                             ~ PDW_PLAN
          explain <dsql_query>                              ~ PDW_PLAN
          """)
  void theContentTellsTheKind(String text, Input.Kind kind) {
    assertEquals(kind, Input.kindOf(text));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '~',
      quoteCharacter = '^',
      textBlock =
          """
          -- nothing here                              ~ empty
          selct 1                                      ~ not a query
          {"head": {"type": "APACHE_DRILL_LOGICAL"}}   ~ logical plan
          {"fragmentProfile": []}                      ~ query profile
          {"format": 1, "rewrites": []}                ~ recipe
          {"head": {}, "graph": [                      ~ cut short
          <ShowPlanXML/>                               ~ SQL Server
          """)
  void aFileThatIsNoPlanIsNamed(String text, String cause) throws IOException {
    Path file = Files.writeString(dir.resolve("odd.txt"), text);
    assertEquals("", replan("show", file).fails(1, "odd.txt: ", cause).out());
  }

  @Test
  void noInputIsOverwritten() throws IOException {
    String xml = Sample.resource("trips.xml");
    Path plan = Files.writeString(dir.resolve("trips.sql"), xml);
    Path link = Files.createSymbolicLink(dir.resolve("link"), dir);
    replan("rewrite", plan, "--out", link).fails(1, "trips.sql", "is an input");
    replan("show", plan, "--html", link.resolve("trips.sql")).fails(1, "is an input");
    assertEquals(xml, Files.readString(plan));

    Path query = Files.writeString(dir.resolve("q.sql"), "select 1");
    Path recipe = Files.writeString(dir.resolve("q.json"), "{\"format\": 1, \"rewrites\": []}");
    replan("rewrite", query, "--recipe", recipe, "--out", dir).fails(1, "q.json", "is an input");
  }

  @Test
  void twoInputsNeverShareAnOutput() throws IOException {
    Path first = Files.writeString(dir.resolve("q.sql"), "select 1");
    Path second = Files.writeString(dir.resolve("Q.txt"), "select 2");
    Path out = dir.resolve("out");
    replan("rewrite", first, second, "--out", out).fails(1, "q.sql", "Q.txt", "both");
    replan("tune", first, second, "--out", out).fails(1, "q.sql", "Q.txt", "both");
    replan("rewrite", first, second).fails(2, "--out");
    replan("rewrite", first, "--out", second).fails(1, "Q.txt: is not a directory");
    assertFalse(Files.exists(out));
  }

  @Test
  void misuseExitsWithTwoAndEchoesNoPassword() {
    replan().fails(2, "Usage", "rewrite");
    replan("shw").fails(2, "shw");
    replan("run", "q.sql", "--drill", "http://ann:plum-42@localhost")
        .fails(2, "REPLAN_DRILL_USER")
        .hides("plum-42");
    replan("run").fails(2, "FILE");
    replan("run", "q.sql", "--password", "plum-42").fails(2, "--password").hides("plum-42");
    replan("run", "q.sql", "jdbc:sqlserver://h;password=plum-42").fails(2).hides("plum-42");
    replan("run", "q.sql", "--option", "planner.slice_target").fails(2, "KEY=VALUE");
    replan("tune", "q.sql", "--budget", "40").fails(2, "--budget", "40s");
    replan("tune", "q.sql", "--budget", "0s").fails(2, "above zero");
    replan("rewrite", "--help").prints("--recipe", "--optimize");
  }

  @ParameterizedTest
  @CsvSource({"250ms, PT0.25S", "40s, PT40S", "1.5m, PT90S", "2min, PT2M", "1h, PT1H"})
  void timesHaveUnits(String text, Duration time) {
    assertEquals(time, new Times().convert(text));
  }
}
