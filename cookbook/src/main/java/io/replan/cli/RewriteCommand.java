package io.replan.cli;

import io.replan.Plan;
import io.replan.Recipe;
import io.replan.ReplanException;
import io.replan.internal.TextFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
    name = "rewrite",
    description =
        "Writes what the engine takes: Drill's plan JSON, which holds any storage passwords, or"
            + " PDW's T-SQL.")
final class RewriteCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(arity = "1..*", paramLabel = "FILE", description = "Queries or saved plans.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Writes DIR/NAME.json, NAME.sql or NAME.error. Default: standard output.")
  private @Nullable Path out;

  @Option(names = "--sql", description = "Writes a Drill plan as SQL with its session options.")
  private boolean sql;

  @Mixin private EditOptions edits = new EditOptions();
  @Mixin private ServerOptions servers = new ServerOptions();

  RewriteCommand(Console console) {
    this.console = console;
  }

  private record Job(Path file, String ending, Supplier<String> text) {}

  @Override
  public Integer call() {
    if (out == null && files.size() > 1) {
      throw servers.misuse("several files need --out DIR");
    }
    try (var backends = new Backends(servers, console)) {
      Recipe recipe = edits.recipe();
      List<Job> jobs = files.stream().map(file -> job(file, backends, recipe)).toList();
      if (out != null) {
        return writeAll(jobs, out);
      }
      console.print(jobs.get(0).text().get());
      return 0;
    }
  }

  private Job job(Path file, Backends backends, Recipe recipe) {
    try {
      Input input = Input.read(file);
      return new Job(
          file,
          ending(backends.isPdw(input)),
          () -> input.work(() -> rewrite(backends.of(input), input, recipe)));
    } catch (ReplanException unreadable) {
      return new Job(
          file,
          ending(servers.forPdw()),
          () -> {
            throw unreadable;
          });
    }
  }

  private String ending(boolean pdw) {
    return pdw || sql ? ".sql" : ".json";
  }

  private <P extends Plan> String rewrite(Backend<P> backend, Input input, Recipe recipe) {
    P plan = edits.plan(backend, input, recipe);
    String text = sql ? backend.sql(plan) : backend.submitForm(plan);
    console.notes(input, plan);
    return text.endsWith("\n") ? text : text + "\n";
  }

  private int writeAll(List<Job> jobs, Path folder) {
    var outputs = new Outputs(files, edits.file, servers.tables);
    jobs.forEach(job -> outputs.claim(job.file(), folder, job.ending()));
    Outputs.create(folder);
    int written = 0;
    for (Job job : jobs) {
      Path target = Outputs.file(job.file(), folder, job.ending());
      try {
        TextFiles.write(target, job.text().get());
        Outputs.succeeded(job.file(), folder);
        console.progress("Wrote " + target);
        written++;
      } catch (ReplanException e) {
        if (Thread.currentThread().isInterrupted()) {
          throw e;
        }
        Outputs.failed(job.file(), folder, e, console);
        Outputs.remove(target);
      }
    }
    return written == jobs.size() ? 0 : 1;
  }
}
