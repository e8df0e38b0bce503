package io.replan;

import java.time.Duration;
import java.time.Period;

/** An interval with both months and time, which no single class of {@code java.time} holds. */
public record Interval(Period months, Duration time) {
  @Override
  public String toString() {
    return months + " " + time;
  }
}
