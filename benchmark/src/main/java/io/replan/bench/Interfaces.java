package io.replan.bench;

import io.replan.Recipe;
import io.replan.Rewrites;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import io.replan.internal.Ops;
import io.replan.internal.TextFiles;
import io.replan.pdw.PdwPlan;
import io.replan.view.Picture;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Times each feature from a running Java program, as a JShell script and as the command. */
final class Interfaces {
  private static final Path COMMAND = Path.of("replan").toAbsolutePath();
  private static final int RUNS = 3;

  private final Drill drill;
  private final String url;
  private final Path dir;
  private final StringJoiner table =
      new StringJoiner("\n")
          .add("| Feature | Input | Java | JShell | Command |")
          .add("|---|---|---|---|---|");

  /** {@code dir} holds the {@link SamplePlans}. */
  Interfaces(Drill drill, String url, Path dir) {
    this.drill = drill;
    this.url = url;
    this.dir = dir;
  }

  String measure() {
    Recipe recipe = Recipe.of(Rewrites.pushFilters(), Rewrites.dropUnusedColumns());
    recipe.save(dir.resolve("recipe.json"));
    for (String name : List.of("joins-1.json", "operators-5000.json")) {
      Path file = dir.resolve(name);
      String read = "DrillPlan.read(Path.of(\"" + name + "\"))";
      time("Show", name, () -> DrillPlan.read(file).toString(), read, "show", name);
      time(
          "Picture",
          name,
          () -> Picture.of(DrillPlan.read(file)).toHtml(),
          "Picture.of(" + read + ").toHtml()",
          "show",
          name,
          "--html",
          "out.html");
      time(
          "Rewrite",
          name,
          () -> DrillPlan.read(file).apply(recipe).toJson(),
          read + ".apply(Recipe.load(Path.of(\"recipe.json\"))).toJson()",
          "rewrite",
          name,
          "--recipe",
          "recipe.json");
    }
    for (int joins : List.of(1, 10)) {
      String sql = SamplePlans.query(joins);
      String name = "joins-" + joins + ".sql";
      TextFiles.write(dir.resolve(name), sql);
      String explain =
          "var d = Drill.at(\"%s\").schema(\"dfs.tpch\"); var p = d.explain(Files.readString(Path.of(\"%s\")));\n"
              .formatted(url, name);
      time(
          "Optimize and run",
          name,
          () -> drill.run(drill.explain(sql).optimize().snapshot()).toList(),
          explain + "d.run(p.optimize().snapshot())",
          "run",
          name,
          "--optimize",
          "--drill",
          url,
          "--schema",
          "dfs.tpch");
    }
    for (int joins : List.of(2, 200)) {
      String sql =
          IntStream.range(1, joins)
              .mapToObj(i -> " JOIN t%d ON t%1$d.k = t%d.f".formatted(i, i - 1))
              .collect(Collectors.joining("", "SELECT COUNT(*) FROM t0", ""));
      String name = "tables-" + joins + ".sql";
      Recipe hint = Recipe.of(Rewrites.broadcast("t1"));
      hint.save(dir.resolve("hint.json"));
      TextFiles.write(dir.resolve(name), sql);
      time(
          "Rewrite T-SQL",
          name,
          () -> PdwPlan.ofSql(sql).apply(hint).toSql(),
          "PdwPlan.ofSql(Files.readString(Path.of(\""
              + name
              + "\"))).apply(broadcast(\"t1\")).toSql()",
          "rewrite",
          name,
          "--recipe",
          "hint.json",
          "--product",
          "synapse");
    }
    return table.toString();
  }

  private void time(
      String feature, String input, Supplier<Object> java, String script, String... command) {
    TextFiles.write(dir.resolve("script.jsh"), script);
    table.add(
        String.format(
            Locale.ROOT,
            "| %s | %s | %.3f | %.2f | %.2f |",
            feature,
            input,
            median(java::get),
            median(() -> replan("shell", "script.jsh")),
            median(() -> replan(command))));
  }

  private static double median(Runnable work) {
    return Report.median(Stream.generate(() -> Contest.seconds(work)).limit(RUNS).toList());
  }

  private void replan(String... arguments) {
    try {
      Process process =
          new ProcessBuilder(Ops.concat(List.of(COMMAND.toString()), List.of(arguments)))
              .directory(dir.toFile())
              .redirectErrorStream(true)
              .start();
      byte[] output = process.getInputStream().readAllBytes();
      if (process.onExit().join().exitValue() != 0) {
        throw new IllegalStateException(new String(output, StandardCharsets.UTF_8));
      }
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }
}
