package io.replan.local;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.io.InputStream;
import java.io.RandomAccessFile;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The owner-only directory that holds one instance's launcher, settings, log and data. */
record StateDirectory(Path root) {
  private static final int TAIL_BYTES = 32_768;
  private static final int TAIL_LINES = 20;

  static StateDirectory create() throws IOException {
    return new StateDirectory(Files.createTempDirectory("replan-drill-").toAbsolutePath());
  }

  /** The first entry of the child's class path. */
  Path classes() {
    return root.resolve("classes");
  }

  Path log() {
    return root.resolve("drill.log");
  }

  Path scratch() {
    return root.resolve("scratch");
  }

  /** Writes what the child needs besides Drill's jars. */
  void prepare(Map<String, Path> workspaces) throws IOException {
    Files.createDirectory(scratch());
    copy("DrillMain.class", DrillMain.class.getName().replace('.', '/') + ".class");
    copy("logback.xml", "logback.xml");

    ObjectNode storage = JsonNodeFactory.instance.objectNode();
    ObjectNode all = storage.putObject("dfs").putObject("workspaces");
    addWorkspace(all, "tmp", Files.createDirectory(root.resolve("tmp")));
    workspaces.forEach((name, dir) -> addWorkspace(all, name, dir));
    // HOCON merges the workspaces into Drill's own plugins, so the formats stay the stock ones.
    Files.writeString(
        classes().resolve("storage-plugins-override.conf"),
        "include classpath(\"bootstrap-storage-plugins.json\")\nstorage: " + storage + "\n");
  }

  private static void addWorkspace(ObjectNode all, String name, Path dir) {
    all.putObject(name).put("location", dir.toString()).put("writable", true);
  }

  private void copy(String resource, String target) throws IOException {
    Path file = classes().resolve(target);
    Files.createDirectories(file.getParent());
    try (InputStream in = StateDirectory.class.getResourceAsStream(resource)) {
      Files.copy(Objects.requireNonNull(in, resource), file);
    }
  }

  /** The last lines of the log, without stack frames, which would crowd out the causes. */
  String logTail() throws IOException {
    try (RandomAccessFile file = new RandomAccessFile(log().toFile(), "r")) {
      byte[] tail = new byte[(int) Math.min(file.length(), TAIL_BYTES)];
      file.seek(file.length() - tail.length);
      file.readFully(tail);
      List<String> lines =
          new String(tail, StandardCharsets.UTF_8)
              .lines()
              .filter(line -> !line.isBlank() && !line.matches("\\s+(at |\\.\\.\\. ).*"))
              .toList();
      return String.join("\n", lines.subList(Math.max(0, lines.size() - TAIL_LINES), lines.size()));
    }
  }

  void delete() {
    try {
      DrillMain.deleteTree(root);
    } catch (IOException e) {
      throw new LocalDrillException("Cannot remove Drill's directory " + root + ": " + e, e);
    }
  }
}
