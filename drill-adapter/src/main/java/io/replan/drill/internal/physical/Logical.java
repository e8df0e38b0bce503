package io.replan.drill.internal.physical;

import io.replan.drill.internal.json.Pops;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.NativeFields;
import io.replan.model.Op;
import io.replan.model.Op.Aggregate.Phase;
import io.replan.model.SortKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A plan without its plumbing: no exchanges, removers, helper sorts or first phases. An order that
 * Drill's plan only implied is a sort here. The screen, set operations and opaque operators each
 * get a project beneath them that fixes the names and the order of their columns.
 */
public final class Logical {
  private static final String HASH_COLUMN = "E_X_P_R_H_A_S_H_F_I_E_L_D";

  /** How much of an input's order its consumer relies on. */
  private enum Order {
    NONE,
    /** That of sorts, but not one that a merge join or a streaming aggregate happens to give. */
    STATED,
    ANY
  }

  /** Inputs of opaque operators that must stay exactly as they are, by the operator's fields. */
  private final Map<NativeFields, List<Op>> hidden = new IdentityHashMap<>();

  private final Set<NativeFields> serial = Collections.newSetFromMap(new IdentityHashMap<>());
  private final Widths widths;
  private final Op root;

  /** {@code ordered} is false if the query is known to have no ORDER BY. */
  public Logical(Op physical, long sliceTarget, boolean ordered) {
    this.widths = new Widths(physical, sliceTarget);
    this.root = strip(physical, ordered ? Order.ANY : Order.STATED);
  }

  public Op root() {
    return root;
  }

  /** The tables that lie where no rewrite can reach. */
  public List<String> hiddenTables() {
    return hidden.values().stream()
        .flatMap(List::stream)
        .flatMap(op -> Tables.names(op).stream())
        .toList();
  }

  List<Op> hiddenInputs(Op.Opaque opaque) {
    return hidden.getOrDefault(opaque.meta().fields(), List.of());
  }

  boolean ranOnOneThread(Op.Opaque opaque) {
    return serial.contains(opaque.meta().fields());
  }

  /** Whether an opaque operator treats each row of its first input alone. */
  static boolean isRowWise(Op.Opaque opaque) {
    return opaque.kind().equals("flatten") || opaque.kind().equals("lateral-join");
  }

  private Op strip(Op op, Order order) {
    if (op instanceof Op.Screen screen) {
      return new Op.Screen(screen.meta(), fixed(screen.input(), order));
    } else if (op instanceof Op.Passthrough passthrough) {
      return strip(passthrough.input(), order);
    } else if (op instanceof Op.Exchange exchange) {
      boolean keeps =
          exchange.kind() == Op.Exchange.Kind.MERGE
              || exchange.kind() == Op.Exchange.Kind.HASH_MERGE;
      return keeps
          ? sorted(strip(exchange.input(), Order.NONE), exchange.order(), order != Order.NONE)
          : strip(exchange.input(), widths.isSerial(exchange.input()) ? order : Order.NONE);
    } else if (op instanceof Op.Project project) {
      List<Item> items =
          project.items().stream().filter(item -> !item.name().equals(HASH_COLUMN)).toList();
      return new Op.Project(project.meta(), strip(project.input(), order), items);
    } else if (op instanceof Op.Filter filter) {
      return filter.withInputs(List.of(strip(filter.input(), order)));
    } else if (op instanceof Op.Sort sort) {
      Op input = strip(sort.input(), Order.NONE);
      Op whole =
          isSorted(input, sort.keys()) ? input : new Op.Sort(sort.meta(), input, sort.keys(), -1);
      return sort.top() >= 0
          ? limit(new Op.Limit(Meta.NEW, whole, 0, sort.top()))
          : order == Order.NONE ? input : whole;
    } else if (op instanceof Op.Limit limit) {
      return limit((Op.Limit) limit.withInputs(List.of(strip(limit.input(), Order.ANY))));
    } else if (op instanceof Op.SetOp) {
      return op.mapInputs(input -> fixed(input, Order.NONE));
    } else if (op instanceof Op.Opaque opaque) {
      return opaque(opaque, order);
    }
    Op stripped = op.mapInputs(input -> strip(input, Order.NONE));
    Op whole = stripped instanceof Op.Aggregate aggregate ? mergePhases(aggregate) : stripped;
    return sorted(whole, Orders.given(whole), order == Order.ANY);
  }

  private Op fixed(Op input, Order order) {
    Op stripped = strip(input, order);
    if (stripped instanceof Op.Project || Ops.isOpen(input) || Ops.hasBareStar(input)) {
      return stripped;
    }
    List<Item> items = new ArrayList<>(Ops.passing(input));
    items.removeIf(item -> item.name().equals(HASH_COLUMN));
    return new Op.Project(Meta.NEW, stripped, items);
  }

  private Op opaque(Op.Opaque opaque, Order order) {
    List<Op> inputs = opaque.inputs();
    boolean oneThread = widths.isSerial(opaque);
    boolean known =
        inputs.stream().noneMatch(input -> Ops.isOpen(input) && !Ops.hasBareStar(input))
            && !Pops.isExchange(opaque);
    int visible =
        isRowWise(opaque) && !inputs.isEmpty() ? 1 : oneThread && known ? inputs.size() : 0;
    hidden.put(opaque.meta().fields(), inputs.subList(visible, inputs.size()));
    if (oneThread) {
      serial.add(opaque.meta().fields());
    }
    return opaque.withInputs(
        inputs.subList(0, visible).stream()
            .map(input -> fixed(input, isRowWise(opaque) ? order : Order.ANY))
            .toList());
  }

  private static Op sorted(Op input, List<SortKey> keys, boolean needed) {
    return !needed || keys.isEmpty() || isSorted(input, keys)
        ? input
        : new Op.Sort(Meta.NEW, input, keys, -1);
  }

  private static boolean isSorted(Op op, List<SortKey> keys) {
    return op instanceof Op.Sort sort
        ? Orders.satisfies(sort.keys(), keys)
        : (op instanceof Op.Limit || op instanceof Op.Project || op instanceof Op.Filter)
            && isSorted(op.inputs().get(0), keys);
  }

  /**
   * Drill repeats a limit below an exchange. The copy changes nothing once the exchange is gone.
   */
  private static Op limit(Op.Limit limit) {
    return limit.withInputs(List.of(withoutCopy(limit.input(), limit.end())));
  }

  private static Op withoutCopy(Op op, long end) {
    if (op instanceof Op.Limit copy && copy.offset() == 0 && end >= 0 && copy.end() >= end) {
      return copy.input();
    }
    return op instanceof Op.Project project && Exprs.definitions(project.items()).isEmpty()
        ? op.mapInputs(input -> withoutCopy(input, end))
        : op;
  }

  /** One aggregate in place of two, if the upper only merges the results of the lower. */
  private static Op mergePhases(Op.Aggregate upper) {
    Op below = upper.input();
    while (below instanceof Op.Project project && Exprs.definitions(project.items()).isEmpty()) {
      below = project.input();
    }
    Op.Aggregate single = upper.withPhase(Phase.SINGLE);
    if (!(below instanceof Op.Aggregate lower)
        || lower.phase() == Phase.BOTH
        || !Exprs.definitions(lower.keys()).isEmpty()
        || !keyExprs(upper).equals(keyExprs(lower))) {
      return single;
    }
    Map<Column, Expr> partial = Exprs.definitions(lower.calls());
    List<Item> calls = new ArrayList<>();
    for (Item call : upper.calls()) {
      List<Expr> args = call.expr().operands();
      Expr first = args.size() == 1 ? partial.get(args.get(0).asColumn()) : null;
      if (first == null || Exprs.merger(first).filter(call.expr()::isCall).isEmpty()) {
        return single;
      }
      calls.add(call.withExpr(first));
    }
    return new Op.Aggregate(
        upper.meta(), lower.input(), upper.keys(), calls, upper.sorted(), Phase.BOTH);
  }

  private static Set<Expr> keyExprs(Op.Aggregate aggregate) {
    return aggregate.keys().stream().map(Item::expr).collect(Collectors.toSet());
  }
}
