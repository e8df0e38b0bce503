package io.replan.local;

import java.io.ByteArrayOutputStream;
import java.io.DataOutputStream;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The child JVM, as its parent sees it. */
final class DrillProcess {
  private static final Duration START_LIMIT = Duration.ofMinutes(5);
  private static final List<String> OPENED =
      List.of("java.lang", "java.net", "java.nio", "java.util", "sun.nio.ch");

  private final Settings settings;
  private final StateDirectory state;
  private final Process process;

  private DrillProcess(Settings settings, StateDirectory state, Process process) {
    this.settings = settings;
    this.state = state;
    this.process = process;
  }

  /** Starts the JVM, which waits for {@link #boot}. */
  static DrillProcess launch(Path java, List<Path> jars, Settings settings) throws IOException {
    StateDirectory state = StateDirectory.create();
    try {
      state.prepare(settings.workspaces());
      ProcessBuilder builder =
          new ProcessBuilder(command(java, settings, state))
              .redirectErrorStream(true)
              .redirectOutput(state.log().toFile());
      String classPath =
          Stream.concat(Stream.of(state.classes()), jars.stream())
              .map(Path::toString)
              .collect(Collectors.joining(File.pathSeparator));
      builder.environment().put("CLASSPATH", classPath);
      builder.environment().put("DRILL_HOST_NAME", "localhost");
      return new DrillProcess(settings, state, builder.start());
    } catch (IOException e) {
      state.delete();
      throw e;
    }
  }

  private static List<String> command(Path java, Settings settings, StateDirectory state) {
    List<String> command = new ArrayList<>();
    command.add(java.toString());
    command.addAll(settings.memory().jvmFlags());
    OPENED.forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
    command.add("-Dio.netty.tryReflectionSetAccessible=true");
    command.add("-Dfile.encoding=UTF-8");
    command.add("-Duser.timezone=UTC");
    command.add("-Djava.io.tmpdir=" + state.scratch());
    command.add(DrillMain.class.getName());
    command.add(state.root().toString());
    return command;
  }

  /** Starts Drill in the JVM, and returns its URL once every node is up. */
  String boot() throws IOException, InterruptedException {
    try {
      send(BootConfig.of(settings, state.root()));
    } catch (IOException e) {
      throw failure("its JVM ended at once");
    }
    Path url = state.root().resolve(DrillMain.URL_FILE);
    long deadline = System.nanoTime() + START_LIMIT.toNanos();
    while (!Files.exists(url)) {
      if (process.waitFor(20, TimeUnit.MILLISECONDS)) {
        throw failure("its JVM ended with status " + process.exitValue());
      }
      if (System.nanoTime() - deadline > 0) {
        throw failure("it was not ready after " + START_LIMIT.toMinutes() + " minutes");
      }
    }
    return Files.readString(url);
  }

  /** The pipe keeps secrets off the command line and the disk. It stays open as a lifeline. */
  private void send(Properties boot) throws IOException {
    ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    boot.store(bytes, null);
    DataOutputStream pipe = new DataOutputStream(process.getOutputStream());
    pipe.writeInt(bytes.size());
    bytes.writeTo(pipe);
    pipe.flush();
  }

  private LocalDrillException failure(String reason) throws IOException {
    return new LocalDrillException(
        settings + " did not start: " + reason + ". Its log ends:\n" + state.logTail());
  }

  long pid() {
    return process.pid();
  }

  Path log() {
    return state.log();
  }

  /** Kills the JVM: nothing in it is worth a graceful stop, which waits for running queries. */
  synchronized void stop() {
    process.destroyForcibly().onExit().join();
    state.delete();
  }
}
