package io.replan.cli;

import io.replan.Plan;
import io.replan.Recipe;
import io.replan.Rewrite;
import io.replan.Rows;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "run", description = "Submits a query's plan or a saved plan, and prints the rows.")
final class RunCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(paramLabel = "FILE", description = "A query, a Drill plan or PDW's EXPLAIN XML.")
  private Path file = Path.of("");

  @Mixin private EditOptions edits = new EditOptions();
  @Mixin private ServerOptions servers = new ServerOptions();

  RunCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    try (var backends = new Backends(servers, console)) {
      Recipe recipe = edits.recipe();
      Input input = Input.read(file);
      return input.work(
          () -> {
            console.print(rows(backends.of(input), input, recipe));
            return 0;
          });
    }
  }

  private <P extends Plan> Rows rows(Backend<P> backend, Input input, Recipe recipe) {
    // Replaying, unlike running a plan, can fall back from options that ran out of memory.
    boolean replay =
        edits.file != null
            && !edits.optimize
            && input.kind() == Input.Kind.QUERY
            && (recipe.rewrites().isEmpty() || !recipe.options().isEmpty());
    if (replay) {
      if (recipe.rewrites().stream().anyMatch(Rewrite::changesOutcome)) {
        console.notes(input, backend.plan(input, recipe));
      }
      return backend.run(input.text(), recipe);
    }
    P plan = edits.plan(backend, input, recipe);
    console.notes(input, plan);
    return backend.run(plan);
  }
}
