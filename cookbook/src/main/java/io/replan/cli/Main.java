package io.replan.cli;

import java.io.BufferedWriter;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.OutputStreamWriter;
import java.io.PrintWriter;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.ScopeType;
import picocli.CommandLine.UnmatchedArgumentException;

/** The entry point of the command. */
@Command(
    name = "replan",
    description = "Loads, rewrites and submits query plans of Apache Drill and PDW/Synapse.",
    mixinStandardHelpOptions = true,
    versionProvider = Main.Version.class,
    sortOptions = false,
    abbreviateSynopsis = true,
    scope = ScopeType.INHERIT)
public final class Main {
  private static final int SECONDS_TO_WIND_UP = 10;

  private Main() {}

  /** Runs the command. A signal interrupts it, so that it cancels its query and saves its work. */
  public static void main(String[] args) {
    Thread worker = Thread.currentThread();
    var done = new CompletableFuture<Integer>();
    Runnable windUp =
        () -> {
          worker.interrupt();
          done.completeOnTimeout(1, SECONDS_TO_WIND_UP, TimeUnit.SECONDS).join();
        };
    Runtime.getRuntime().addShutdownHook(new Thread(windUp));
    var console =
        new Console(writer(FileDescriptor.out), writer(FileDescriptor.err), System.getenv());
    done.complete(execute(console, args));
    System.exit(done.join());
  }

  private static Writer writer(FileDescriptor stream) {
    return new BufferedWriter(
        new OutputStreamWriter(new FileOutputStream(stream), StandardCharsets.UTF_8), 1 << 16);
  }

  static int execute(Console console, String... args) {
    CommandLine command =
        new CommandLine(new Main())
            .addSubcommand(new DemoCommand(console))
            .addSubcommand(new ShowCommand(console))
            .addSubcommand(new RunCommand(console))
            .addSubcommand(new RewriteCommand(console))
            .addSubcommand(new TuneCommand(console))
            .addSubcommand(new ShellCommand(console))
            .setExpandAtFiles(false)
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(new PrintWriter(console.out()))
            .setParameterExceptionHandler((e, given) -> misused(console, e))
            .setExecutionExceptionHandler((e, line, parsed) -> failed(console, e));
    try {
      return command.execute(args);
    } catch (OutOfMemoryError e) {
      console.error("out of memory. Give Java more, as in REPLAN_JAVA_OPTS=-Xmx4g.");
      return 1;
    }
  }

  private static int failed(Console console, Exception e) {
    console.error(Console.message(e));
    return 1;
  }

  private static int misused(Console console, ParameterException e) {
    CommandLine command = e.getCommandLine();
    if (command.getParent() == null && !(e instanceof UnmatchedArgumentException)) {
      console.progress(command.getUsageMessage().stripTrailing());
      return 2;
    }
    // Only the first stray argument is named: the next may be the value of a --password.
    console.error(
        e instanceof UnmatchedArgumentException stray
            ? "unknown argument " + stray.getUnmatched().get(0).replaceFirst("=.*", "")
            : Console.message(e));
    console.progress("See " + command.getCommandSpec().qualifiedName() + " --help.");
    return 2;
  }

  static final class Version implements IVersionProvider {
    @Override
    public String[] getVersion() {
      String version = Main.class.getPackage().getImplementationVersion();
      return new String[] {"replan " + Objects.requireNonNullElse(version, "(not packaged)")};
    }
  }
}
