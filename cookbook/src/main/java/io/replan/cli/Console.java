package io.replan.cli;

import io.replan.Plan;
import io.replan.ReplanException;
import io.replan.Rows;
import io.replan.internal.Secrets;
import io.replan.local.LocalDrillException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import picocli.CommandLine.PicocliException;

/** The command's streams and environment. Results go to {@code out}, all else to {@code err}. */
record Console(Writer out, Writer err, Map<String, String> environment) {
  Optional<String> variable(String name) {
    return Optional.ofNullable(environment.get(name)).filter(value -> !value.isEmpty());
  }

  void print(Object result) {
    line(out, result.toString());
  }

  void print(Rows rows) {
    try (rows) {
      rows.print(out);
    } finally {
      write(out, "");
    }
  }

  void progress(String text) {
    line(err, Secrets.mask(text, List.of()));
  }

  void notes(Input input, Plan plan) {
    plan.notes().forEach(note -> progress(input.file() + ": note: " + note));
  }

  void error(String message) {
    progress("replan: " + message);
  }

  /** What to tell the user. An exception that Replan does not expect keeps its class's name. */
  static String message(Throwable e) {
    boolean expected =
        e instanceof ReplanException
            || e instanceof LocalDrillException
            || e instanceof PicocliException
            || e instanceof IllegalArgumentException
            || e instanceof UncheckedIOException;
    return Secrets.mask(
        expected && e.getMessage() != null ? e.getMessage() : e.toString(), List.of());
  }

  private static void line(Writer stream, String text) {
    write(stream, text.endsWith("\n") ? text : text + "\n");
  }

  private static void write(Writer stream, String text) {
    try {
      stream.write(text);
      stream.flush();
    } catch (IOException e) {
      throw new UncheckedIOException("cannot write the output: " + e.getMessage(), e);
    }
  }

  @Override
  public String toString() {
    return "Console";
  }
}
