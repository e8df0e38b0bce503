package io.replan.local;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import eu.maveniverse.maven.mima.context.ContextOverrides;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Resolves a made-up Drill from a mirror on disk. */
class DrillJarsTest {
  private final ByteArrayOutputStream progress = new ByteArrayOutputStream();
  @TempDir Path dir;

  @BeforeEach
  void fillMirror() throws IOException {
    publish(
        "org.apache.drill",
        "drill-root",
        "0.1",
        "<dependencyManagement>" + needs("codec", "2") + "</dependencyManagement>");
    publish("org.apache.drill.exec", "drill-java-exec", "0.1", needs("parser", "1"));
    publish("example", "parser", "1", needs("codec", "1"));
    publish("example", "codec", "2", "");
  }

  @Test
  void usesTheMirrorAndTheVersionsThatDrillManages() throws IOException {
    assertEquals(
        List.of("drill-java-exec-0.1.jar", "parser-1.jar", "codec-2.jar"),
        resolve("").stream().map(jar -> jar.getFileName().toString()).toList());
    assertTrue(progress.toString().contains("files downloaded: 7"), progress::toString);
  }

  @Test
  void remembersTheClassPathUntilAJarIsGone() throws IOException {
    List<Path> jars = resolve("");
    progress.reset();
    assertEquals(jars, resolve(""));
    assertEquals("", progress.toString());

    Files.delete(jars.get(1));
    assertEquals(jars, resolve(""));
    assertTrue(Files.exists(jars.get(1)));
  }

  @Test
  void obeysOffline() {
    String message =
        assertThrows(LocalDrillException.class, () -> resolve("<offline>true</offline>"))
            .getMessage();
    assertTrue(message.contains("offline mode"), message);
  }

  @Test
  void brokenSettingsAreNamedButNotQuoted() {
    String broken = "<servers><server><password>hush</pass></server></servers>";
    String message = assertThrows(LocalDrillException.class, () -> resolve(broken)).getMessage();
    assertTrue(message.contains("settings.xml, line 1"), message);
    assertFalse(message.contains("hush"), message);
  }

  @Test
  void aMissingPomIsAnError() throws IOException {
    Files.delete(dir.resolve("mirror/example/parser/1/parser-1.pom"));
    String message = assertThrows(LocalDrillException.class, () -> resolve("")).getMessage();
    assertTrue(message.contains("Cannot get Drill 0.1"), message);
    assertTrue(message.contains("example:parser:pom:1"), message);
  }

  private List<Path> resolve(String moreSettings) throws IOException {
    Path settings =
        Files.writeString(
            dir.resolve("settings.xml"),
            """
            <settings>%s<mirrors><mirror>
              <id>disk</id><mirrorOf>*</mirrorOf><url>%s</url>
            </mirror></mirrors></settings>
            """
                .formatted(moreSettings, dir.resolve("mirror").toUri()));
    return DrillJars.resolve(
        "0.1",
        new PrintStream(progress, true),
        ContextOverrides.create()
            .withUserSettingsXmlOverride(settings)
            .withLocalRepositoryOverride(dir.resolve("local")));
  }

  private static String needs(String artifact, String version) {
    return """
        <dependencies><dependency>
          <groupId>example</groupId><artifactId>%s</artifactId><version>%s</version>
        </dependency></dependencies>
        """
        .formatted(artifact, version);
  }

  private void publish(String group, String artifact, String version, String body)
      throws IOException {
    Path folder = dir.resolve(Path.of("mirror", group.replace('.', '/'), artifact, version));
    Files.createDirectories(folder);
    Files.writeString(folder.resolve(artifact + "-" + version + ".jar"), artifact);
    Files.writeString(
        folder.resolve(artifact + "-" + version + ".pom"),
        """
        <project><modelVersion>4.0.0</modelVersion>
          <groupId>%s</groupId><artifactId>%s</artifactId><version>%s</version>%s
        </project>
        """
            .formatted(group, artifact, version, body));
  }
}
