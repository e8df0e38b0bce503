package io.replan.bench;

import io.replan.drill.Drill;
import io.replan.drill.internal.Server;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.rest.RestClient;
import io.replan.local.LocalDrill;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The benchmark's steps. With none named, it measures the queries and then reports. */
@Command(name = "benchmark/run", mixinStandardHelpOptions = true, showDefaultValues = true)
public final class Main implements Runnable {
  private static final int WARM_UP_QUERIES = 10;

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

  @Option(names = "--longest-search", description = "Cuts the ten runs of B's and C's searches.")
  private Duration longestSearch = Duration.ofSeconds(60);

  @Option(names = "--drill", description = "A warm Drill with DIR's folders as its workspaces.")
  private Optional<String> url = Optional.empty();

  @Option(names = "--options", description = "The rival's options, found once and kept.")
  private Path rivalOptions = Path.of("benchmark", "rival-options.json");

  public static void main(String[] args) {
    System.exit(
        new CommandLine(new Main()).setCaseInsensitiveEnumValuesAllowed(true).execute(args));
  }

  /** Measures the queries that have no result yet, so that a run can be stopped and resumed. */
  @Override
  public void run() {
    onDrill(suites, (at, client) -> suites.forEach(suite -> measure(suite, at, client)));
    report();
  }

  private void measure(Suite suite, String at, Drill client) {
    Results results = new Results(dir.resolve("results.json"));
    Rival rival = new Rival(rivalOptions);
    String schema = "dfs." + suite.workspace();
    Drill drill = client.schema(schema);
    rival.analyzeTables(drill, suite.data(dir));
    try (RestClient rest = new RestClient(at, null, null)) {
      Session bare = new Session(new Server(rest), schema, Map.of(), cap, false);
      for (Map.Entry<String, String> query : queries(suite).entrySet()) {
        String key = suite + " " + query.getKey();
        if (!results.has(key)) {
          Contest contest = new Contest(drill, bare, query.getValue(), cap, longestSearch);
          System.out.println(key + " " + results.put(key, contest.run(key, rival, rounds)));
        }
      }
    }
  }

  @Command(description = "Prints the figures of the results so far.")
  void report() {
    System.out.println(Report.of(new Results(dir.resolve("results.json")).all()));
  }

  @Command(description = "Fits the cost model's constants to operator times.")
  void fit() {
    CostFit fit = new CostFit();
    onDrill(
        suites,
        (at, drill) ->
            suites.forEach(
                suite ->
                    queries(suite)
                        .values()
                        .forEach(
                            sql ->
                                fit.measure(
                                    drill.schema("dfs." + suite.workspace()).timeout(cap), sql))));
    System.out.println(fit);
  }

  @Command(description = "Times the join search beside Calcite's DPhyp, with JMH.")
  void search() throws RunnerException {
    System.out.println(SearchBenchmark.costs());
    new Runner(new OptionsBuilder().include(SearchBenchmark.class.getName()).build()).run();
  }

  @Command(description = "Times reading and writing plans beside Jackson, with JMH.")
  void plans() throws RunnerException {
    List<Path> files = new ArrayList<>();
    onDrill(
        List.of(Suite.TPCH),
        (at, drill) -> files.addAll(SamplePlans.write(drill, dir.resolve("plans"))));
    new Runner(
            new OptionsBuilder()
                .include(PlanBenchmark.class.getName())
                .addProfiler("gc")
                .param("file", files.stream().map(Path::toString).toArray(String[]::new))
                .build())
        .run();
  }

  @Command(description = "Times each feature through Java, JShell and the command.")
  void interfaces() {
    onDrill(
        List.of(Suite.TPCH),
        (at, drill) -> {
          SamplePlans.write(drill, dir.resolve("plans"));
          System.out.println(new Interfaces(drill, at, dir.resolve("plans")).measure());
        });
  }

  private Map<String, String> queries(Suite suite) {
    Map<String, String> queries = new LinkedHashMap<>(suite.queries());
    queries.keySet().removeIf(only.asMatchPredicate().negate());
    return queries;
  }

  /** Gives the address of a Drill that has the suites' data, and a client for TPC-H. */
  private void onDrill(List<Suite> needed, BiConsumer<String, Drill> work) {
    LocalDrill.Builder builder = LocalDrill.builder();
    Stream.concat(Stream.of(Suite.TPCH), needed.stream())
        .collect(Collectors.toMap(Suite::workspace, suite -> suite, (a, b) -> a))
        .forEach(
            (name, suite) -> {
              suite.write(suite.data(dir));
              builder.workspace(name, suite.data(dir));
            });
    try (LocalDrill local = url.isPresent() ? null : builder.start()) {
      String at = local == null ? url.orElseThrow() : local.url();
      try (Drill drill = Drill.at(at).schema("dfs." + Suite.TPCH.workspace())) {
        if (local != null) {
          warmUp(drill);
        }
        work.accept(at, drill);
      }
    }
  }

  /** A new server is several times slower, until its JVM has compiled the planner and readers. */
  private static void warmUp(Drill drill) {
    Suite.TPCH.queries().values().stream()
        .limit(WARM_UP_QUERIES)
        .forEach(sql -> drill.run(sql).forEach(row -> {}));
  }
}
