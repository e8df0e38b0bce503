package io.replan.cookbook;

import io.replan.data.Tpch;
import io.replan.drill.Drill;
import io.replan.local.LocalDrill;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import org.apache.commons.io.FileUtils;
import org.apache.commons.io.IOUtils;

/** What the examples run on: one local Drill and its files, which end with the JVM. */
public final class Sample {
  private Sample() {}

  private static final class Started {
    static final Path FOLDER;
    static final LocalDrill DRILL;

    static {
      try {
        FOLDER = Files.createTempDirectory("replan-cookbook");
      } catch (IOException e) {
        throw new UncheckedIOException(e);
      }
      Runtime.getRuntime()
          .addShutdownHook(new Thread(() -> FileUtils.deleteQuietly(FOLDER.toFile())));
      Path tpch = FOLDER.resolve("tpch");
      Tpch.write(tpch, 0.01);
      DRILL = LocalDrill.builder().workspace("tpch", tpch).workspace("scratch", FOLDER).start();
    }
  }

  public static String url() {
    return Started.DRILL.url();
  }

  /** A new client whose schema is TPC-H at scale 0.01, too small for times to mean much. */
  public static Drill drill() {
    return Drill.at(url()).schema("dfs.tpch");
  }

  /** A TPC-H query, such as {@code q05}. */
  public static String query(String name) {
    return Objects.requireNonNull(Tpch.queries().get(name), name);
  }

  /** A place in the schema {@code dfs.scratch}. */
  public static Path file(String name) {
    return Started.FOLDER.resolve(name);
  }

  /** Writes a file in the schema {@code dfs.scratch}. */
  public static void write(String name, String text) throws IOException {
    FileUtils.writeStringToFile(file(name).toFile(), text, StandardCharsets.UTF_8);
  }

  /** The text of one of the PDW samples. */
  public static String resource(String name) throws IOException {
    return IOUtils.resourceToString("/io/replan/cookbook/" + name, StandardCharsets.UTF_8);
  }
}
