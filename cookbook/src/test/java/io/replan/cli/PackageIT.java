package io.replan.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.cookbook.Sample;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.concurrent.TimeUnit;
import java.util.zip.ZipFile;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The zip, unpacked in a path with spaces and used from another folder. */
class PackageIT {
  @TempDir static Path dir;
  private static Path home;

  @BeforeAll
  static void unpack() throws IOException {
    Path tools = dir.resolve("my tools");
    home = tools.resolve("replan");
    try (var zip = new ZipFile(System.getProperty("replan.zip"))) {
      for (var entry : Collections.list(zip.entries())) {
        Path file = tools.resolve(entry.getName());
        if (!entry.isDirectory()) {
          Files.createDirectories(file.getParent());
          Files.copy(zip.getInputStream(entry), file);
        }
      }
    }
    Files.createSymbolicLink(dir.resolve("replan"), Path.of("my tools/replan/bin/replan"));
    Files.writeString(dir.resolve("a plan.xml"), Sample.resource("trips.xml"));
  }

  private static Outcome run(String typed, String... command) throws Exception {
    Path out = dir.resolve("out.txt");
    Path err = dir.resolve("err.txt");
    var builder =
        new ProcessBuilder(command)
            .directory(dir.toFile())
            .redirectInput(Files.writeString(dir.resolve("in.txt"), typed).toFile())
            .redirectOutput(out.toFile())
            .redirectError(err.toFile());
    builder.environment().put("REPLAN_JAVA_OPTS", "-Xmx256m -Djava.util.prefs.userRoot=prefs");
    Process process = builder.start();
    try {
      assertTrue(process.waitFor(2, TimeUnit.MINUTES), "The command did not end.");
    } finally {
      process.destroyForcibly();
    }
    return new Outcome(process.exitValue(), Files.readString(out), Files.readString(err));
  }

  @Test
  void theCommandWorksThroughALink() throws Exception {
    assertEquals("", run("", "sh", "replan", "show", "a plan.xml").prints("Why data moves").err());
    run("", "sh", "replan", "show", "none.json").fails(1, "none.json: no such file");
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      value = {
        "300000 | 160 | '' | cut short",
        "1000000 | 70 | 0]} | larger than the limit",
        "1600000 | 0 | 0]} | million tokens",
        "300000 | 150 | 0]} | the limit is 30000",
        "25000 | 2000 | 0]} | two operators have @id"
      })
  void hugeAndBrokenPlansAreRefusedInASmallHeap(
      int operators, int padding, String end, String cause) throws Exception {
    String operator =
        padding == 0
            ? "{},"
            : "{\"pop\":\"limit\",\"@id\":1,\"x\":\"" + "x".repeat(padding) + "\"},";
    Files.writeString(
        dir.resolve("huge.json"), "{\"head\": {}, \"graph\": [" + operator.repeat(operators) + end);
    run("", "sh", "replan", "show", "huge.json").fails(1, cause);
  }

  @Test
  void theShellAndPlainJshellTakeTheStartUpFile() throws Exception {
    String typed = "PdwPlan.read(Path.of(\"a plan.xml\"))\nList.of(\"x\".repeat(30_000))\n/exit\n";
    String[] whole = {"needed by the join", "x".repeat(30_000)};
    assertEquals("", run(typed, "sh", "replan", "shell").prints(whole).err());
    run(
            typed,
            Path.of(System.getProperty("java.home"), "bin", "jshell").toString(),
            "-J-Djava.util.prefs.userRoot=prefs",
            "--class-path",
            home.resolve("lib") + "/*",
            "--feedback",
            "replan",
            home.resolve("replan.jsh").toString())
        .prints("needed by the join", "x".repeat(20_000));
  }
}
