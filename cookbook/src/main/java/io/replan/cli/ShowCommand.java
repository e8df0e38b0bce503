package io.replan.cli;

import io.replan.Plan;
import io.replan.Recipe;
import io.replan.view.Picture;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "show", description = "Prints a saved plan, or the plan of a query.")
final class ShowCommand implements Runnable {
  private final Console console;

  @Parameters(paramLabel = "FILE", description = "A Drill plan, PDW's EXPLAIN XML or a query.")
  private Path file = Path.of("");

  @Option(
      names = "--html",
      paramLabel = "OUT",
      description = "Also draws it as an offline page, or as Mermaid (.mmd) or DOT (.dot).")
  private @Nullable Path html;

  @Option(names = "--analyze", description = "Runs the plan, and shows its actual rows and times.")
  private boolean analyze;

  @Mixin private EditOptions edits = new EditOptions();
  @Mixin private ServerOptions servers = new ServerOptions();

  ShowCommand(Console console) {
    this.console = console;
  }

  @Override
  public void run() {
    try (var backends = new Backends(servers, console)) {
      if (html != null) {
        new Outputs(List.of(file), edits.file, servers.tables).claim(file, html);
      }
      Recipe recipe = edits.recipe();
      Input input = Input.read(file);
      Supplier<Picture> picture = input.work(() -> show(backends.of(input), input, recipe));
      if (html != null) {
        input.work(picture).save(html);
        console.progress("Wrote " + html);
      }
    }
  }

  private <P extends Plan> Supplier<Picture> show(Backend<P> backend, Input input, Recipe recipe) {
    P plan = edits.plan(backend, input, recipe);
    if (analyze) {
      console.notes(input, plan);
      Backend.Report report = backend.analyze(plan);
      console.print(report.text());
      return report::picture;
    }
    console.print(plan);
    return () ->
        edits.any() ? Picture.of(backend.plan(input, Recipe.EMPTY), plan) : Picture.of(plan);
  }
}
