package io.replan.internal.optimize;

import io.replan.internal.optimize.CostModel.Flow;
import io.replan.internal.optimize.JoinProblem.Way;
import io.replan.internal.rewrite.Shape;
import io.replan.model.Op.Join.Distribution;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.PriorityQueue;
import java.util.function.BiConsumer;
import java.util.stream.IntStream;
import org.apache.calcite.util.ImmutableBitSet;
import org.jspecify.annotations.Nullable;

/**
 * Finds join order, build sides and distribution together. It tries every pair of connected sets
 * while there are few enough, and beyond that joins the pair with the smallest result first.
 */
public final class JoinSearch {
  private static final int MOST_PAIRS = 400_000;
  private static final int MOST_PAIRS_WITH_RULES = 40_000;
  private static final int MOST_SETS = 20_000;

  /** A way to join a set of inputs. A single input has no sides. */
  public record Choice(
      ImmutableBitSet set,
      Flow flow,
      double cost,
      @Nullable Choice probe,
      @Nullable Choice build,
      Distribution distribution) {
    public Shape shape() {
      return probe == null || build == null
          ? new Shape.Leaf(set.nth(0))
          : new Shape.Node(probe.shape(), build.shape(), set);
    }
  }

  /** A set of inputs, and the cheapest ways found to join it, in order. */
  private static final class Entry {
    final ImmutableBitSet set;
    final double rows;
    final double width;
    final List<Choice> best = new ArrayList<>(1);

    Entry(ImmutableBitSet set, JoinProblem problem) {
      this.set = set;
      this.rows = problem.rows(set);
      this.width = problem.width(set);
    }
  }

  private final JoinProblem problem;
  private final CostModel costs;
  private final int keep;
  private final Map<Long, Entry> entries = new HashMap<>();
  private final long[] adjacent;
  private int pairsLeft;

  private JoinSearch(JoinProblem problem, CostModel costs, int keep) {
    this.problem = problem;
    this.costs = costs;
    this.keep = keep;
    this.adjacent = new long[problem.size()];
    this.pairsLeft = problem.isPlain() ? MOST_PAIRS : MOST_PAIRS_WITH_RULES;
  }

  /** The cheapest ways to join all inputs, at most {@code keep}; none if no legal one was found. */
  public static List<Choice> best(JoinProblem problem, CostModel costs, int keep) {
    JoinSearch search = new JoinSearch(problem, costs, keep);
    return problem.size() < Long.SIZE / 2
        ? search.exact().orElseGet(search::greedy)
        : search.greedy();
  }

  private Entry single(int input) {
    Entry entry = new Entry(ImmutableBitSet.of(input), problem);
    entry.best.add(
        new Choice(
            entry.set,
            new Flow(entry.rows, entry.width, problem.isParallel(input)),
            0,
            null,
            null,
            Distribution.AUTO));
    return entry;
  }

  /** Enumerates each connected set with each connected complement once, smaller sets first. */
  private Optional<List<Choice>> exact() {
    int size = problem.size();
    for (int i = 0; i < size; i++) {
      for (int other : problem.neighbours(i)) {
        adjacent[i] |= 1L << other;
      }
      entries.put(1L << i, single(i));
    }
    for (int i = size - 1; i >= 0 && pairsLeft > 0; i--) {
      complements(1L << i);
      grow(1L << i, (2L << i) - 1, 0);
    }
    Entry all = entries.get((1L << size) - 1);
    return pairsLeft > 0 && all != null && !all.best.isEmpty()
        ? Optional.of(all.best)
        : Optional.empty();
  }

  private long neighbours(long set) {
    long found = 0;
    for (long rest = set; rest != 0; rest &= rest - 1) {
      found |= adjacent[Long.numberOfTrailingZeros(rest)];
    }
    return found & ~set;
  }

  /**
   * Extends a connected set. Each result is joined with {@code partner}, or seeks its own if that
   * is 0.
   */
  private void grow(long set, long barred, long partner) {
    long next = neighbours(set) & ~barred;
    for (long more = next & -next; more != 0 && pairsLeft > 0; more = (more - next) & next) {
      if (partner == 0) {
        complements(set | more);
      } else {
        pair(partner, set | more);
      }
    }
    for (long more = next & -next; more != 0 && pairsLeft > 0; more = (more - next) & next) {
      grow(set | more, barred | next, partner);
    }
  }

  private void complements(long set) {
    long barred = set | (Long.lowestOneBit(set) - 1);
    long next = neighbours(set) & ~barred;
    for (long rest = next; rest != 0; rest &= ~Long.highestOneBit(rest)) {
      long start = Long.highestOneBit(rest);
      pair(set, start);
      grow(start, barred | (next & (2 * start - 1)), set);
    }
  }

  private void pair(long first, long second) {
    pairsLeft = entries.size() > MOST_SETS ? 0 : pairsLeft - 1;
    Entry a = entries.get(first);
    Entry b = entries.get(second);
    if (a == null || b == null || a.best.isEmpty() || b.best.isEmpty()) {
      return;
    }
    Entry both = entries.get(first | second);
    if (both == null) {
      both = new Entry(a.set.union(b.set), problem);
      entries.put(first | second, both);
    }
    offer(a, b, both);
    offer(b, a, both);
  }

  private void offer(Entry probe, Entry build, Entry both) {
    Way way = problem.isPlain() ? Way.HASH : problem.way(probe.set, build.set);
    for (int i = 0; i < probe.best.size() && way != Way.NONE; i++) {
      for (int j = 0; j < build.best.size() && (i + 1) * (j + 1) <= keep; j++) {
        offer(probe.best.get(i), build.best.get(j), way, both);
      }
    }
  }

  private void offer(Choice probe, Choice build, Way way, Entry both) {
    double bound =
        both.best.size() < keep ? Double.POSITIVE_INFINITY : both.best.get(keep - 1).cost();
    double inputs = probe.cost() + build.cost();
    if (inputs >= bound) {
      return;
    }
    Flow left = probe.flow();
    Flow right = build.flow();
    boolean local = !left.parallel() && !right.parallel();
    double together =
        way == Way.LOOP
            ? costs.loop(left, right, both.rows, both.width)
            : way == Way.PRESERVING && !local
                ? Double.POSITIVE_INFINITY
                : costs.broadcast(left, right, both.rows, both.width);
    double apart =
        way == Way.LOOP || local
            ? Double.POSITIVE_INFINITY
            : costs.repartition(left, right, both.rows, both.width);
    double cost =
        inputs
            + Math.min(together, apart)
            + (way == Way.DISTINCT_PROBE ? costs.aggregate(left, left.rows() / 2, true) : 0);
    if (cost < bound) {
      Distribution distribution =
          local
              ? Distribution.AUTO
              : apart < together ? Distribution.REPARTITION : Distribution.BROADCAST;
      int place = 0;
      while (place < both.best.size() && both.best.get(place).cost() <= cost) {
        place++;
      }
      both.best.add(
          place,
          new Choice(
              both.set,
              new Flow(both.rows, both.width, left.parallel() || apart < together),
              cost,
              probe,
              build,
              distribution));
      both.best.subList(Math.min(keep, both.best.size()), both.best.size()).clear();
    }
  }

  private List<Choice> greedy() {
    record Merge(Entry first, Entry second, Entry both) {}
    Map<Entry, ImmutableBitSet> alive = new LinkedHashMap<>();
    PriorityQueue<Merge> merges =
        new PriorityQueue<>(
            Comparator.comparingDouble((Merge m) -> m.both().rows)
                .thenComparingDouble(m -> m.both().best.get(0).cost()));
    BiConsumer<Entry, ImmutableBitSet> add =
        (entry, neighbours) -> {
          for (Entry other : alive.keySet()) {
            if (neighbours.intersects(other.set)) {
              Entry both = new Entry(entry.set.union(other.set), problem);
              offer(entry, other, both);
              offer(other, entry, both);
              if (!both.best.isEmpty()) {
                merges.add(new Merge(entry, other, both));
              }
            }
          }
          alive.put(entry, neighbours);
        };
    IntStream.range(0, problem.size()).forEach(i -> add.accept(single(i), problem.neighbours(i)));
    while (!merges.isEmpty()) {
      Merge merge = merges.remove();
      ImmutableBitSet first = alive.get(merge.first());
      ImmutableBitSet second = alive.get(merge.second());
      if (first != null && second != null) {
        alive.keySet().removeAll(List.of(merge.first(), merge.second()));
        add.accept(merge.both(), first.union(second));
      }
    }
    return alive.size() == 1 ? alive.keySet().iterator().next().best : List.of();
  }
}
