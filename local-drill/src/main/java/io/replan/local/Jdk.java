package io.replan.local;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Picks the JDK that runs Drill, and checks that Drill can run on it. */
final class Jdk {
  private static final String PROPERTY = "replan.drill.javaHome";
  private static final String VARIABLE = "REPLAN_DRILL_JAVA_HOME";
  private static final int OLDEST = 17;

  /** From Java 23 on, {@code Subject.getSubject}, which Drill's Hadoop calls, throws. */
  private static final int NEWEST = 22;

  private static final Pattern FEATURE = Pattern.compile("\"(?:1\\.)?(\\d{1,4})");

  private Jdk() {}

  /** Returns the {@code java} launcher of the chosen JDK, or else of the configured one. */
  static Path launcher(@Nullable Path chosen) {
    Path home = (chosen == null ? configuredHome() : chosen).toAbsolutePath();
    int feature = feature(home);
    if (feature < OLDEST || feature > NEWEST) {
      throw unusable(home, "it is Java " + feature);
    }
    if (!Files.exists(home.resolve("bin/javac")) && !Files.exists(home.resolve("bin/javac.exe"))) {
      throw unusable(home, "it is a JRE, and Drill needs the compiler");
    }
    return home.resolve("bin/java");
  }

  private static Path configuredHome() {
    return Path.of(
        setting(System.getProperty(PROPERTY))
            .or(() -> setting(System.getenv(VARIABLE)))
            .orElse(System.getProperty("java.home")));
  }

  private static Optional<String> setting(@Nullable String value) {
    return Optional.ofNullable(value).filter(text -> !text.isBlank());
  }

  private static int feature(Path home) {
    Properties release = new Properties();
    try (InputStream in = Files.newInputStream(home.resolve("release"))) {
      release.load(in);
    } catch (IOException e) {
      throw unusable(home, "it is not a JDK (it has no readable 'release' file)");
    }
    Matcher version = FEATURE.matcher(release.getProperty("JAVA_VERSION", ""));
    if (!version.lookingAt()) {
      throw unusable(home, "its 'release' file names no JAVA_VERSION");
    }
    return Integer.parseInt(version.group(1));
  }

  private static LocalDrillException unusable(Path home, String reason) {
    return new LocalDrillException(
        ("Drill cannot run on %s: %s. Name a JDK %d to %d with the environment variable %s, the"
                + " system property %s or LocalDrill.builder().javaHome(...).")
            .formatted(home, reason, OLDEST, NEWEST, VARIABLE, PROPERTY));
  }
}
