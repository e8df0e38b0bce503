package io.replan.internal.compare;

import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Checks that two results have matching sort keys at each position.
 *
 * <p>A floating-point key complicates this. Where neighbours differ in it by rounding only, that
 * rounding decides their order, and the keys after it may come in any order. So for each key this
 * follows the current run of rows that tie up to that key, and holds a mismatch in later keys back
 * until the run ends, to drop it if the run showed rounding.
 */
final class KeySequence {
  private final int keys;
  private final boolean[] rounded;
  private final @Nullable String[] held;
  private @Nullable Entry previous;
  private @Nullable String difference;
  private long position;
  private int firstRun = -1;

  KeySequence(int keys) {
    this.keys = keys;
    rounded = new boolean[keys];
    held = new String[keys];
  }

  void add(Entry a, Entry b) {
    position++;
    int continued = previous == null ? 0 : previous.firstOtherKey(a);
    if (previous != null) {
      endRuns(continued);
    }
    int matching = a.firstOtherKey(b);
    for (int key = 0; key < keys; key++) {
      Value value = a.keys().get(key);
      rounded[key] |= key < matching && !value.identical(b.keys().get(key));
      rounded[key] |=
          previous != null && key < continued && !value.identical(previous.keys().get(key));
    }
    if (matching < keys && (matching == 0 ? difference : held[matching - 1]) == null) {
      hold(
          matching - 1,
          "row %d is sorted by %s in the first result and by %s in the second"
              .formatted(position, a.keys(), b.keys()));
    }
    previous = a;
  }

  /** How many leading keys decide the order of the first rows. Call before {@link #finish}. */
  int decidingAtStart() {
    return firstRun < 0 ? decidingAtEnd() : firstRun;
  }

  /** How many leading keys decide the order of the last rows. Call before {@link #finish}. */
  int decidingAtEnd() {
    int key = 0;
    while (key < keys && !rounded[key]) {
      key++;
    }
    return Math.min(keys, key + 1);
  }

  /** The first mismatch that rounding does not explain. */
  Optional<String> finish() {
    endRuns(0);
    return Optional.ofNullable(difference);
  }

  private void endRuns(int from) {
    if (firstRun < 0 && (from == 0 || decidingAtEnd() < keys)) {
      firstRun = decidingAtEnd();
    }
    for (int key = keys - 1; key >= from; key--) {
      String mismatch = held[key];
      if (mismatch != null && !rounded[key]) {
        hold(key - 1, mismatch);
      }
      held[key] = null;
      rounded[key] = false;
    }
  }

  private void hold(int key, String mismatch) {
    if (key < 0 && difference == null) {
      difference = mismatch;
    } else if (key >= 0 && held[key] == null) {
      held[key] = mismatch;
    }
  }
}
