package io.replan.cli;

import io.replan.Plan;
import io.replan.Recipe;
import io.replan.ReplanException;
import io.replan.internal.Secrets;
import io.replan.internal.TextFiles;
import io.replan.tune.Tuner;
import io.replan.tune.Tuning;
import io.replan.view.Picture;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "tune", description = "Finds a faster recipe for each query, by real runs.")
final class TuneCommand implements Callable<Integer> {
  private static final String RECIPE = ".recipe.json";
  private static final String TRIALS = ".trials.json";
  private static final String PAGE = ".html";

  private final Console console;

  @Parameters(arity = "1..*", paramLabel = "QUERY.sql", description = "One query in each file.")
  private List<Path> files = new ArrayList<>();

  @Option(
      names = "--budget",
      paramLabel = "TIME",
      converter = Times.class,
      description = "The time for each query; allow ten runs or more. Default: 1m.")
  private Duration budget = Duration.ofMinutes(1);

  @Option(
      names = "--out",
      paramLabel = "DIR",
      description = "Gets NAME.recipe.json, NAME.trials.json and NAME.html. Default: here.")
  private Path out = Path.of(".");

  @Mixin private ServerOptions servers = new ServerOptions();

  TuneCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() {
    if (servers.tables != null) {
      throw servers.misuse("tune reads the geometry from the server, so it takes no --tables");
    }
    try (var backends = new Backends(servers, console)) {
      var outputs = new Outputs(files);
      files.forEach(file -> outputs.claim(file, out, RECIPE, TRIALS, PAGE));
      Outputs.create(out);
      int tuned = 0;
      for (int i = 0; i < files.size() && !Thread.currentThread().isInterrupted(); i++) {
        Path file = files.get(i);
        try {
          Input input = Input.read(file);
          Tuning tuning = input.work(() -> tune(backends.of(input), input));
          console.print(file + ": " + tuning.summary());
          tuning.notes().forEach(note -> console.progress(file + ": note: " + note));
          Outputs.succeeded(file, out);
          tuned++;
        } catch (ReplanException e) {
          Outputs.failed(file, out, e, console);
        }
      }
      return tuned == files.size() && !Thread.currentThread().isInterrupted() ? 0 : 1;
    }
  }

  private Tuning tune(Backend<?> backend, Input input) {
    if (input.kind() != Input.Kind.QUERY) {
      throw new ReplanException("this is a saved plan, and tune needs the query");
    }
    Tuner tuner = Tuner.on(backend.engine()).budget(budget);
    console.progress("Tuning " + input.file());
    Tuning tuning = tuner.listener(trial -> console.progress(trial.toString())).tune(input.text());
    boolean interrupted = Thread.interrupted();
    try {
      Path recipe = Outputs.file(input.file(), out, RECIPE);
      if (interrupted && !tuning.improved() && Files.exists(recipe)) {
        console.progress("Interrupted before any gain, so the earlier " + recipe + " stays.");
        return tuning;
      }
      replayable(tuning.recipe()).save(recipe);
      TextFiles.write(Outputs.file(input.file(), out, TRIALS), tuning.toJson());
      Picture picture = interrupted ? Picture.of(tuning) : picture(backend, input, tuning);
      picture.save(Outputs.file(input.file(), out, PAGE));
      console.progress("Wrote " + recipe);
      return tuning;
    } finally {
      if (interrupted) {
        Thread.currentThread().interrupt();
      }
    }
  }

  /** The winner, with the options of the command line that it was found under, but no secret. */
  private Recipe replayable(Recipe winner) {
    Map<String, String> options = Secrets.without(servers.addTo(Recipe.EMPTY).options());
    options.putAll(winner.options());
    return new Recipe(winner.rewrites(), options);
  }

  private <P extends Plan> Picture picture(Backend<P> backend, Input input, Tuning tuning) {
    try {
      return tuning.improved()
          ? Picture.of(
              tuning, backend.plan(input, Recipe.EMPTY), backend.plan(input, tuning.recipe()))
          : Picture.of(tuning);
    } catch (ReplanException e) {
      console.progress(input.file() + ": note: the page has no plans. " + e.getMessage());
      return Picture.of(tuning);
    }
  }
}
