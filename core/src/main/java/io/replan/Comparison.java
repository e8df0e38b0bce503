package io.replan;

import com.google.common.math.Quantiles;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/**
 * Whether two runs gave the same rows, and how long each took.
 *
 * @param rowCount the number of rows in the first result
 * @param difference the first difference found, in words
 * @param caveat what the query leaves open, if the results used that freedom: which rows a LIMIT
 *     with no order keeps, for example
 * @param firstTimes the times of the first side, from submission to the last row
 * @param secondTimes the times of the second side
 */
public record Comparison(
    long rowCount,
    Optional<String> difference,
    Optional<String> caveat,
    List<Duration> firstTimes,
    List<Duration> secondTimes) {

  /** Two floating-point values match if they differ by at most this part of the larger one. */
  public static final double TOLERANCE = 1e-9;

  private static final double SAME_SPEED = 1.03;

  public Comparison {
    firstTimes = List.copyOf(firstTimes);
    secondTimes = List.copyOf(secondTimes);
    if (firstTimes.isEmpty() || secondTimes.isEmpty()) {
      throw new ReplanException("A comparison needs at least one time for each side.");
    }
  }

  /** Whether column names, types and rows match, as far as the query determines them. */
  public boolean sameRows() {
    return difference.isEmpty();
  }

  public Duration firstMedian() {
    return median(firstTimes);
  }

  public Duration secondMedian() {
    return median(secondTimes);
  }

  /** The first median over the second: above 1 when the second side is faster. */
  public double speedup() {
    return (double) Math.max(1, firstMedian().toNanos()) / Math.max(1, secondMedian().toNanos());
  }

  private static Duration median(List<Duration> times) {
    return Duration.ofNanos(
        Math.round(Quantiles.median().compute(times.stream().map(Duration::toNanos).toList())));
  }

  @Override
  public String toString() {
    String verdict =
        difference
            .map(text -> "DIFFERENT results: " + text)
            .orElse(
                "same rows (" + rowCount + ")" + caveat.map(c -> ", except that " + c).orElse(""));
    double speedup = speedup();
    double factor = Math.max(speedup, 1 / speedup);
    return String.format(
        Locale.ROOT,
        "%s\nfirst %.3f s, second %.3f s (%s): the second is %s",
        verdict,
        firstMedian().toNanos() / 1e9,
        secondMedian().toNanos() / 1e9,
        firstTimes.size() == 1 ? "one run each" : "medians of " + firstTimes.size() + " runs",
        factor < SAME_SPEED
            ? "about as fast"
            : String.format(Locale.ROOT, "%.2fx %s", factor, speedup >= 1 ? "faster" : "slower"));
  }
}
