package io.replan.drill.internal.json;

import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

/** Gives operators ids that Drill accepts: a number for each fragment, and one within it. */
public final class Numbering {
  private static final int SHOWN_BITS = 0x7FFF;

  /** The next free operator number of each fragment. */
  private final Map<Integer, Integer> next = new HashMap<>();

  private Numbering() {}

  /** Numbers the whole plan from the top down. */
  public static Op renumber(Op root) {
    Numbering numbering = new Numbering();
    numbering.next.put(0, 0);
    return numbering.assign(root, 0);
  }

  /** Keeps the ids if they are valid, and gives new operators the next free ones. */
  public static Op keep(Op root) {
    Numbering numbering = new Numbering();
    root.find(Op.class).stream()
        .filter(op -> op.meta().id() >= 0)
        .forEach(
            op ->
                numbering.next.merge(
                    op.meta().fragment(), (op.meta().id() & 0xFFFF) + 1, Math::max));
    Op filled = numbering.fill(root, 0);
    return isValid(filled, 0, new HashSet<>(Set.of(0)), new HashSet<>()) ? filled : renumber(root);
  }

  private Meta take(Meta meta, int fragment) {
    return meta.withId(fragment << 16 | (next.merge(fragment, 1, Integer::sum) - 1));
  }

  private Op assign(Op op, int fragment) {
    Meta meta = take(op.meta(), fragment);
    int below = Pops.isExchange(op) ? next.size() : fragment;
    // A fragment's sender is its operator 0.
    next.putIfAbsent(below, 1);
    return op.mapInputs(input -> assign(input, below)).withMeta(meta);
  }

  private Op fill(Op op, int fragment) {
    Op filled =
        op.mapInputs(input -> fill(input, Pops.isExchange(op) ? fragmentOf(input) : fragment));
    return op.meta().id() >= 0 ? filled : filled.withMeta(take(op.meta(), fragment));
  }

  private static int fragmentOf(Op op) {
    return op.meta().id() >= 0 || op.inputs().isEmpty()
        ? Math.max(0, op.meta().fragment())
        : fragmentOf(op.inputs().get(0));
  }

  private static boolean isValid(Op op, int fragment, Set<Integer> fragments, Set<Integer> ids) {
    int number = op.meta().id() & 0xFFFF;
    boolean valid =
        op.meta().fragment() == fragment
            && ids.add(op.meta().id())
            && number <= SHOWN_BITS
            && (number == 0) == op instanceof Op.Screen;
    for (Op input : op.inputs()) {
      int below = Pops.isExchange(op) ? input.meta().fragment() : fragment;
      valid =
          valid
              && (!Pops.isExchange(op) || fragments.add(below))
              && isValid(input, below, fragments, ids);
    }
    return valid;
  }
}
