package io.replan;

import io.replan.internal.RowSource;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.jspecify.annotations.Nullable;

/**
 * The result of a query.
 *
 * <p>A small result (up to 10,000 rows and about 8 MB) is complete when you get it: it holds
 * nothing open, can be read any number of times, and has already thrown if the query failed. A
 * larger one streams. It can be read once, in constant memory, by one thread at a time; it throws
 * from the iterator if the query fails later; and closing it, from any thread, cancels the query.
 * Iteration never ends quietly on a part of the rows.
 */
public final class Rows implements AutoCloseable, Iterable<Row> {
  private static final int SHOWN = 20;
  private static final int WIDTH_SAMPLE = 1000;

  private final List<Field> fields;
  private final RowBuffer buffer;

  private Rows(List<Field> fields, RowBuffer buffer) {
    this.fields = List.copyOf(fields);
    this.buffer = buffer;
  }

  /** For the use of engines: reads ahead from a source, which it owns even if it throws. */
  public static Rows from(RowSource source) {
    var buffer = new RowBuffer(source);
    return new Rows(buffer.fields(), buffer);
  }

  public List<Field> fields() {
    return fields;
  }

  /** The engine's id for the query, if it gives one. */
  public Optional<String> queryId() {
    return buffer.queryId();
  }

  /** The same result under other column names. Reading or closing one does so for both. */
  public Rows renamed(List<String> names) {
    if (names.size() != fields.size()) {
      throw new ReplanException(
          "Got %d names for the %d columns %s.".formatted(names.size(), fields.size(), fields));
    }
    return new Rows(
        IntStream.range(0, names.size())
            .mapToObj(i -> new Field(names.get(i), fields.get(i).type()))
            .toList(),
        buffer);
  }

  @Override
  public Iterator<Row> iterator() {
    buffer.claim();
    return new Iterator<>() {
      private long position;
      private @Nullable Row next;

      @Override
      public boolean hasNext() {
        if (next == null) {
          @Nullable Object[] values = buffer.read(position);
          if (values != null) {
            position++;
            next = new Row(fields, values);
          }
        }
        return next != null;
      }

      @Override
      public Row next() {
        Row row = hasNext() ? next : null;
        if (row == null) {
          throw new NoSuchElementException("The result has no more rows.");
        }
        next = null;
        return row;
      }
    };
  }

  /** The rows as a stream. Closing the stream closes the result. */
  public Stream<Row> stream() {
    int traits = Spliterator.ORDERED | Spliterator.NONNULL;
    return StreamSupport.stream(Spliterators.spliteratorUnknownSize(iterator(), traits), false)
        .onClose(this::close);
  }

  /** All rows, in memory. */
  public List<Row> toList() {
    var rows = new ArrayList<Row>();
    forEach(rows::add);
    return Collections.unmodifiableList(rows);
  }

  /** Writes every row as a table, in constant memory. The last line, a count, marks success. */
  public void print(Appendable out) {
    Iterator<Row> rows = iterator();
    var table = new RowTable(fields, first(WIDTH_SAMPLE), false);
    try (buffer) {
      out.append(table.header());
      long count = 0;
      for (; rows.hasNext(); count++) {
        out.append(table.line(rows.next().values()));
      }
      out.append("(" + RowTable.count(count) + ")\n");
    } catch (IOException e) {
      throw new UncheckedIOException("Cannot print the rows: " + e.getMessage(), e);
    }
  }

  @Override
  public void close() {
    buffer.close();
  }

  /** The first rows as a table. Consumes nothing. */
  @Override
  public String toString() {
    List<Row> shown = first(SHOWN);
    var table = new RowTable(fields, shown, true);
    var text = new StringBuilder(table.header());
    shown.forEach(row -> text.append(table.line(row.values())));
    int known = buffer.head().size();
    String count = (buffer.complete() ? "" : "at least ") + RowTable.count(known);
    boolean all = buffer.complete() && shown.size() == known;
    return text + "(" + (all ? "" : "first " + shown.size() + " of ") + count + ")";
  }

  private List<Row> first(int count) {
    return buffer.head().stream().limit(count).map(values -> new Row(fields, values)).toList();
  }
}
