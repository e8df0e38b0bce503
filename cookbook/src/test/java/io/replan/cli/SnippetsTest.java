package io.replan.cli;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.replan.cookbook.Sample;
import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Runs the blocks fenced as {@code java} in the README and the docs, a page at a time, as {@code
 * replan shell} would. A block fenced as {@code java compile-only} needs a PDW or a login.
 */
class SnippetsTest {
  private static final Path ROOT = Path.of(System.getProperty("replan.root")).normalize();
  private static final Pattern BLOCK =
      Pattern.compile("(?ms)^ *```java( compile-only)?\\n(.*?)^ *```");

  /** What a page may take for granted. */
  private static final String GIVEN =
      """
      var drill = io.replan.cookbook.Sample.drill();
      var sql = io.replan.cookbook.Sample.query("q05");
      """;

  /** The same for a block that is only compiled. */
  private static final String DECLARED =
      """
      import okhttp3.OkHttpClient;
      Pdw pdw; javax.sql.DataSource dataSource; String tsql, user, password;
      javax.net.ssl.SSLSocketFactory socketFactory; javax.net.ssl.X509TrustManager trustManager;
      """;

  @BeforeAll
  static void writeTheFilesThatPagesRead() throws IOException {
    Files.writeString(Path.of("explain.xml"), Sample.resource("trips.xml"));
    Files.writeString(Path.of("tables.sql"), Sample.resource("tables.sql"));
  }

  static List<Path> pages() throws IOException {
    try (Stream<Path> docs = Files.list(ROOT.resolve("docs"))) {
      List<Path> pages =
          Stream.concat(Stream.of(ROOT.resolve("README.md")), docs.sorted())
              .filter(page -> page.toString().endsWith(".md") && !blocks(page).isEmpty())
              .map(ROOT::relativize)
              .toList();
      assertFalse(pages.isEmpty());
      return pages;
    }
  }

  private static List<MatchResult> blocks(Path page) {
    return BLOCK.matcher(assertDoesNotThrow(() -> Files.readString(page))).results().toList();
  }

  @ParameterizedTest
  @MethodSource("pages")
  void everySnippetWorks(Path page) {
    List<MatchResult> blocks = blocks(ROOT.resolve(page));
    try (var shell =
        new ScriptRunner(new Console(new StringWriter(), new StringWriter(), Map.of()))) {
      boolean compiles = blocks.stream().anyMatch(block -> block.group(1) != null);
      shell.run(page, GIVEN + (compiles ? DECLARED : ""));
      for (MatchResult block : blocks) {
        String code =
            block.group(1) == null
                ? onTheSample(block.group(2))
                : "if (false) { " + block.group(2) + "}";
        assertDoesNotThrow(() -> shell.run(page, code), code);
      }
      shell.run(page, "drill.close();");
    }
  }

  /** Points a snippet at the tests' Drill, and cuts its tuning short. */
  private static String onTheSample(String code) {
    return code.replace("http://localhost:8047", Sample.url())
        .replace(".tune(", ".budget(ofSeconds(2)).tune(");
  }
}
