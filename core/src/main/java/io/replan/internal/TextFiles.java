package io.replan.internal;

import io.replan.ReplanException;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.Locale;
import java.util.Objects;
import java.util.function.Function;
import org.apache.commons.io.ByteOrderMark;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.BOMInputStream;
import org.apache.commons.io.output.StringBuilderWriter;

/** Reads and writes users' files. */
public final class TextFiles {
  /** The largest file that is read. */
  public static final long MAX_BYTES = 64L << 20;

  private TextFiles() {}

  /** The text of a file: UTF-8, or what its byte-order mark says. */
  public static String read(Path file) {
    try (BOMInputStream in =
        BOMInputStream.builder()
            .setPath(file)
            .setByteOrderMarks(ByteOrderMark.UTF_8, ByteOrderMark.UTF_16LE, ByteOrderMark.UTF_16BE)
            .get()) {
      Charset charset =
          in.hasBOM() ? Charset.forName(in.getBOMCharsetName()) : StandardCharsets.UTF_8;
      // A pipe has no size, so the limit is tested on what was read.
      StringBuilderWriter text =
          new StringBuilderWriter((int) Math.min(Files.size(file), MAX_BYTES) + 1);
      if (IOUtils.copyLarge(new InputStreamReader(in, charset.newDecoder()), text, 0, MAX_BYTES + 1)
          > MAX_BYTES) {
        throw new ReplanException(file + ": larger than the limit of " + (MAX_BYTES >> 20) + " MB");
      }
      return text.toString();
    } catch (CharacterCodingException e) {
      throw new ReplanException(file + ": not UTF-8 text; save it as UTF-8", e);
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  /** Reads and parses a file, and names it in any error. */
  public static <T> T parse(Path file, Function<String, T> parser) {
    String text = read(file);
    try {
      return parser.apply(text);
    } catch (ReplanException e) {
      throw new ReplanException(file + ": " + e.getMessage(), e);
    }
  }

  /** Replaces a file in one step, so that no reader sees half of it. Only its owner can read it. */
  public static void write(Path file, String text) {
    try {
      Path folder = Objects.requireNonNullElse(file.toAbsolutePath().getParent(), file);
      Path temporary = Files.createTempFile(Files.createDirectories(folder), ".replan", ".tmp");
      try {
        Files.writeString(temporary, text, StandardOpenOption.WRITE, StandardOpenOption.SYNC);
        Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
      } finally {
        Files.deleteIfExists(temporary);
      }
    } catch (IOException e) {
      throw failure(file, e);
    }
  }

  private static ReplanException failure(Path file, IOException e) {
    String reason = e instanceof FileSystemException f ? f.getReason() : e.getMessage();
    if (reason == null) {
      reason =
          e.getClass().getSimpleName().replace("Exception", "").replaceAll("(?<=.)(?=[A-Z])", " ");
    }
    return new ReplanException(file + ": " + reason.toLowerCase(Locale.ROOT), e);
  }
}
