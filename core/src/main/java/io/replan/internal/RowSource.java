package io.replan.internal;

import io.replan.Field;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The rows of a query, as an engine supplies them. */
public interface RowSource extends AutoCloseable {
  List<Field> fields();

  /**
   * The next row in a new array, or null once the query has succeeded and all rows are read. Throws
   * if the query failed or the source was closed before its end.
   */
  @Nullable Object @Nullable [] next();

  default Optional<String> queryId() {
    return Optional.empty();
  }

  /** Frees the source and cancels an unfinished query. Any thread may call it, at any time. */
  @Override
  void close();
}
