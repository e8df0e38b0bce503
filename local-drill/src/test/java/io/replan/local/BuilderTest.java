package io.replan.local;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BuilderTest {
  @TempDir Path dir;

  @ParameterizedTest
  @CsvSource({"25.0.1, it is Java 25", "1.8.0_402, it is Java 8", "17, it is a JRE"})
  void anUnsupportedJdkIsNamedWithTheCure(String version, String reason) throws IOException {
    Files.writeString(dir.resolve("release"), "JAVA_VERSION=\"" + version + "\"\n");
    String message =
        assertThrows(LocalDrillException.class, LocalDrill.builder().javaHome(dir)::start)
            .getMessage();
    assertTrue(message.contains(dir + ": " + reason), message);
    assertTrue(message.contains("REPLAN_DRILL_JAVA_HOME"), message);
  }

  @Test
  void theSystemPropertyNamesTheJdk() {
    String before = System.getProperty("replan.drill.javaHome", "");
    System.setProperty("replan.drill.javaHome", dir.toString());
    try {
      String message = assertThrows(LocalDrillException.class, LocalDrill::start).getMessage();
      assertTrue(message.contains(dir + ": it is not a JDK"), message);
    } finally {
      System.setProperty("replan.drill.javaHome", before);
    }
  }

  @Test
  void badValuesAreNamed() {
    LocalDrill.Builder builder = LocalDrill.builder();
    assertRefused("at least one node", () -> builder.nodes(0));
    assertRefused("'../1' is not a Drill version", () -> builder.version("../1"));
    assertRefused("user name", () -> builder.login("a:b", "secret"));
    assertRefused("password is empty", () -> builder.login("a", ""));
    assertRefused("'a.b'", () -> builder.workspace("a.b", dir));
    assertRefused("is not a directory", () -> builder.workspace("a", dir.resolve("missing")));
    assertRefused(
        "as a pattern", () -> builder.workspace("a", Files.createDirectory(dir.resolve("[1]"))));
    assertRefused("'lots' is not a memory size", () -> builder.memory("1g", "lots"));
    assertRefused("'a b' is not the name", () -> builder.set("a b", "1"));
  }

  @Test
  void defaultMemoryFollowsTheMachine() {
    assertEquals(new Memory("1024m", "2048m"), Memory.forMachine(4096));
    assertEquals(new Memory("2048m", "4096m"), Memory.forMachine(12_288));
    assertEquals(new Memory("4096m", "8192m"), Memory.forMachine(262_144));
  }

  private static void assertRefused(String expected, Executable call) {
    String message = assertThrows(IllegalArgumentException.class, call).getMessage();
    assertTrue(message.contains(expected), message);
  }
}
