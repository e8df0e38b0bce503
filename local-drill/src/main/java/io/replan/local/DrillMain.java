package io.replan.local;

import java.io.ByteArrayInputStream;
import java.io.DataInputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.lang.reflect.InvocationTargetException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Properties;
import java.util.stream.Stream;

/**
 * The child JVM's entry point. It reads its properties from standard input, starts the drillbits,
 * writes their URL to a file, and ends when standard input does.
 *
 * <p>This one class file is copied to the child's class path, so it has no nested classes and uses
 * only the JDK. It calls Drill by reflection because the version is chosen at run time.
 */
final class DrillMain {
  static final String LOOPBACK = "127.0.0.1";
  static final String URL_FILE = "url";
  static final String NODES = "replan.nodes";
  static final String USER = "replan.user";
  static final String PASSWORD = "replan.password";
  static final String HTPASSWD = "drill.exec.security.user.auth.htpasswd.path";

  private static final String HTTP_PORT = "drill.exec.http.port";
  private static final List<String> PORTS =
      List.of(
          HTTP_PORT,
          "drill.exec.rpc.user.server.port",
          "drill.exec.rpc.bit.server.port",
          "drill.exec.rpc.bit.server.dataport");

  private DrillMain() {}

  /** Takes the state directory as its argument. */
  public static void main(String[] args) throws InterruptedException {
    Path state = Path.of(args[0]);
    Properties boot = new Properties();
    try {
      DataInputStream in = new DataInputStream(System.in);
      boot.load(new ByteArrayInputStream(in.readNBytes(in.readInt())));
    } catch (IOException parentGone) {
      end(state);
    }
    Thread watcher = new Thread(() -> endWithParent(state), "parent-watcher");
    watcher.start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> end(state)));
    try {
      Path draft = Files.writeString(state.resolve(URL_FILE + ".draft"), startCluster(boot));
      Files.move(draft, state.resolve(URL_FILE), StandardCopyOption.ATOMIC_MOVE);
    } catch (ReflectiveOperationException | IOException | RuntimeException | LinkageError e) {
      (e instanceof InvocationTargetException call ? call.getTargetException() : e)
          .printStackTrace();
      // Skips the shutdown hook: the parent reads the log, then removes the directory.
      Runtime.getRuntime().halt(1);
    }
    watcher.join();
  }

  private static String startCluster(Properties boot)
      throws ReflectiveOperationException, IOException {
    int nodes = Integer.parseInt((String) boot.remove(NODES));
    if (boot.containsKey(USER)) {
      Object hash =
          Class.forName("org.apache.commons.codec.digest.Md5Crypt")
              .getMethod("apr1Crypt", String.class)
              .invoke(null, boot.remove(PASSWORD));
      Files.writeString(Path.of(boot.getProperty(HTPASSWD)), boot.remove(USER) + ":" + hash + "\n");
    }
    Class<?> configType = Class.forName("org.apache.drill.common.config.DrillConfig");
    Class<?> servicesType = Class.forName("org.apache.drill.exec.server.RemoteServiceSet");
    Class<?> drillbitType = Class.forName("org.apache.drill.exec.server.Drillbit");
    // Drillbits that share a service set form a cluster.
    Object services = servicesType.getMethod("getLocalServiceSet").invoke(null);
    Object port = "";
    for (int node = 0; node < nodes; node++) {
      Object config =
          configType.getMethod("create", Properties.class).invoke(null, forNode(boot, node));
      Object drillbit =
          drillbitType.getConstructor(configType, servicesType).newInstance(config, services);
      drillbitType.getMethod("run").invoke(drillbit);
      if (node == 0) {
        port = drillbitType.getMethod("getWebServerPort").invoke(drillbit);
      }
    }
    boolean tls = Boolean.parseBoolean(boot.getProperty("drill.exec.http.ssl_enabled"));
    return (tls ? "https://" : "http://") + LOOPBACK + ":" + port;
  }

  /** Adds free ports. If another process takes one first, Drill hunts for the next. */
  private static Properties forNode(Properties boot, int node) throws IOException {
    Properties own = new Properties();
    own.setProperty("drill.exec.http.porthunt", Boolean.toString(!boot.containsKey(HTTP_PORT)));
    own.putAll(boot);
    for (String name : PORTS) {
      if (node > 0 || !own.containsKey(name)) {
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getByName(LOOPBACK))) {
          own.setProperty(name, Integer.toString(free.getLocalPort()));
        }
      }
    }
    if (node > 0) {
      own.setProperty("drill.exec.http.enabled", "false");
    }
    return own;
  }

  /** The system closes the pipe however the parent ends. */
  private static void endWithParent(Path state) {
    try {
      System.in.transferTo(OutputStream.nullOutputStream());
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      end(state);
    }
  }

  private static synchronized void end(Path state) {
    try {
      deleteTree(state);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    } finally {
      Runtime.getRuntime().halt(0);
    }
  }

  /** Removes a directory, if it is there, without following links. */
  static void deleteTree(Path root) throws IOException {
    if (Files.exists(root, LinkOption.NOFOLLOW_LINKS)) {
      try (Stream<Path> paths = Files.walk(root)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.deleteIfExists(path);
        }
      }
    }
  }
}
