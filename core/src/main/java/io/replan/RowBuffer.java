package io.replan;

import io.replan.internal.RowSource;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** The rows of a result that were read ahead, and the source of the rest. */
final class RowBuffer implements AutoCloseable {
  private static final int MAX_ROWS = 10_000;
  private static final long MAX_BYTES = 8 << 20;

  /** Cancels the query of a result that is dropped without being closed. */
  private static final Cleaner ABANDONED = Cleaner.create();

  private final List<Field> fields;
  private final List<@Nullable Object[]> head;
  private final Optional<String> queryId;
  private final @Nullable RowSource rest;
  private final AtomicBoolean claimed = new AtomicBoolean();
  private volatile boolean closed;
  private boolean ended;
  private @Nullable RuntimeException failure;

  RowBuffer(RowSource source) {
    head = new ArrayList<>();
    boolean streams = false;
    try {
      fields = source.fields();
      long bytes = 0;
      for (var row = source.next(); row != null; row = source.next()) {
        head.add(row);
        // The limits are tested a row late, so that a single huge row is a complete result.
        if (head.size() > MAX_ROWS || bytes > MAX_BYTES) {
          streams = true;
          break;
        }
        for (Object value : row) {
          bytes += weight(value);
        }
      }
      queryId = source.queryId();
    } finally {
      if (!streams) {
        source.close();
      }
    }
    rest = streams ? source : null;
    if (streams) {
      ABANDONED.register(this, source::close);
    }
  }

  private static long weight(@Nullable Object value) {
    long bytes = 32;
    if (value instanceof String text) {
      bytes += text.length();
    } else if (value instanceof byte[] binary) {
      bytes += binary.length;
    } else if (value instanceof List<?> list) {
      for (Object element : list) {
        bytes += weight(element);
      }
    } else if (value instanceof Map<?, ?> map) {
      for (Object element : map.values()) {
        bytes += 48 + weight(element);
      }
    }
    return bytes;
  }

  List<Field> fields() {
    return fields;
  }

  List<@Nullable Object[]> head() {
    return head;
  }

  Optional<String> queryId() {
    return queryId;
  }

  boolean complete() {
    return rest == null;
  }

  /** Takes the one pass that a streaming result allows. */
  void claim() {
    if (rest != null && claimed.getAndSet(true)) {
      throw new ReplanException(
          "This result is too large to keep, so it can be read only once. Run the query again, or"
              + " keep the rows with toList().");
    }
  }

  /** The row at a position, or null after the last. Past the head, positions must be successive. */
  @Nullable Object @Nullable [] read(long position) {
    if (rest == null) {
      return position < head.size() ? head.get((int) position) : null;
    }
    if (failure != null) {
      throw failure;
    }
    if (ended) {
      return null;
    }
    if (closed) {
      throw new ReplanException("The result was closed before its last row was read.");
    }
    if (position < head.size()) {
      return head.get((int) position);
    }
    try {
      var row = rest.next();
      if (row == null) {
        ended = true;
        close();
      }
      return row;
    } catch (RuntimeException e) {
      failure = e;
      close();
      throw e;
    } finally {
      Reference.reachabilityFence(this);
    }
  }

  @Override
  public void close() {
    if (rest != null && !closed) {
      closed = true;
      rest.close();
    }
  }
}
