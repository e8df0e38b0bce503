package io.replan.local;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(600)
class LifetimeTest {
  /** A program that starts a Drill and never closes it. */
  static final class Parent {
    public static void main(String[] args) throws IOException {
      LocalDrill drill = LocalDrill.start();
      System.out.println(drill.pid() + "\n" + drill.log().getParent());
      System.in.read();
    }
  }

  @Test
  void closeEndsTheProcessAndRemovesItsState() {
    LocalDrill drill = LocalDrill.start();
    ProcessHandle child = ProcessHandle.of(drill.pid()).orElseThrow();
    assertTrue(Files.exists(drill.log()));
    drill.close();
    assertFalse(child.isAlive());
    assertFalse(Files.exists(drill.log().getParent()));
    drill.close();
  }

  @Test
  void drillEndsWhenItsParentIsKilled() throws Exception {
    Process parent =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Dreplan.drill.javaHome=" + System.getProperty("replan.drill.javaHome", ""),
                "-cp",
                System.getProperty("java.class.path"),
                Parent.class.getName())
            .redirectError(ProcessBuilder.Redirect.DISCARD)
            .start();
    try (BufferedReader out = parent.inputReader()) {
      ProcessHandle child = ProcessHandle.of(Long.parseLong(out.readLine())).orElseThrow();
      Path state = Path.of(out.readLine());
      assertTrue(child.info().command().isPresent());
      parent.toHandle().destroyForcibly();
      // An ended orphan counts as alive until it is reaped, but it has no command.
      while (child.info().command().isPresent()) {
        Thread.sleep(20);
      }
      assertFalse(Files.exists(state));
    } finally {
      parent.destroyForcibly();
    }
  }

  @Test
  void aFailedStartShowsTheLog() {
    LocalDrill.Builder builder = LocalDrill.builder().set("drill.exec.grace_period_ms", "soon");
    String message = assertThrows(LocalDrillException.class, builder::start).getMessage();
    assertTrue(message.contains("did not start"), message);
    assertTrue(message.contains("drill.exec.grace_period_ms has type STRING"), message);
  }
}
