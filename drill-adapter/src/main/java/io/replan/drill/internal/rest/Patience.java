package io.replan.drill.internal.rest;

import java.time.Duration;

/**
 * How long the client waits.
 *
 * @param silence how long a query may send nothing before the client asks after it, and again
 * @param answer how long Drill may take over a request that is not a query
 */
record Patience(Duration silence, Duration answer) {
  static final Patience DEFAULT = new Patience(Duration.ofSeconds(3), Duration.ofSeconds(20));
}
