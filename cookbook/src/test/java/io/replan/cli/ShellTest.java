package io.replan.cli;

import static io.replan.cli.Outcome.replan;
import static org.junit.jupiter.api.Assertions.assertEquals;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ShellTest {
  @TempDir Path dir;

  private Outcome script(String text) throws IOException {
    return replan("shell", Files.writeString(dir.resolve("job.jsh"), text));
  }

  @Test
  void expressionsPrintWholeAndDeclarationsDoNot() throws IOException {
    Outcome outcome =
        script(
            """
            var password = "plum-42"
            var recipe = Recipe.of(buildOn("nation"))
                // A chain may go on over several lines.
                .then(broadcast("region"));
            recipe.rewrites().size()
            "line\\n".repeat(20_000)
            """);
    assertEquals("2\n" + "line\n".repeat(20_000), outcome.prints().out());
  }

  @Test
  void aScriptStopsAtItsFirstException() throws IOException {
    Outcome outcome = script("1 + 1\n\nRecipe.load(Path.of(\"none.json\"))\n2 + 2\n");
    assertEquals("2\n", outcome.fails(1, "job.jsh:3: none.json: no such file").out());
  }

  @Test
  void codeThatDoesNotCompileOrEndFails() throws IOException {
    script("int a = 1;\nbildOn(\"nation\");").fails(1, "job.jsh:2:", "bildOn");
    script("Plann plan = null;").fails(1, "job.jsh:1:", "Plann");
    script("if (true) {\n").fails(1, "job.jsh:1:", "ends inside");
  }

  @Test
  void openAndExitAreObeyed() throws IOException {
    Path other = Files.writeString(dir.resolve("other.jsh"), "int code = 3;");
    assertEquals(new Outcome(3, "", ""), script("/open " + other + "\n/exit code\n1 + 1"));
  }
}
