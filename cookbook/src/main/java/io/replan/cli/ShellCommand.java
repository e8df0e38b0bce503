package io.replan.cli;

import io.replan.internal.TextFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.Callable;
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
    return script == null ? interact() : run(script);
  }

  private int run(Path file) {
    String text = TextFiles.read(file);
    try (var runner = new ScriptRunner(console)) {
      return runner.run(file, text).orElse(0);
    }
  }

  private static int interact() throws Exception {
    Path startUp = Files.createTempFile("replan", ".jsh");
    startUp.toFile().deleteOnExit();
    Files.writeString(startUp, ScriptRunner.startUp());
    return JavaShellToolBuilder.builder()
        .start(
            "--class-path",
            System.getProperty("java.class.path"),
            "--execution",
            InProcess.NAME,
            "--startup",
            startUp.toString());
  }
}
