package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.internal.OpParts;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * Moves conditions towards the tables and derives new ones. One that can throw stays where it is.
 */
public final class PushFilters {
  private final Safety safety;

  private PushFilters(Safety safety) {
    this.safety = safety;
  }

  public static Op apply(Op root, Safety safety) {
    PushFilters pass = new PushFilters(safety);
    Op current = OuterJoins.tighten(root);
    // A derived condition can imply another at the next join.
    for (int round = root.find(Join.class).size(); round >= 0; round--) {
      Op pushed = Outline.unlessSame(current, pass.push(current, List.of()));
      if (pushed == current) {
        break;
      }
      current = pushed;
    }
    return current;
  }

  private Op push(Op op, Collection<Expr> pending) {
    if (op instanceof Op.Filter filter) {
      return filter(filter, pending);
    } else if (op instanceof Join join) {
      return join(join, pending);
    } else if (op instanceof Op.SetOp set) {
      return setOp(set, pending);
    }
    List<Expr> down = new ArrayList<>();
    List<Expr> here = new ArrayList<>();
    for (Expr conjunct : pending) {
      beneath(op, conjunct).ifPresentOrElse(down::add, () -> here.add(conjunct));
    }
    return Ops.filter(op.mapInputs(input -> push(input, down)), new LinkedHashSet<>(here));
  }

  /** The condition as it reads beneath an operator, if it may go there. */
  private Optional<Expr> beneath(Op op, Expr conjunct) {
    if (op instanceof Op.Project project && !Ops.readsBareStar(project) && !isTable(project)) {
      return Exprs.inline(conjunct, Exprs.definitions(project.items())).filter(safety::isSafe);
    }
    List<Expr> keys =
        op instanceof Op.Aggregate aggregate
            ? aggregate.keys().stream().filter(Item::passesThrough).map(Item::expr).toList()
            : op instanceof Op.Window window ? window.partition() : List.of();
    boolean passes =
        op instanceof Op.Sort
            || (!keys.isEmpty()
                && conjunct.columns().stream().map(Column::ref).allMatch(keys::contains));
    return passes ? Optional.of(conjunct) : Optional.empty();
  }

  /** Beneath the projects of a bare table, a condition would save nothing. */
  private static boolean isTable(Op op) {
    return op instanceof Op.Scan || (op instanceof Op.Project project && isTable(project.input()));
  }

  private Op filter(Op.Filter filter, Collection<Expr> pending) {
    List<Expr> own = Exprs.conjuncts(filter.condition());
    if (isTable(filter.input())
        && (pending.isEmpty() || own.stream().allMatch(Safety::isDeterministic))) {
      Set<Expr> all = new LinkedHashSet<>(Ops.concat(own, pending));
      return own.containsAll(pending)
          ? filter
          : new Op.Filter(filter.meta(), filter.input(), Exprs.and(all));
    }
    List<Expr> risky = own.stream().filter(conjunct -> !safety.isSafe(conjunct)).toList();
    List<Expr> safe =
        own.stream()
            .filter(conjunct -> !risky.contains(conjunct))
            .flatMap(conjunct -> factored(conjunct).stream())
            .toList();
    return Ops.filter(push(filter.input(), Ops.concat(safe, pending)), risky);
  }

  /**
   * The conjuncts of a condition, with those that every alternative of an OR has taken out of it.
   */
  private static List<Expr> factored(Expr condition) {
    List<List<Expr>> alternatives =
        Exprs.disjuncts(condition).stream().map(Exprs::conjuncts).toList();
    List<Expr> shared =
        alternatives.get(0).stream()
            .filter(part -> alternatives.stream().allMatch(other -> other.contains(part)))
            .toList();
    List<Expr> rest =
        alternatives.stream()
            .map(parts -> Exprs.and(parts.stream().filter(part -> !shared.contains(part)).toList()))
            .toList();
    return shared.isEmpty()
        ? List.of(condition)
        : rest.contains(Expr.TRUE) ? shared : Ops.concat(shared, List.of(Exprs.or(rest)));
  }

  private Op setOp(Op.SetOp set, Collection<Expr> pending) {
    List<Expr> down =
        pending.stream()
            .filter(c -> c.columns().stream().allMatch(column -> hasOneType(set, column)))
            .toList();
    Op pushed =
        set.mapInputs(
            branch -> {
              List<Column> columns = branch.columns();
              return pushBelowFixed(
                  branch,
                  down.stream()
                      .map(
                          c ->
                              Exprs.rename(c, column -> columns.get(set.outputs().indexOf(column))))
                      .toList());
            });
    return Ops.filter(pushed, pending.stream().filter(c -> !down.contains(c)).distinct().toList());
  }

  /** A branch must still end in the project that orders its columns. */
  private Op pushBelowFixed(Op branch, List<Expr> conjuncts) {
    Op pushed = push(branch, conjuncts);
    return pushed instanceof Op.Project ? pushed : Ops.project(pushed, branch.columns());
  }

  private boolean hasOneType(Op.SetOp set, Column column) {
    int position = set.outputs().indexOf(column);
    return safety
        .types()
        .compareExactly(
            set.branches().stream().map(branch -> branch.columns().get(position).ref()).toList());
  }

  /** An equality above a cross join makes it a hash join. */
  private Op join(Join join, Collection<Expr> pending) {
    if (join.kind() != Join.Kind.INNER
        || !join.keys().isEmpty()
        || !safety.isSafe(join.residual())) {
      return through(join, pending);
    }
    List<Join.Key> keys = new ArrayList<>();
    List<Expr> rest = new ArrayList<>();
    List<Expr> own = Exprs.conjuncts(join.residual());
    for (Expr conjunct :
        Ops.concat(
            pending,
            own.stream()
                .flatMap(c -> c.isCall(Exprs.OR) ? factored(c).stream() : Stream.of(c))
                .toList())) {
      Exprs.key(conjunct, join.left().columns(), join.right().columns())
          .filter(key -> !own.contains(conjunct) && Joins.canBeKey(key, safety.types()))
          .ifPresentOrElse(keys::add, () -> rest.add(conjunct));
    }
    return keys.isEmpty()
        ? through(join, pending)
        : through(
            new Join(
                Meta.NEW,
                join.left(),
                join.right(),
                Join.Kind.INNER,
                keys,
                Expr.TRUE,
                Join.Strategy.HASH),
            rest);
  }

  private Op through(Join join, Collection<Expr> pending) {
    Join.Kind kind = join.kind();
    Side left = new Side(join.left());
    Side right = new Side(join.right());
    Set<Expr> above = new LinkedHashSet<>();
    for (Expr conjunct : pending) {
      boolean moved = !kind.keepsUnmatchedRight() && left.take(conjunct);
      if (!moved && !(!kind.keepsUnmatchedLeft() && right.take(conjunct))) {
        above.add(conjunct);
      }
    }
    List<Expr> residual = new ArrayList<>();
    for (Expr conjunct : Exprs.conjuncts(join.residual())) {
      boolean safe = safety.isSafe(conjunct);
      if (!(safe && !kind.keepsUnmatchedLeft() && left.take(conjunct))
          && !(safe && !kind.keepsUnmatchedRight() && right.take(conjunct))) {
        residual.add(conjunct);
      }
    }
    for (Join.Key key : join.keys()) {
      if (!kind.keepsUnmatchedRight()) {
        right.inherit(left, key);
      }
      if (!kind.keepsUnmatchedLeft()) {
        left.inherit(right, key.swapped());
      }
    }
    Op joined =
        join.withInputs(
            List.of(push(join.left(), left.pending), push(join.right(), right.pending)));
    return Ops.filter(
        OpParts.map(
            joined,
            expr -> expr == join.residual() ? Exprs.and(residual) : expr,
            UnaryOperator.identity()),
        above);
  }

  /** One input of a join, and the conditions that are to go into it. */
  private final class Side {
    private final Op input;
    private final Set<Column> columns;
    private final Set<Expr> pending = new LinkedHashSet<>();

    Side(Op input) {
      this.input = input;
      this.columns = input.names().keySet();
    }

    /** Takes a condition that reads only this side, or else the part of an OR that does. */
    boolean take(Expr conjunct) {
      if (!conjunct.columns().isEmpty() && columns.containsAll(conjunct.columns())) {
        pending.add(conjunct);
        return true;
      }
      implied(conjunct)
          .filter(part -> !known(input).contains(part))
          .ifPresent(part -> pending.addAll(Exprs.conjuncts(part)));
      return false;
    }

    private Optional<Expr> implied(Expr expr) {
      if (columns.containsAll(expr.columns())) {
        return expr.columns().isEmpty() ? Optional.empty() : Optional.of(expr);
      } else if (!expr.isCall(Exprs.AND) && !expr.isCall(Exprs.OR)) {
        return Optional.empty();
      }
      List<Expr> parts =
          expr.operands().stream().flatMap(operand -> implied(operand).stream()).toList();
      if (expr.isCall(Exprs.AND)) {
        return parts.isEmpty() ? Optional.empty() : Optional.of(Exprs.and(parts));
      }
      return parts.size() < expr.operands().size()
          ? Optional.empty()
          : Optional.of(Exprs.or(new LinkedHashSet<>(parts)));
    }

    /** Takes what is known of the other side's key, since the keys of matching rows are equal. */
    void inherit(Side other, Join.Key key) {
      Column from = key.left().asColumn();
      Column to = key.right().asColumn();
      if (from == null || to == null) {
        return;
      }
      Set<Expr> have = known(input);
      for (Expr fact : Ops.concat(other.pending, known(other.input))) {
        if (fact.columns().equals(Set.of(from)) && !fact.isCall("isnotnull")) {
          Expr copy = Exprs.rename(fact, column -> to);
          if (!have.contains(copy) && safety.isSafe(fact) && holdsForBoth(fact, key)) {
            pending.add(copy);
          }
        }
      }
    }
  }

  /** Plain comparisons agree on an INT and a BIGINT; arithmetic, which overflows, may not. */
  private boolean holdsForBoth(Expr fact, Join.Key key) {
    Types types = safety.types();
    return types.compareExactly(List.of(key.left(), key.right()))
        && (types.of(key.left()).equals(types.of(key.right()))
            || !Exprs.any(
                fact,
                e ->
                    e.isCall("add")
                        || e.isCall("subtract")
                        || e.isCall("multiply")
                        || e.isCall("negative")
                        || e.isCall("abs")));
  }

  /** Conditions that every output row meets. */
  private static Set<Expr> known(Op op) {
    Set<Expr> facts = new LinkedHashSet<>();
    if (op instanceof Join join) {
      if (!join.kind().keepsUnmatchedRight()) {
        facts.addAll(known(join.left()));
      }
      if (!join.kind().keepsUnmatchedLeft()) {
        facts.addAll(known(join.right()));
      }
    } else if (op instanceof Op.Unary unary) {
      facts.addAll(
          op instanceof Op.Filter filter ? Exprs.conjuncts(filter.condition()) : List.of());
      facts.addAll(known(unary.input()));
    }
    return facts;
  }
}
