package io.replan.local;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A real Apache Drill in a child JVM, on loopback and free ports. It ends when it is closed or when
 * this JVM ends.
 *
 * <pre>{@code
 * try (LocalDrill drill = LocalDrill.builder().workspace("sales", dir).start()) {
 *   System.out.println(drill.url());
 * }
 * }</pre>
 */
public final class LocalDrill implements AutoCloseable {
  private static final String DEFAULT_VERSION = "1.22.0";

  private final DrillProcess process;
  private final String url;

  private LocalDrill(DrillProcess process, String url) {
    this.process = process;
    this.url = url;
  }

  /**
   * Starts one node with no login.
   *
   * @throws LocalDrillException if Drill cannot be fetched or does not start
   */
  public static LocalDrill start() {
    return builder().start();
  }

  /** Returns a builder that holds the defaults. */
  public static Builder builder() {
    return new Builder();
  }

  /** The address of the REST API and the web console, with no slash at the end. */
  public String url() {
    return url;
  }

  /** The process id of the child JVM, which holds all the nodes. */
  public long pid() {
    return process.pid();
  }

  /** The file with Drill's warnings and errors. It is removed on {@link #close}. */
  public Path log() {
    return process.log();
  }

  /** Ends Drill and its queries and removes its private state. Closing again does nothing. */
  @Override
  public void close() {
    process.stop();
  }

  @Override
  public String toString() {
    return "LocalDrill at " + url;
  }

  /** Settings for a {@link LocalDrill}. Bad values throw {@link IllegalArgumentException}. */
  public static final class Builder {
    private final Map<String, Path> workspaces = new HashMap<>();
    private final Map<String, String> boot = new HashMap<>();
    private @Nullable String version;
    private int nodes = 1;
    private Settings.@Nullable Login login;
    private @Nullable Path javaHome;
    private Memory memory = Memory.forThisMachine();
    private PrintStream progress = System.err;

    private Builder() {}

    /** Sets Drill's version. Default: system property {@code replan.drill.version}, or 1.22.0. */
    public Builder version(String version) {
      this.version = checkVersion(version);
      return this;
    }

    /** Sets the number of drillbits in the cluster. The first one serves HTTP. */
    public Builder nodes(int nodes) {
      require(nodes >= 1, "A Drill needs at least one node, not " + nodes);
      this.nodes = nodes;
      return this;
    }

    /** Requires form or basic login as this user, who is Drill's administrator. */
    public Builder login(String user, String password) {
      require(
          user.matches("[^#:,\\s][^:,\\s]*"),
          "A user name cannot be empty, start with '#', or hold ':', ',' or white space");
      require(!password.isEmpty(), "The password is empty");
      this.login = new Settings.Login(user, password);
      return this;
    }

    /** Makes an existing directory the writable workspace {@code dfs.NAME}. */
    public Builder workspace(String name, Path dir) {
      require(
          name.matches("[\\w-]+"),
          "The workspace name '" + name + "' must be letters, digits, '_' and '-'");
      require(Files.isDirectory(dir), "Workspace " + name + ": " + dir + " is not a directory");
      Path location = dir.toAbsolutePath().normalize();
      require(
          location.toString().chars().noneMatch(c -> "*?[{".indexOf(c) >= 0),
          "Workspace " + name + ": Drill would read *, ?, [ or { in " + location + " as a pattern");
      workspaces.put(name.toLowerCase(Locale.ROOT), location);
      return this;
    }

    /**
     * Sets the JDK that runs Drill. Default: system property {@code replan.drill.javaHome}, then
     * environment variable {@code REPLAN_DRILL_JAVA_HOME}, then the JDK of this JVM.
     */
    public Builder javaHome(Path javaHome) {
      this.javaHome = javaHome;
      return this;
    }

    /**
     * Limits the heap and the direct memory, which holds the rows, of all nodes together. Sizes are
     * written like {@code 512m} or {@code 4g}. The defaults follow the machine's memory.
     */
    public Builder memory(String heap, String direct) {
      this.memory = new Memory(heap, direct);
      return this;
    }

    /**
     * Sets a boot property, as {@code drill-override.conf} would. The default of a system option is
     * the property {@code drill.exec.options.OPTION}.
     */
    public Builder set(String bootProperty, String value) {
      require(
          bootProperty.matches("[\\w-]+(\\.[\\w-]+)*"),
          "'" + bootProperty + "' is not the name of a boot property");
      boot.put(bootProperty, value);
      return this;
    }

    /** Sets a boot property whose value is a list. */
    public Builder set(String bootProperty, List<String> values) {
      require(!values.isEmpty(), "The list for " + bootProperty + " is empty");
      boot.keySet().removeIf(name -> name.startsWith(bootProperty + "."));
      for (int i = 0; i < values.size(); i++) {
        set(bootProperty + "." + i, values.get(i));
      }
      return this;
    }

    /** Sets where download and start-up progress is printed. Default: standard error. */
    public Builder progress(PrintStream progress) {
      this.progress = progress;
      return this;
    }

    /**
     * Fetches Drill if need be, starts it, and returns once every node is up.
     *
     * @throws LocalDrillException if Drill cannot be fetched or does not start
     */
    public LocalDrill start() {
      String chosen =
          version != null
              ? version
              : checkVersion(System.getProperty("replan.drill.version", DEFAULT_VERSION));
      Settings settings =
          new Settings(chosen, nodes, login, Map.copyOf(workspaces), Map.copyOf(boot), memory);
      Path java = Jdk.launcher(javaHome);
      List<Path> jars = DrillJars.resolve(chosen, progress);
      progress.println("Starting " + settings);
      try {
        DrillProcess process = DrillProcess.launch(java, jars, settings);
        try {
          return new LocalDrill(process, process.boot());
        } catch (IOException | InterruptedException | RuntimeException e) {
          process.stop();
          throw e;
        }
      } catch (IOException e) {
        throw new LocalDrillException(settings + " did not start: " + e, e);
      } catch (InterruptedException e) {
        Thread.currentThread().interrupt();
        throw new LocalDrillException("Interrupted while starting " + settings, e);
      }
    }

    private static String checkVersion(String version) {
      require(
          version.matches("\\d[\\w.-]*"),
          "'" + version + "' is not a Drill version; write it like " + DEFAULT_VERSION);
      return version;
    }

    private static void require(boolean condition, String message) {
      if (!condition) {
        throw new IllegalArgumentException(message);
      }
    }
  }
}
