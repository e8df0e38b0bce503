package io.replan.internal.compare;

import com.google.common.collect.Iterables;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list of entries that moves to disk as it outgrows its share of memory. */
final class Store implements Iterable<Entry>, AutoCloseable {
  private final long memory;
  private final @Nullable Comparator<Entry> order;
  private final List<Iterable<Entry>> runs = new ArrayList<>();
  private final List<Entry> recent = new ArrayList<>();
  private @Nullable SpillFile file;
  private long weight;
  private long size;

  /** Gives its entries back in the given order, or as they were added if there is none. */
  Store(long memory, @Nullable Comparator<Entry> order) {
    this.memory = memory;
    this.order = order;
  }

  void add(Entry entry) {
    recent.add(entry);
    size++;
    weight += entry.weight();
    if (weight > memory) {
      if (order != null) {
        recent.sort(order);
      }
      if (file == null) {
        file = new SpillFile();
      }
      runs.add(file.append(recent));
      recent.clear();
      weight = 0;
    }
  }

  long size() {
    return size;
  }

  @Override
  public Iterator<Entry> iterator() {
    if (order != null) {
      recent.sort(order);
    }
    var all = new ArrayList<>(runs);
    all.add(recent);
    return (order == null ? Iterables.concat(all) : Iterables.mergeSorted(all, order)).iterator();
  }

  /** Empties the store, which can be filled again. */
  void clear() {
    runs.clear();
    recent.clear();
    weight = 0;
    size = 0;
    if (file != null) {
      file.close();
      file = null;
    }
  }

  @Override
  public void close() {
    clear();
  }
}
