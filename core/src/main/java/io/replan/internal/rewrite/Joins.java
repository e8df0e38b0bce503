package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.model.Expr;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.ArrayList;
import java.util.List;

/** Changes the sides, the method or the distribution of one join. */
public final class Joins {
  private Joins() {}

  /** The same join with its sides exchanged, which semi and anti joins have no form for. */
  static Join mirror(Join join) {
    Join.Kind kind =
        switch (join.kind()) {
          case LEFT -> Join.Kind.RIGHT;
          case RIGHT -> Join.Kind.LEFT;
          default -> join.kind();
        };
    return new Join(
        join.meta(),
        join.right(),
        join.left(),
        kind,
        join.keys().stream().map(Join.Key::swapped).toList(),
        join.residual(),
        join.strategy());
  }

  public static Join withKind(Join join, Join.Kind kind) {
    return kind == join.kind()
        ? join
        : new Join(
            join.meta(),
            join.left(),
            join.right(),
            kind,
            join.keys(),
            join.residual(),
            join.strategy());
  }

  /** Builds on what was the probe side. A semi join becomes a join with the distinct keys. */
  public static Join swap(Join join, Types types) {
    Join.Strategy old = join.strategy();
    Join.Distribution distribution =
        old.distribution() == Join.Distribution.BROADCAST
            ? Join.Distribution.AUTO
            : old.distribution();
    Join turned = join.withStrategy(new Join.Strategy(old.method(), distribution, false));
    if (join.kind() == Join.Kind.ANTI
        || (join.kind() != Join.Kind.INNER && old.method() == Join.Method.NESTED_LOOP)) {
      throw new RefusedException(
          PlanText.place(join)
              + " can only build on "
              + Tables.nameOf(join.right())
              + ", whose rows it does not preserve.");
    }
    if (join.kind() != Join.Kind.SEMI) {
      return mirror(turned);
    }
    for (Join.Key key : join.keys()) {
      if (!types.compareExactly(List.of(key.left(), key.right()))) {
        throw new RefusedException(
            PlanText.place(join)
                + " can build on its other side only over distinct keys, and "
                + types.mismatch(List.of(key.left(), key.right()))
                + ".");
      }
    }
    Op keys =
        Ops.distinct(
            join.right(), Exprs.columns(join.keys().stream().map(Join.Key::right).toList()));
    return mirror(
        new Join(
            join.meta(),
            join.left(),
            keys,
            Join.Kind.INNER,
            join.keys(),
            join.residual(),
            turned.strategy()));
  }

  public static Join buildOn(Tables.Side side, Types types) {
    return side.right() ? side.join() : swap(side.join(), types);
  }

  public static Join broadcast(Op root, Tables.Side side, Types types) {
    Join join = side.join();
    if (isPreserved(side)) {
      List<String> choices =
          Tables.names(root).stream()
              .filter(name -> !isPreserved(Tables.join(root, name, null)))
              .sorted()
              .toList();
      throw new RefusedException(
          Tables.nameOf(side.input())
              + " is the preserved side of "
              + PlanText.place(join)
              + ", so every node would repeat its unmatched rows.\nTables that can be broadcast here: "
              + (choices.isEmpty() ? "none" : PlanText.list(choices))
              + ".");
    }
    return distribute(buildOn(side, types), Join.Distribution.BROADCAST);
  }

  private static boolean isPreserved(Tables.Side side) {
    return side.right()
        ? side.join().kind().keepsUnmatchedRight()
        : side.join().kind().keepsUnmatchedLeft();
  }

  public static Join repartition(Join join) {
    if (join.keys().isEmpty()) {
      throw new RefusedException(
          PlanText.place(join)
              + " has no equality to spread rows by. Its build side can be broadcast.");
    }
    return distribute(join, Join.Distribution.REPARTITION);
  }

  private static Join distribute(Join join, Join.Distribution distribution) {
    Join.Strategy old = join.strategy();
    return old.distribution() == distribution
        ? join
        : join.withStrategy(new Join.Strategy(old.method(), distribution, old.runtimeFilter()));
  }

  public static Op method(Join join, Join.Method method, Types types) {
    Join.Strategy old = join.strategy();
    if (method == old.method()) {
      return join;
    }
    Join.Strategy strategy = new Join.Strategy(method, old.distribution(), false);
    if (!join.kind().outputsRight() || join.kind() == Join.Kind.FULL) {
      throw new RefusedException(PlanText.place(join) + " runs only as a hash join.");
    } else if (method == Join.Method.NESTED_LOOP) {
      Join straight = join.kind() == Join.Kind.RIGHT ? mirror(join) : join;

      return new Join(
          join.meta(),
          straight.left(),
          straight.right(),
          straight.kind(),
          List.of(),
          Exprs.condition(straight),
          Join.Strategy.LOOP);
    }
    List<Join.Key> keys = new ArrayList<>(join.keys());
    List<Expr> rest = new ArrayList<>();
    for (Expr conjunct : Exprs.conjuncts(join.residual())) {
      Exprs.key(conjunct, join.left().columns(), join.right().columns())
          .filter(key -> canBeKey(key, types))
          .ifPresentOrElse(keys::add, () -> rest.add(conjunct));
    }
    if (keys.isEmpty() || (!rest.isEmpty() && join.kind() != Join.Kind.INNER)) {
      throw new RefusedException(
          PlanText.place(join)
              + " has a condition that only a nested loop can test: "
              + (rest.isEmpty() ? "none at all" : PlanText.list(rest))
              + ".");
    }
    return Ops.filter(
        new Join(join.meta(), join.left(), join.right(), join.kind(), keys, Expr.TRUE, strategy),
        rest);
  }

  /** A comparison converts text to a number, where a hash or merge join fails. */
  public static boolean canBeKey(Join.Key key, Types types) {
    return types.compareExactly(List.of(key.left(), key.right()))
        || (types.isNumber(key.left()) && types.isNumber(key.right()));
  }
}
