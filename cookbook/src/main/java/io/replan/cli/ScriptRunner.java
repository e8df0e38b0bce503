package io.replan.cli;

import io.replan.ReplanException;
import io.replan.internal.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalInt;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import jdk.jshell.DeclarationSnippet;
import jdk.jshell.Diag;
import jdk.jshell.EvalException;
import jdk.jshell.JShell;
import jdk.jshell.Snippet;
import jdk.jshell.SnippetEvent;
import jdk.jshell.SourceCodeAnalysis.Completeness;
import jdk.jshell.SourceCodeAnalysis.CompletionInfo;
import jdk.jshell.UnresolvedReferenceException;
import jdk.jshell.VarSnippet;
import org.apache.commons.io.IOUtils;

/**
 * Runs a JShell script to its end or its first error; the {@code jshell} tool would go on past the
 * error and then wait for input. The value of each bare expression is printed.
 */
final class ScriptRunner implements AutoCloseable {
  private static final Pattern COMMAND = Pattern.compile("\\s*/([a-z]+)\\s*(.*?)\\s*");
  private static final Pattern CONTINUED =
      Pattern.compile("\\s*(?:\\.\\D|(?:else|catch|finally)\\b)");
  private static final Pattern COMMENT = Pattern.compile("\\s*(?://.*)?");
  private static final Set<Snippet.SubKind> PRINTED =
      Set.of(
          Snippet.SubKind.TEMP_VAR_EXPRESSION_SUBKIND,
          Snippet.SubKind.VAR_VALUE_SUBKIND,
          Snippet.SubKind.OTHER_EXPRESSION_SUBKIND);

  private final Console console;
  private final JShell shell;
  private final Set<Path> open = new HashSet<>();

  ScriptRunner(Console console) {
    this.console = console;
    shell = JShell.builder().executionEngine(new InProcess(), Map.of()).build();
    shell.addToClasspath(System.getProperty("java.class.path"));
    run(Path.of("replan.jsh"), startUp());
  }

  static String startUp() {
    try {
      return IOUtils.resourceToString("/io/replan/cli/replan.jsh", StandardCharsets.UTF_8);
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  /** Runs a file's text, and gives the code of its {@code /exit} if it has one. */
  OptionalInt run(Path file, String text) {
    List<String> lines = text.lines().toList();
    String pending = "";
    int first = 0;
    for (int i = 0; i < lines.size(); i++) {
      first = pending.isEmpty() ? i + 1 : first;
      Matcher command = COMMAND.matcher(lines.get(i));
      try {
        if (pending.isEmpty() && command.matches()) {
          OptionalInt exit = obey(command.group(1), command.group(2));
          if (exit.isPresent()) {
            return exit;
          }
        } else {
          pending += lines.get(i) + "\n";
          pending = continues(lines, i + 1) ? pending : evaluateComplete(pending);
        }
      } catch (ReplanException e) {
        throw new ReplanException(file + ":" + first + ": " + e.getMessage(), e);
      }
    }
    if (!pending.isEmpty()) {
      throw new ReplanException(file + ":" + first + ": the file ends inside this statement");
    }
    return OptionalInt.empty();
  }

  /** Whether the next line of code goes on with a chain of calls, an if or a try. */
  private static boolean continues(List<String> lines, int next) {
    return lines.subList(next, lines.size()).stream()
        .filter(line -> !COMMENT.matcher(line).matches())
        .limit(1)
        .anyMatch(line -> CONTINUED.matcher(line).lookingAt());
  }

  private OptionalInt obey(String command, String argument) {
    switch (command) {
      case "exit":
        String code = argument.isEmpty() ? "0" : evaluate("(int) (" + argument + ")").value();
        return OptionalInt.of(Integer.parseInt(code));
      case "open":
        Path file = Path.of(argument);
        if (!open.add(file)) {
          throw new ReplanException(file + " opens itself");
        }
        OptionalInt exit = run(file, TextFiles.read(file));
        open.remove(file);
        return exit;
      case "set":
        // These only shape the prompt and the feedback of an interactive session.
        return OptionalInt.empty();
      default:
        throw new ReplanException("a script can use /open, /set and /exit, but not /" + command);
    }
  }

  /** Evaluates the whole snippets at the start of some text, and gives the rest. */
  private String evaluateComplete(String text) {
    String rest = text;
    while (true) {
      CompletionInfo next = shell.sourceCodeAnalysis().analyzeCompletion(rest);
      if (next.completeness() == Completeness.EMPTY) {
        return "";
      } else if (!next.completeness().isComplete()) {
        return rest;
      }
      SnippetEvent event = evaluate(next.source());
      if (PRINTED.contains(event.snippet().subKind()) && event.value() != null) {
        console.print(event.value());
      }
      rest = next.remaining();
    }
  }

  private SnippetEvent evaluate(String source) {
    List<SnippetEvent> events = shell.eval(source);
    for (SnippetEvent event : events) {
      if (event.exception() instanceof EvalException thrown) {
        String type = thrown.getExceptionClassName();
        String message = String.valueOf(thrown.getMessage());
        throw new ReplanException(type.startsWith("io.replan.") ? message : type + ": " + message);
      } else if (event.exception() instanceof UnresolvedReferenceException unresolved) {
        throw undeclared(unresolved.getSnippet());
      } else if (event.causeSnippet() == null && event.status() == Snippet.Status.REJECTED) {
        throw new ReplanException(
            shell
                .diagnostics(event.snippet())
                .filter(Diag::isError)
                .map(diagnostic -> diagnostic.getMessage(Locale.ROOT))
                .flatMap(String::lines)
                .filter(line -> !line.matches("\\s*location: class\\s*"))
                .collect(Collectors.joining("\n")));
      } else if (event.causeSnippet() == null
          && event.snippet() instanceof VarSnippet variable
          && !event.status().isDefined()) {
        throw undeclared(variable);
      }
    }
    return events.get(0);
  }

  private ReplanException undeclared(DeclarationSnippet snippet) {
    return new ReplanException(
        snippet.name()
            + " needs what is not declared: "
            + shell.unresolvedDependencies(snippet).collect(Collectors.joining(", ")));
  }

  @Override
  public void close() {
    shell.close();
  }
}
