package io.replan.data;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Puts a set of tables into a directory, all at once or not at all. */
final class DataSet {
  private static final String LABEL_FILE = ".data-set";
  private static final Pattern GLOB = Pattern.compile("[*?\\[{]");

  private final String label;
  private final List<SourceTable> tables;

  DataSet(String name, double scale, List<SourceTable> tables) {
    if (!(scale >= 0.001 && scale <= 100_000)) {
      throw new IllegalArgumentException(
          "The scale of " + name + " must be from 0.001 to 100000, not " + scale);
    }
    this.label = name + " scale " + BigDecimal.valueOf(scale).stripTrailingZeros().toPlainString();
    this.tables = tables;
  }

  void write(Path dir) {
    try {
      Path target = Files.exists(dir) ? dir.toRealPath() : dir.toAbsolutePath().normalize();
      if (GLOB.matcher(target.toString()).find()) {
        throw refusal(target, "Drill would read a path with *, ?, [ or { as a pattern");
      }
      if (isIn(target)) {
        // The views hold absolute paths, which a move or a copy of the directory makes stale.
        writeViews(target, target);
      } else {
        generate(target);
      }
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot write " + label + " to " + dir + ": " + e, e);
    }
  }

  /** True if the directory holds this data set, false if it is missing or empty. */
  private boolean isIn(Path dir) throws IOException {
    if (!Files.exists(dir)) {
      return false;
    }
    if (!Files.isDirectory(dir)) {
      throw refusal(dir, "it is not a directory");
    }
    try (Stream<Path> entries = Files.list(dir)) {
      if (entries.findAny().isEmpty()) {
        return false;
      }
    }
    if (!Files.exists(dir.resolve(LABEL_FILE))) {
      throw refusal(dir, "it holds other files");
    }
    String found = Files.readString(dir.resolve(LABEL_FILE)).strip();
    if (!found.equals(label)) {
      throw refusal(dir, "it holds " + found);
    }
    for (SourceTable table : tables) {
      if (!Files.isDirectory(files(dir, table))) {
        throw refusal(dir, "the copy there has lost its table " + table.name());
      }
    }
    return true;
  }

  private IllegalArgumentException refusal(Path dir, String reason) {
    return new IllegalArgumentException(
        "Cannot write %s to %s: %s. Name a new or empty directory.".formatted(label, dir, reason));
  }

  private void generate(Path target) throws IOException {
    Path work =
        Files.createTempDirectory(Files.createDirectories(target.getParent()), ".replan-data-");
    try {
      Path draft = Files.createDirectory(work.resolve("draft"));
      for (SourceTable table : tables) {
        try {
          ParquetFiles.write(table, files(draft, table), work.resolve("spill"));
        } catch (SQLException e) {
          throw new IOException("table " + table.name() + ": " + e.getMessage(), e);
        }
      }
      writeViews(draft, target);
      Files.writeString(draft.resolve(LABEL_FILE), label + "\n");
      publish(draft, target);
    } finally {
      try (Stream<Path> paths = Files.walk(work)) {
        for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
          Files.delete(path);
        }
      }
    }
  }

  private void publish(Path draft, Path target) throws IOException {
    try {
      Files.move(draft, target, StandardCopyOption.ATOMIC_MOVE);
    } catch (IOException e) {
      // Another writer of the same data may have finished first.
      if (!isIn(target)) {
        throw e;
      }
    }
  }

  private void writeViews(Path dir, Path target) throws IOException {
    for (SourceTable table : tables) {
      Path file = dir.resolve(table.name() + ".view.drill");
      String json = DrillView.json(table, files(target, table));
      if (!Files.exists(file) || !Files.readString(file).equals(json)) {
        Path draft = Files.writeString(dir.resolve("." + UUID.randomUUID()), json);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
      }
    }
  }

  private static Path files(Path dir, SourceTable table) {
    return dir.resolve("data").resolve(table.name());
  }
}
