package io.replan.cli;

import io.replan.internal.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.logging.LogManager;
import java.util.stream.Collectors;
import jdk.jshell.tool.JavaShellToolBuilder;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "shell", description = "Opens JShell with Replan imported, or runs a script in it.")
final class ShellCommand implements Callable<Integer> {
  private final Console console;

  @Parameters(
      arity = "0..1",
      paramLabel = "SCRIPT.jsh",
      description = "Runs to its end, or to its first error with exit code 1.")
  private @Nullable Path script;

  ShellCommand(Console console) {
    this.console = console;
  }

  @Override
  public Integer call() throws Exception {
    if (ModuleLayer.boot().findModule("jdk.jshell").isEmpty()) {
      console.error("this Java has no JShell. Set JAVA_HOME to a full JDK.");
      return 1;
    }
    // JShell and the JDBC driver log through the JDK.
    LogManager.getLogManager().reset();
    return script == null ? interact() : run(script);
  }

  private int run(Path file) {
    String text = TextFiles.read(file);
    try (var runner = new ScriptRunner(console)) {
      return runner.run(file, text).orElse(0);
    }
  }

  /** JShell runs its start-up script again at each reset, which the settings do not allow. */
  private static int interact() throws Exception {
    Map<Boolean, String> parts =
        ScriptRunner.startUp()
            .lines()
            .collect(
                Collectors.partitioningBy(
                    line -> line.startsWith("/set"), Collectors.joining("\n", "", "\n")));
    return JavaShellToolBuilder.builder()
        .start(
            "--class-path",
            System.getProperty("java.class.path"),
            "--execution",
            InProcess.NAME,
            "--feedback",
            "replan",
            "--startup",
            temporary(parts.getOrDefault(false, "")),
            temporary(parts.getOrDefault(true, "")));
  }

  private static String temporary(String script) throws IOException {
    Path file = Files.createTempFile("replan", ".jsh");
    file.toFile().deleteOnExit();
    return Files.writeString(file, script).toString();
  }
}
