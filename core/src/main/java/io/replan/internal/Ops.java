package io.replan.internal;

import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/** Small builders and searches over operator trees. */
public final class Ops {
  private Ops() {}

  public static <T> List<T> concat(Collection<? extends T> first, Collection<? extends T> second) {
    List<T> both = new ArrayList<>(first);
    both.addAll(second);
    return both;
  }

  /** The input with a filter on it, if there is anything to test. */
  public static Op filter(Op input, Collection<Expr> conjuncts) {
    return conjuncts.isEmpty() ? input : new Op.Filter(Meta.NEW, input, Exprs.and(conjuncts));
  }

  public static Op.Project project(Op input, Collection<Column> columns) {
    return new Op.Project(Meta.NEW, input, columns.stream().map(Item::of).toList());
  }

  /** The items that pass an operator's output on as it is. */
  public static List<Item> passing(Op op) {
    return op.names().entrySet().stream()
        .map(e -> new Item(e.getKey(), e.getKey().ref(), e.getValue()))
        .toList();
  }

  /** The input with more columns after its own. */
  public static Op extend(Op input, List<Item> more) {
    return more.isEmpty()
        ? input
        : new Op.Project(Meta.NEW, input, concat(project(input, input.columns()).items(), more));
  }

  /** The input with only the needed columns; one stays, as rows must still be counted. */
  public static Op narrow(Op input, Set<Column> needed) {
    List<Column> columns = input.columns();
    List<Column> kept = columns.stream().filter(needed::contains).toList();
    if (kept.isEmpty()) {
      kept = columns.stream().sorted(Comparator.comparing(Column::isStar)).limit(1).toList();
    }
    if (kept.size() == columns.size() || hasBareStar(input)) {
      return input;
    }
    if (input instanceof Op.Project project && !readsBareStar(project)) {
      Set<Column> keep = Set.copyOf(kept);
      return new Op.Project(
          project.meta(),
          project.input(),
          project.items().stream().filter(i -> keep.contains(i.column())).toList());
    }
    return project(input, kept);
  }

  public static Op.Aggregate distinct(Op input, Collection<Column> columns) {
    return new Op.Aggregate(
        Meta.NEW,
        input,
        columns.stream().map(Item::of).toList(),
        List.of(),
        false,
        Op.Aggregate.Phase.BOTH);
  }

  public static boolean hasBareStar(Op op) {
    return op.columns().stream().anyMatch(Column::isBareStar);
  }

  /**
   * Whether a project's output depends on every column of its input, which must then not change.
   */
  public static boolean readsBareStar(Op.Project project) {
    return project.items().stream()
        .anyMatch(i -> i.expr() instanceof Expr.Ref r && r.column().isBareStar());
  }

  /** Whether an operator may give columns that it does not list. */
  public static boolean isOpen(Op op) {
    if (op instanceof Op.Scan scan) {
      return scan.open();
    } else if (op instanceof Op.Opaque opaque) {
      return opaque.open();
    } else if (op instanceof Op.Project project) {
      return readsBareStar(project) && hasBareStar(project);
    }
    return !(op instanceof Op.Aggregate || op instanceof Op.SetOp)
        && op.inputs().stream().anyMatch(Ops::isOpen);
  }

  /** The columns that an operator's own expressions read. */
  public static Set<Column> reads(Op op) {
    return Exprs.columns(op.expressions());
  }

  /** The operators from the root down to the target, both included; empty if it is not there. */
  public static List<Op> path(Op root, Op target) {
    List<Op> path = new ArrayList<>();
    descend(root, target, path);
    return path;
  }

  private static boolean descend(Op op, Op target, List<Op> path) {
    path.add(op);
    if (op == target) {
      return true;
    }
    for (Op input : op.inputs()) {
      if (descend(input, target, path)) {
        return true;
      }
    }
    path.remove(path.size() - 1);
    return false;
  }

  public static boolean contains(Op root, Op target) {
    return !path(root, target).isEmpty();
  }

  public static Op replace(Op root, Op target, Op replacement) {
    return root == target
        ? replacement
        : root.mapInputs(input -> replace(input, target, replacement));
  }

  /** Replaces columns in one operator's expressions and outputs. */
  public static Op rename(Op op, UnaryOperator<Column> columns) {
    return OpParts.map(op, expr -> Exprs.rename(expr, columns), columns);
  }

  /**
   * A second instance of a subtree, with columns of its own and its tables named {@code t@2}.
   *
   * @param taken the table names in use, to which the new ones are added
   * @param copies receives the copy of each column
   */
  public static Op copy(Op subtree, Set<String> taken, Map<Column, Column> copies) {
    return withNewColumns(subtree, copies)
        .transform(
            op -> {
              if (!(op instanceof Op.Scan scan)) {
                return op;
              }
              String stem = scan.name().replaceFirst("@\\d+$", "");
              int number = 2;
              while (!taken.add(stem + "@" + number)) {
                number++;
              }
              return scan.withName(stem + "@" + number);
            });
  }

  /** A subtree with columns of its own; {@code copies} receives the new one for each old. */
  public static Op withNewColumns(Op subtree, Map<Column, Column> copies) {
    return subtree.transform(
        op -> rename(op, c -> copies.computeIfAbsent(c, old -> new Column(old.name()))));
  }

  /** The first operator at or beneath this one that is no exchange, passthrough or project. */
  public static Op producer(Op op) {
    return producer(op, other -> false);
  }

  /** The same, past further operators with one input. */
  public static Op producer(Op op, Predicate<Op> past) {
    return op instanceof Op.Exchange
            || op instanceof Op.Passthrough
            || op instanceof Op.Project
            || past.test(op)
        ? producer(op.inputs().get(0), past)
        : op;
  }
}
