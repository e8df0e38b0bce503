package io.replan.drill.internal.rest;

import io.replan.ReplanException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import okhttp3.HttpUrl;

/**
 * Limits the queries that this process has open on one Drill. Each takes a thread of Drill's web
 * server until it ends, and with four taken a stock server answers nothing, not even a cancel.
 */
final class Slots {
  private static final int COUNT = 3;
  private static final Duration OWN_IDLE = Duration.ofSeconds(1);
  private static final Duration ANY_IDLE = Duration.ofSeconds(60);
  private static final Map<String, Slots> BY_SERVER = new ConcurrentHashMap<>();

  private final List<Slot> taken = new ArrayList<>();
  private final Deque<Thread> waiting = new ArrayDeque<>();

  static Slots of(HttpUrl url) {
    return BY_SERVER.computeIfAbsent(url.host() + ":" + url.port(), server -> new Slots());
  }

  /** Waits its turn for a slot. {@code check} runs meanwhile, and throws to give up. */
  synchronized Slot take(Runnable check) throws InterruptedException {
    Thread self = Thread.currentThread();
    waiting.add(self);
    try {
      while (taken.size() == COUNT || waiting.peek() != self) {
        check.run();
        if (taken.size() == COUNT) {
          refuseDeadlock(self);
        }
        wait(50);
      }
      var slot = new Slot();
      taken.add(slot);
      return slot;
    } finally {
      waiting.remove(self);
      notifyAll();
    }
  }

  private void refuseDeadlock(Thread self) {
    List<Slot> open = taken.stream().filter(slot -> !slot.ending).toList();
    boolean own = open.size() == COUNT && open.stream().anyMatch(slot -> slot.reader == self);
    boolean blocked =
        open.stream().allMatch(slot -> slot.idleFor(OWN_IDLE) && waiting.contains(slot.reader));
    boolean abandoned = taken.stream().allMatch(slot -> slot.idleFor(ANY_IDLE));
    if (abandoned && taken.stream().allMatch(slot -> slot.ending)) {
      throw new ReplanException(
          COUNT
              + " cancelled queries hang on this Drill, and another could freeze its web server."
              + " Restart Drill.");
    }
    if (abandoned || own && blocked) {
      throw new ReplanException(
          COUNT
              + " large results from this Drill are open and not being read, and another query"
              + " could freeze its web server. Read one to its end, or close it.");
    }
  }

  /** The right to have one query open. */
  final class Slot {
    private volatile Thread reader = Thread.currentThread();
    private volatile boolean busy = true;
    private volatile boolean ending;
    private volatile long idleSince;

    /** The calling thread is waiting on Drill, so the slot will come free by itself. */
    void busy() {
      reader = Thread.currentThread();
      busy = true;
    }

    /** The result is with the user. */
    void idle() {
      idleSince = System.nanoTime();
      busy = false;
    }

    /** The query is over for the user, and Drill has yet to let go of it. */
    void ending() {
      idle();
      ending = true;
    }

    private boolean idleFor(Duration time) {
      return !busy && System.nanoTime() - idleSince > time.toNanos();
    }

    void release() {
      synchronized (Slots.this) {
        taken.remove(this);
        Slots.this.notifyAll();
      }
    }
  }
}
