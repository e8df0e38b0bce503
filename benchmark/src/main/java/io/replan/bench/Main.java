package io.replan.bench;

import io.replan.drill.Drill;
import io.replan.local.LocalDrill;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The benchmark's steps. With none named, it measures the queries and then reports. */
@Command(name = "benchmark/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Main implements Runnable {
  @Option(names = "--dir", description = "Holds the data and the results.")
  private Path dir = Path.of("benchmark", "target", "work");

  @Option(names = "--suites", split = ",", description = "Any of ${COMPLETION-CANDIDATES}.")
  private List<Suite> suites = List.of(Suite.values());

  @Option(names = "--only", description = "A pattern for the names of the queries.")
  private Pattern only = Pattern.compile(".*");

  @Option(names = "--rounds", description = "Interleaved runs of each contender.")
  private int rounds = 3;

  @Option(names = "--cap", description = "The longest run.")
  private Duration cap = Duration.ofSeconds(60);

  @Option(names = "--options", description = "The rival's options, found once and kept.")
  private Path rivalOptions = Path.of("benchmark", "rival-options.json");

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  /** Measures the queries that have no result yet, so that a run can be stopped and resumed. */
  @Override
  public void run() {
    Results results = new Results(dir.resolve("results.json"));
    Rival rival = new Rival(rivalOptions);
    onEachSuite(
        (suite, drill) -> {
          rival.analyzeTables(drill, suite.data(dir));
          queries(suite)
              .forEach(
                  (name, sql) -> {
                    String key = suite + " " + name;
                    if (!results.has(key)) {
                      System.out.println(
                          key
                              + " "
                              + results.put(
                                  key,
                                  new Contest(drill.timeout(cap), sql, cap)
                                      .run(key, rival, rounds)));
                    }
                  });
        });
    report();
  }

  @Command(description = "Prints the figures of the results so far.")
  void report() {
    System.out.println(Report.of(new Results(dir.resolve("results.json")).all()));
  }

  @Command(description = "Fits the cost model's constants to operator times.")
  void fit() {
    CostFit fit = new CostFit();
    onEachSuite(
        (suite, drill) ->
            queries(suite).values().forEach(sql -> fit.measure(drill.timeout(cap), sql)));
    System.out.println(fit);
  }

  @Command(description = "Times the join search beside Calcite's DPhyp, with JMH.")
  void search() throws RunnerException {
    System.out.println(SearchBenchmark.costs());
    new Runner(new OptionsBuilder().include(SearchBenchmark.class.getName()).build()).run();
  }

  private Map<String, String> queries(Suite suite) {
    Map<String, String> queries = new LinkedHashMap<>(suite.queries());
    queries.keySet().removeIf(only.asMatchPredicate().negate());
    return queries;
  }

  private void onEachSuite(BiConsumer<Suite, Drill> work) {
    LocalDrill.Builder builder = LocalDrill.builder();
    suites.stream()
        .collect(Collectors.toMap(Suite::workspace, suite -> suite, (a, b) -> a))
        .forEach(
            (name, suite) -> {
              suite.write(suite.data(dir));
              builder.workspace(name, suite.data(dir));
            });
    try (LocalDrill local = builder.start();
        Drill drill = Drill.at(local.url())) {
      suites.forEach(suite -> work.accept(suite, drill.schema("dfs." + suite.workspace())));
    }
  }
}
