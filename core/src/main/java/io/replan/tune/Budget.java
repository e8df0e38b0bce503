package io.replan.tune;

import io.replan.internal.Units;
import java.time.Duration;
import java.util.function.LongSupplier;

/** The time that one tuning may take, in seconds, counted from this object's making. */
final class Budget {
  private final double total;
  private final LongSupplier clock;
  private final long start;

  Budget(Duration total, LongSupplier clock) {
    this.total = Units.seconds(total);
    this.clock = clock;
    start = clock.getAsLong();
  }

  static Duration duration(double seconds) {
    return Duration.ofNanos(Math.round(seconds * 1e9));
  }

  double total() {
    return total;
  }

  Duration spent() {
    return Duration.ofNanos(clock.getAsLong() - start);
  }

  double left() {
    return total - Units.seconds(spent());
  }
}
