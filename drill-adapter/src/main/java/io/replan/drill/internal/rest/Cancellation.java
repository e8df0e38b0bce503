package io.replan.drill.internal.rest;

import io.replan.ReplanException;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;

/** Cancels a query on the server, also one whose id has not arrived, and waits until it is gone. */
final class Cancellation {
  /** A query that is not listed after this long has ended, or never reached Drill. */
  private static final Duration SEARCH = Duration.ofSeconds(5);

  private final Server server;
  private final String tag;
  private final Supplier<Optional<String>> knownId;
  private long pause = 5;

  Cancellation(Server server, String tag, Supplier<Optional<String>> knownId) {
    this.server = server;
    this.tag = tag;
    this.knownId = knownId;
  }

  /** {@code hangUp} runs once the cancel is in, to free a server that is blocked on writing. */
  void run(Runnable hangUp) {
    try {
      long start = System.nanoTime();
      Optional<String> id = find();
      while (id.isEmpty() && System.nanoTime() - start < SEARCH.toNanos()) {
        pause();
        id = find();
      }
      while (id.isPresent()) {
        server.cancel(id.get());
        hangUp.run();
        pause();
        id = server.running(tag);
      }
    } catch (ReplanException unreachable) {
      // The caller gets the reason for the cancel, and nothing more can be done from here.
    } catch (InterruptedException clientClosed) {
      Thread.currentThread().interrupt();
    }
  }

  private Optional<String> find() {
    return knownId.get().or(() -> server.running(tag));
  }

  private void pause() throws InterruptedException {
    Thread.sleep(pause);
    pause = Math.min(1000, pause * 3 / 2);
  }
}
