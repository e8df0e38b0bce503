package io.replan.internal;

import java.time.Duration;
import java.util.Locale;

/** Writes times, sizes and constants for people to read. */
public final class Units {
  private Units() {}

  public static String time(Duration time) {
    double seconds = seconds(time);
    return seconds < 1
        ? String.format(Locale.ROOT, seconds < 0.01 ? "%.1f ms" : "%.0f ms", seconds * 1000)
        : String.format(Locale.ROOT, "%.2f s", seconds);
  }

  public static double seconds(Duration time) {
    return time.getSeconds() + time.getNano() / 1e9;
  }

  public static String words(Enum<?> constant) {
    return constant.name().toLowerCase(Locale.ROOT).replace('_', ' ');
  }

  public static String bytes(long bytes) {
    if (bytes < 1024) {
      return bytes + " B";
    }
    int power = (63 - Long.numberOfLeadingZeros(bytes)) / 10;
    return String.format(
        Locale.ROOT, "%.1f %cB", bytes / Math.pow(1024, power), "KMGTPE".charAt(power - 1));
  }
}
