package io.replan.cli;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads a time such as {@code 40s}. */
final class Times implements ITypeConverter<Duration> {
  private static final Pattern TIME = Pattern.compile("(\\d{1,9}(?:\\.\\d+)?) ?(ms|s|m|min|h)");
  private static final Map<String, Integer> MILLIS =
      Map.of("ms", 1, "s", 1000, "m", 60_000, "min", 60_000, "h", 3_600_000);

  @Override
  public Duration convert(String text) {
    Matcher time = TIME.matcher(text);
    long millis =
        time.matches()
            ? Math.round(Double.parseDouble(time.group(1)) * MILLIS.getOrDefault(time.group(2), 0))
            : 0;
    if (millis == 0) {
      throw new TypeConversionException(
          "'" + text + "' is not a time above zero with a unit, such as 500ms, 40s, 2m or 1h");
    }
    return Duration.ofMillis(millis);
  }
}
