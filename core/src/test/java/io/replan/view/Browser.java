package io.replan.view;

import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.nio.file.Path;
import java.util.Optional;
import java.util.logging.Level;
import java.util.logging.Logger;
import java.util.stream.Stream;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;

/** Starts the headless Chromium that is on the PATH. Without one, tests skip, except in CI. */
final class Browser {
  /** Warns of browser versions for the DevTools protocol, which these tests do not use. */
  private static final Logger DEVTOOLS = Logger.getLogger("org.openqa.selenium.devtools");

  private Browser() {}

  static ChromeDriver start() {
    Optional<File> browser = onPath("chromium").or(() -> onPath("chromium-browser"));
    Optional<File> driver = onPath("chromedriver");
    boolean found = browser.isPresent() && driver.isPresent();
    assumeTrue(found || System.getenv("CI") != null, "chromium or chromedriver is not on the PATH");
    assertTrue(found, "CI needs chromium and chromedriver on the PATH");
    DEVTOOLS.setLevel(Level.SEVERE);
    var options = new ChromeOptions().setBinary(browser.get());
    options.addArguments(
        "--headless",
        "--window-size=1400,900",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync");
    if (System.getProperty("user.name").equals("root")) {
      options.addArguments("--no-sandbox"); // Chromium does not start as root without it.
    }
    return new ChromeDriver(
        new ChromeDriverService.Builder().usingDriverExecutable(driver.get()).build(), options);
  }

  private static Optional<File> onPath(String program) {
    return Stream.of(System.getenv("PATH").split(File.pathSeparator))
        .map(folder -> Path.of(folder, program).toFile())
        .filter(File::canExecute)
        .findFirst();
  }
}
