package io.replan.internal.compare;

import io.replan.Field;
import io.replan.ReplanException;
import io.replan.Row;
import io.replan.Rows;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A whole result, kept so that any number of others can be matched with it. A large one lives in a
 * temporary file until it is closed. In messages it is "the first result".
 */
public final class Snapshot implements AutoCloseable {
  private static final long MEMORY = 8 << 20;

  private final List<Field> fields;
  private final ResultOrder order;
  private final long memory;
  private final Store entries;
  private @Nullable Entry first;
  private @Nullable Entry last;
  private long rowCount;
  private boolean closed;

  private Snapshot(List<Field> fields, ResultOrder order, long memory) {
    this.fields = fields;
    this.order = order;
    this.memory = memory;
    entries = new Store(memory, null);
  }

  /** Reads a result to its end and closes it. */
  public static Snapshot of(Rows rows, ResultOrder order) {
    return of(rows, order, MEMORY);
  }

  static Snapshot of(Rows rows, ResultOrder order, long memory) {
    var snapshot = new Snapshot(rows.fields(), order, memory);
    try (rows) {
      rows.forEach(snapshot::add);
      return snapshot;
    } catch (RuntimeException e) {
      snapshot.close();
      throw e;
    }
  }

  private void add(Row row) {
    var keys = new ArrayList<Value>(order.keys().size());
    for (int position : order.keys()) {
      // A result that lacks a key's column is reported by its columns, when it is matched.
      keys.add(Value.of(position < fields.size() ? row.get(position) : null));
    }
    last = new Entry(Value.of(row.values()), keys);
    first = first == null ? last : first;
    entries.add(last);
    rowCount++;
  }

  public List<Field> fields() {
    return fields;
  }

  public long rowCount() {
    return rowCount;
  }

  /** Reads another result to its end, closes it, and matches it with this one. */
  public Match match(Rows rows) {
    try (Snapshot other = of(rows, order, memory)) {
      return match(other);
    }
  }

  /** Matches a snapshot that was taken with the same order. */
  public Match match(Snapshot other) {
    if (closed || other.closed) {
      throw new ReplanException("A closed snapshot cannot be matched.");
    }
    if (!order.equals(other.order)) {
      throw new ReplanException(
          "The snapshots have different orders: " + order + ", " + other.order);
    }
    if (!fields.equals(other.fields)) {
      return Match.differs(otherColumn(other.fields));
    }
    if (order.keys().stream().anyMatch(position -> position >= fields.size())) {
      throw new ReplanException("The sort keys " + order.keys() + " lie outside " + fields + ".");
    }
    if (rowCount != other.rowCount) {
      return Match.differs(
          "the first result has %d row%s and the second has %d"
              .formatted(rowCount, rowCount == 1 ? "" : "s", other.rowCount));
    }
    return first == null || last == null ? Match.SAME : matchRows(other, first, last);
  }

  private String otherColumn(List<Field> others) {
    if (fields.size() != others.size()) {
      return "the first result has the columns %s and the second has %s".formatted(fields, others);
    }
    int i = 0;
    while (fields.get(i).equals(others.get(i))) {
      i++;
    }
    return "column %d is %s in the first result and %s in the second"
        .formatted(i + 1, fields.get(i), others.get(i));
  }

  private Match matchRows(Snapshot other, Entry first, Entry last) {
    var sequence = new KeySequence(order.keys().size());
    boolean rowForRow = true;
    Iterator<Entry> others = other.entries.iterator();
    for (Entry a : entries) {
      Entry b = others.next();
      rowForRow = rowForRow && a.row().matches(b.row());
      sequence.add(a, b);
    }
    if (rowForRow) {
      return Match.SAME;
    }
    int atStart = sequence.decidingAtStart();
    int atEnd = sequence.decidingAtEnd();
    Optional<String> misplaced = sequence.finish();
    Optional<String> unpaired = unpaired(other, entry -> true);
    if (misplaced.isPresent()) {
      return Match.differs(unpaired.orElse("the order differs: " + misplaced.get()));
    }
    if (unpaired.isEmpty()) {
      return order.hiddenKeys()
          ? allowed("their order differs, and a sort key that would settle it is not in the result")
          : Match.SAME;
    }
    boolean cut = order.limit().isPresent() && rowCount >= order.limit().getAsLong();
    if (!cut && !order.offset()) {
      return Match.differs(unpaired.get());
    }
    return unpaired(
            other,
            entry ->
                !(cut && entry.ties(last, atEnd))
                    && !(order.offset() && entry.ties(first, atStart)))
        .map(Match::differs)
        .orElseGet(() -> allowed(otherChoice(cut ? "LIMIT" : "OFFSET")));
  }

  private String otherChoice(String clause) {
    if (order.hiddenKeys()) {
      return "the %s kept other rows, and a sort key that would show if they tie is not in the result"
          .formatted(clause);
    }
    return order.keys().isEmpty()
        ? "the %s has no ORDER BY and kept other rows, so only columns and count were compared"
            .formatted(clause)
        : "the %s kept other rows among those that tie on the sort keys".formatted(clause);
  }

  private Match allowed(String caveat) {
    boolean conclusive = !order.hiddenKeys() && !order.keys().isEmpty();
    return new Match(Optional.empty(), Optional.of(caveat), conclusive);
  }

  /** Pairs the rows at the positions where this result has a chosen row. */
  private Optional<String> unpaired(Snapshot other, Predicate<Entry> chosen) {
    try (var pairing = new Pairing(memory)) {
      Iterator<Entry> others = other.entries.iterator();
      for (Entry a : entries) {
        Entry b = others.next();
        if (chosen.test(a)) {
          pairing.add(a.row(), b.row());
        }
      }
      return pairing.difference();
    }
  }

  @Override
  public void close() {
    closed = true;
    entries.close();
  }
}
