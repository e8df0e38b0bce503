package io.replan.drill.internal.physical;

import io.replan.drill.internal.json.Pops;
import io.replan.model.Op;
import java.util.IdentityHashMap;
import java.util.Map;

/** Finds the fragments that Drill is certain to run on one thread, by the rules that it uses. */
public final class Widths {
  private final Map<Op, Fragment> fragments = new IdentityHashMap<>();
  private final long sliceTarget;

  private static final class Fragment {
    boolean capped;
    boolean everyNode;
    double cost;
  }

  public Widths(Op root, long sliceTarget) {
    this.sliceTarget = sliceTarget;
    for (Op op : root.find(Op.class)) {
      Fragment own = fragments.computeIfAbsent(op, o -> new Fragment());
      Fragment below = Pops.isExchange(op) ? new Fragment() : own;
      op.inputs().forEach(input -> fragments.put(input, below));
      // An exchange's cost counts for the fragment that sends.
      below.cost = Math.max(below.cost, op.meta().cost());
      if (op instanceof Op.Exchange exchange) {
        Op.Exchange.Kind kind = exchange.kind();
        own.capped |= kind == Op.Exchange.Kind.GATHER || kind == Op.Exchange.Kind.MERGE;
        own.everyNode |= kind == Op.Exchange.Kind.MUX || kind == Op.Exchange.Kind.ORDERED_MUX;
        below.everyNode |= kind == Op.Exchange.Kind.DEMUX;
      } else if (op instanceof Op.Scan scan) {
        own.capped |= scan.splits() == 1;
        own.everyNode |= scan.splits() < 0 && Pops.of(scan).equals("sys");
      }
      own.capped |= op instanceof Op.Screen;
    }
  }

  /** Whether all the rows that this operator gives come from one thread. */
  public boolean isSerial(Op op) {
    Fragment fragment = fragments.get(op);
    return fragment != null
        && (fragment.capped || (!fragment.everyNode && fragment.cost <= sliceTarget));
  }
}
