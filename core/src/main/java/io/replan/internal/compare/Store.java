package io.replan.internal.compare;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import java.util.PriorityQueue;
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
    return order == null ? inTurn(all.iterator()) : merged(all, order);
  }

  private static Iterator<Entry> inTurn(Iterator<Iterable<Entry>> runs) {
    return new Iterator<>() {
      private Iterator<Entry> run = Collections.emptyIterator();

      @Override
      public boolean hasNext() {
        while (!run.hasNext() && runs.hasNext()) {
          run = runs.next().iterator();
        }
        return run.hasNext();
      }

      @Override
      public Entry next() {
        hasNext();
        return run.next();
      }
    };
  }

  private record Head(Entry entry, Iterator<Entry> rest) {}

  private static Iterator<Entry> merged(List<Iterable<Entry>> runs, Comparator<Entry> order) {
    var heads = new PriorityQueue<Head>(Comparator.comparing(Head::entry, order));
    runs.forEach(run -> advance(run.iterator(), heads));
    return new Iterator<>() {
      @Override
      public boolean hasNext() {
        return !heads.isEmpty();
      }

      @Override
      public Entry next() {
        Head head = heads.remove();
        advance(head.rest(), heads);
        return head.entry();
      }
    };
  }

  private static void advance(Iterator<Entry> run, PriorityQueue<Head> heads) {
    if (run.hasNext()) {
      heads.add(new Head(run.next(), run));
    }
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
