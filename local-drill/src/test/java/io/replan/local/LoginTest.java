package io.replan.local;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import java.net.URLEncoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class LoginTest {
  private static final String PASSWORD = "two words:$1$\"=";
  private static LocalDrill drill;

  @BeforeAll
  static void start() {
    drill = LocalDrill.builder().login("tester", PASSWORD).start();
  }

  @AfterAll
  static void stop() {
    drill.close();
  }

  @Test
  void basicLoginNeedsTheRightPassword() throws Exception {
    String sql = "SELECT session_user AS who";
    assertEquals(
        "[{\"who\":\"tester\"}]",
        Rest.rows(drill, sql, "Authorization", basic(PASSWORD)).toString());
    assertEquals(307, Rest.query(drill, sql, "Authorization", basic("wrong")).statusCode());
    assertEquals(307, Rest.query(drill, sql).statusCode());
  }

  @Test
  void formLoginGivesAnAdministratorsSession() throws Exception {
    String cookie =
        Rest.post(
                drill.url() + "/j_security_check",
                "application/x-www-form-urlencoded",
                "j_username=tester&j_password=" + URLEncoder.encode(PASSWORD, UTF_8))
            .headers()
            .allValues("Set-Cookie")
            .stream()
            .reduce((first, last) -> last)
            .orElseThrow()
            .split(";")[0];
    String sql = "ALTER SYSTEM SET `planner.slice_target` = 7";
    assertEquals("true", Rest.rows(drill, sql, "Cookie", cookie).at("/0/ok").asText());
  }

  @Test
  void thePasswordIsNotOnTheCommandLineOrOnDisk() throws Exception {
    String command = ProcessHandle.of(drill.pid()).orElseThrow().info().commandLine().orElseThrow();
    assertFalse(command.contains("two words"));
    try (Stream<Path> paths = Files.walk(drill.log().getParent())) {
      for (Path file : paths.filter(Files::isRegularFile).toList()) {
        assertFalse(Files.readString(file, ISO_8859_1).contains("two words"), file::toString);
      }
    }
  }

  private static String basic(String password) {
    return "Basic " + Base64.getEncoder().encodeToString(("tester:" + password).getBytes(UTF_8));
  }
}
