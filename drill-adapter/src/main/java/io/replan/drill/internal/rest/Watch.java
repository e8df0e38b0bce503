package io.replan.drill.internal.rest;

import io.replan.QueryTimeoutException;
import io.replan.ReplanException;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/**
 * Looks at a query from the clock thread, because a thread that is reading a socket notices neither
 * a deadline, nor an interrupt, nor that nothing will ever come.
 */
final class Watch implements Runnable {
  static final String INTERRUPTED = "The thread was interrupted, so the query was cancelled.";

  private final Context context;
  private final Query query;
  private final @Nullable Duration timeout;
  private final Silence silence;
  private final long start = System.nanoTime();
  private final AtomicBoolean asking = new AtomicBoolean();
  private volatile @Nullable Wait current;
  private volatile long askedAt = start;

  /** One wait of a thread for Drill's answer. */
  private record Wait(Thread thread, long since, boolean forQuery) {}

  Watch(Context context, Query query, @Nullable Duration timeout, Silence silence) {
    this.context = context;
    this.query = query;
    this.timeout = timeout;
    this.silence = silence;
  }

  /** The calling thread starts to wait, for the query's response or for what precedes it. */
  void waiting(boolean forQuery) {
    current = new Wait(Thread.currentThread(), System.nanoTime(), forQuery);
  }

  void notWaiting() {
    current = null;
  }

  /** The response body, with each read reported to this watch and to the slot. */
  InputStream observe(InputStream body, Slots.Slot slot) {
    return new FilterInputStream(body) {
      @Override
      public int read(byte[] bytes, int offset, int length) throws IOException {
        if (Thread.currentThread().isInterrupted()) {
          query.stop(INTERRUPTED);
        }
        slot.busy();
        waiting(true);
        try {
          return in.read(bytes, offset, length);
        } finally {
          notWaiting();
          slot.idle();
        }
      }
    };
  }

  @Override
  public void run() {
    long now = System.nanoTime();
    Wait wait = current;
    if (timeout != null && Duration.ofNanos(now - start).compareTo(timeout) >= 0) {
      String seconds =
          BigDecimal.valueOf(timeout.toNanos(), 9).stripTrailingZeros().toPlainString();
      query.stop(
          new QueryTimeoutException(
              "The query did not finish within " + seconds + " s, and was cancelled.", timeout));
    } else if (wait != null && wait.thread().isInterrupted()) {
      query.stop(INTERRUPTED);
    } else if (wait != null
        && wait.forQuery()
        && Math.min(now - wait.since(), now - askedAt) > context.patience().silence().toNanos()
        && !asking.getAndSet(true)) {
      context.background().execute(() -> ask(wait));
    }
  }

  private void ask(Wait wait) {
    try {
      silence
          .explain(wait.since(), query.queryId().isPresent())
          .filter(cause -> wait.equals(current))
          .ifPresent(cause -> query.stop(query.failure(cause)));
    } catch (ReplanException cannotTell) {
      // The query itself may be well, so it goes on.
    } finally {
      askedAt = System.nanoTime();
      asking.set(false);
    }
  }
}
