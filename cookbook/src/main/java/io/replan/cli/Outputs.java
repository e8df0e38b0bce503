package io.replan.cli;

import io.replan.ReplanException;
import io.replan.internal.TextFiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.commons.io.FilenameUtils;
import org.jspecify.annotations.Nullable;

/** The files that a command will write. None may be an input, or belong to two inputs. */
final class Outputs {
  private static final String ERROR = ".error";

  private final Set<Path> inputs = new HashSet<>();
  // Some file systems ignore case.
  private final Map<String, Path> owners = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

  Outputs(List<Path> files, @Nullable Path... others) {
    List<Path> all = new ArrayList<>(files);
    for (Path other : others) {
      if (other != null) {
        all.add(other);
      }
    }
    all.stream().filter(Files::isRegularFile).map(Outputs::real).forEach(inputs::add);
  }

  /** Reserves one file for an input's result. */
  Path claim(Path input, Path output) {
    if (Files.isDirectory(output)) {
      throw new ReplanException(output + ": is a directory, so it cannot be written as a file");
    } else if (Files.exists(output) && !Files.isRegularFile(output)) {
      throw new ReplanException(output + ": is a device or a pipe. Name an ordinary file.");
    } else if (Files.exists(output) && inputs.contains(real(output))) {
      throw new ReplanException(
          output + ": is an input, and would be overwritten. Write to another place.");
    }
    Path other = owners.put(output.toString(), input);
    if (other != null) {
      throw new ReplanException(
          "%s and %s would both be written to %s. Rename one, or use two folders."
              .formatted(other, input, output));
    }
    return output;
  }

  /** Reserves {@code folder/NAME} with each ending, and with {@code .error}. */
  void claim(Path input, Path folder, String... endings) {
    for (String ending : endings) {
      claim(input, file(input, folder, ending));
    }
    claim(input, file(input, folder, ERROR));
  }

  static Path file(Path input, Path folder, String ending) {
    return folder.resolve(
        FilenameUtils.removeExtension(String.valueOf(input.getFileName())) + ending);
  }

  /** Makes the folder now, so that no work is done for a place that cannot take it. */
  static void create(Path folder) {
    try {
      if (!Files.isDirectory(folder)) {
        Files.createDirectories(folder);
      }
    } catch (IOException e) {
      throw new ReplanException(
          folder + (Files.exists(folder) ? ": is not a directory" : ": cannot be created: " + e),
          e);
    }
    if (!Files.isWritable(folder)) {
      throw new ReplanException(folder + ": cannot be written to");
    }
  }

  /** Reports a failure on standard error and in {@code NAME.error}. */
  static void failed(Path input, Path folder, ReplanException e, Console console) {
    console.error(Console.message(e));
    TextFiles.write(file(input, folder, ERROR), Console.message(e) + "\n");
  }

  static void succeeded(Path input, Path folder) {
    remove(file(input, folder, ERROR));
  }

  /** Removes what an earlier run left. */
  static void remove(Path stale) {
    try {
      Files.deleteIfExists(stale);
    } catch (IOException e) {
      throw new ReplanException(stale + ": is out of date, and cannot be removed: " + e, e);
    }
  }

  private static Path real(Path file) {
    try {
      return file.toRealPath();
    } catch (IOException e) {
      return file.toAbsolutePath().normalize();
    }
  }
}
