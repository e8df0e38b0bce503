package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.OpParts;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Two tables that a join ties together, such that a row of the target can go if no row of the
 * source has its keys.
 *
 * @param source the source's whole side of the join
 * @param target the target's scan, with the filters and projects on it
 * @param keys a column of the target on the left, and one of the source on the right
 */
public record KeyLink(Op source, Op target, List<Join.Key> keys) {
  public static KeyLink between(Op root, String from, String to, Types types) {
    Tables.Side side = Tables.join(root, to, from);
    Join join = side.join();
    if (side.right() ? join.kind().keepsUnmatchedRight() : join.kind().keepsUnmatchedLeft()) {
      throw new RefusedException(
          PlanText.place(join)
              + " keeps the rows of "
              + to
              + " that have no match, so none can be cut.");
    }
    Op target = table(root, Tables.scan(root, to));
    List<Join.Key> keys = new ArrayList<>();
    for (Join.Key written : join.keys()) {
      Join.Key key = side.right() ? written.swapped() : written;
      if (!key.nullSafe()) {
        trace(side.input(), key.left(), target, types, true)
            .ifPresent(column -> keys.add(new Join.Key(column, key.right(), false)));
      }
    }
    if (keys.isEmpty()) {
      throw new RefusedException(
          "no key of "
              + PlanText.place(join)
              + " comes unchanged from "
              + to
              + " by a way on which its rows may be cut.");
    }
    return new KeyLink(side.other(), target, keys);
  }

  /** The same link from a table or join on the source's side, which has at least the same keys. */
  public KeyLink narrowedTo(Op part, Types types) {
    if (!Ops.contains(source, part)) {
      throw new RefusedException(
          PlanText.place(part)
              + " is not on the other side of "
              + Tables.nameOf(target)
              + "'s join.");
    }
    Op table = table(source, part);
    List<Join.Key> traced =
        keys.stream()
            .flatMap(
                key ->
                    trace(source, key.right(), table, types, false)
                        .map(column -> new Join.Key(key.left(), column, false))
                        .stream())
            .toList();
    if (traced.isEmpty()) {
      throw new RefusedException(
          "no key that joins "
              + Tables.nameOf(target)
              + " comes unchanged from "
              + Tables.nameOf(part)
              + ".");
    }
    return new KeyLink(table, target, traced);
  }

  /** The source, checked to give the same rows when it runs a second time. */
  public Op repeatableSource() {
    if (!Safety.isRepeatable(source)) {
      throw new RefusedException(
          Tables.nameOf(source)
              + " might give other rows when read again, as its side has a limit, a window or a function that may not be deterministic.");
    }
    return source;
  }

  /** A scan or a join with the filters and projects directly on it. */
  public static Op table(Op root, Op part) {
    List<Op> path = Ops.path(root, part);
    int top = path.size() - 1;
    while (top > 0
        && (path.get(top - 1) instanceof Op.Filter || path.get(top - 1) instanceof Op.Project)) {
      top--;
    }
    return path.get(top);
  }

  /**
   * Follows a column down to a table. If {@code cutting}, taking a value's rows out of the table
   * must do nothing but take that value's rows out at the top.
   */
  private static Optional<Expr> trace(Op top, Expr column, Op table, Types types, boolean cutting) {
    Set<Expr> equal = new LinkedHashSet<>(List.of(column));
    List<Op> path = Ops.path(top, table);
    for (int i = 0; i + 1 < path.size(); i++) {
      Op op = path.get(i);
      Op next = path.get(i + 1);
      if (op instanceof Join join) {
        if (cutting
            && (join.left() == next
                ? join.kind().keepsUnmatchedRight()
                : join.kind().keepsUnmatchedLeft() || !join.kind().outputsRight())) {
          return Optional.empty();
        }
        boolean inner = join.kind() == Join.Kind.INNER || join.kind() == Join.Kind.SEMI;
        for (Join.Key key : inner ? join.keys() : List.<Join.Key>of()) {
          if ((equal.contains(key.left()) || equal.contains(key.right()))
              && !next.columns().containsAll(Exprs.columns(equal))
              && types.compareExactly(List.of(key.left(), key.right()))) {
            equal.addAll(List.of(key.left(), key.right()));
          }
        }
      } else if (op instanceof Op.Window window && cutting) {
        equal.retainAll(window.partition());
      } else if (op instanceof Op.Limit && cutting) {
        return Optional.empty();
      }
      OpParts.items(op).stream()
          .filter(item -> item.expr() instanceof Expr.Ref && equal.contains(item.column().ref()))
          .map(Item::expr)
          .toList()
          .forEach(equal::add);
      Set<Column> available = next.names().keySet();
      equal.removeIf(expr -> !available.containsAll(expr.columns()));
    }
    return equal.stream().filter(expr -> expr.asColumn() != null).findFirst();
  }
}
