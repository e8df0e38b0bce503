package io.replan.pdw;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.replan.RefusedException;
import io.replan.Rewrites;
import io.replan.Rewrites.Staging;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Written scripts pass sqlfluff's T-SQL parser, once the movement hints that it lacks are out. */
class SyntaxTest {
  private static final int GENERATED = Integer.getInteger("replan.pdw.scripts", 8);

  @TempDir Path folder;

  @BeforeAll
  static void needsSqlfluff() {
    boolean installed =
        Stream.of(System.getenv("PATH").split(File.pathSeparator))
            .anyMatch(dir -> Files.isExecutable(Path.of(dir, "sqlfluff")));
    assumeTrue(installed || System.getenv("CI") != null, "sqlfluff is not installed");
  }

  /** The parser's complaints; empty if it has none. */
  private String parse(List<String> scripts) throws IOException, InterruptedException {
    for (int i = 0; i < scripts.size(); i++) {
      Files.writeString(
          folder.resolve(i + ".sql"), Dialect.withoutMovementHints(scripts.get(i)) + "\n");
    }
    Process process =
        new ProcessBuilder(
                "sqlfluff",
                "parse",
                "--dialect=tsql",
                "--templater=raw",
                "--nocolor",
                folder.toString())
            .redirectErrorStream(true)
            .start();
    List<String> output = process.inputReader().lines().toList();
    return process.waitFor() == 0
        ? ""
        : "failed: "
            + output.stream().filter(line -> !line.isBlank() && !line.startsWith("[L:")).toList();
  }

  @Test
  void everyKindOfScriptParses() throws IOException, InterruptedException, SQLException {
    List<String> scripts = new ArrayList<>();
    PdwPlan sales = PdwPlan.parse(Plans.salesByRegion(true)).with(Plans.SHOP);
    scripts.add(
        PdwPlan.ofSql("SELECT 1 FROM t a JOIN t b ON a.k = b.k JOIN t c ON c.j = b.j")
            .apply(Rewrites.joinOrder("a (b c)"))
            .toSql());
    scripts.add(sales.redistributionScript("sales", Distribution.hash("customer")));
    scripts.add(
        PdwPlan.ofSql(
                "USE shop;\nWITH w AS (SELECT k FROM a) SELECT TOP 5 * FROM w, b WHERE w.k = b.k;\nGO")
            .with(Product.APS)
            .apply(
                Rewrites.stage("w", Staging.REPLICATE),
                Rewrites.externalPushdown(Rewrites.Pushdown.FORCE),
                Rewrites.joinOrder("b w"))
            .toSql());
    try (StandIn server = new StandIn(SubmitTest.SHOP, Queries.tables(), Queries.rows(1))) {
      Pdw pdw = server.pdw();
      scripts.add(
          pdw.toSql(
              sales.apply(
                  Rewrites.pushAggregate("s"),
                  Rewrites.feedKeys("c", "s"),
                  Rewrites.stage("s", Staging.HASH),
                  Rewrites.broadcast("c"),
                  Rewrites.label("it's"))));
      for (int seed = 0; seed < GENERATED; seed++) {
        Queries query = new Queries(seed);
        PdwPlan plan = PdwPlan.ofSql(query.sql);
        for (int i = 0; i < 4; i++) {
          plan = attempt(plan, query);
        }
        // sqlfluff 1.4 cannot read a join in parentheses that starts with an aliased table.
        if (!query.sql.matches("(?is).*JOIN \\((?!SELECT).*")) {
          scripts.add(pdw.toSql(plan));
        }
      }
    }
    assertEquals("", parse(scripts));
    System.out.println(scripts.size() + " scripts parse");
  }

  private static PdwPlan attempt(PdwPlan plan, Queries query) {
    try {
      return plan.apply(query.rewrite());
    } catch (RefusedException refused) {
      return plan;
    }
  }

  @Test
  void theParserRejectsWhatIsWrong() throws IOException, InterruptedException {
    assertNotEquals("", parse(List.of("SELECT a FROM t OPTION (FORCE NOTHING)")));
  }
}
