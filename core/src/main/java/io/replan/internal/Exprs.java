package io.replan.internal;

import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Boolean structure and substitution. Nothing here simplifies an expression. */
public final class Exprs {
  public static final String AND = "booleanAnd";
  public static final String OR = "booleanOr";

  private Exprs() {}

  public static List<Expr> conjuncts(Expr expr) {
    return expr.equals(Expr.TRUE) ? List.of() : flatten(expr, AND, new ArrayList<>());
  }

  public static List<Expr> disjuncts(Expr expr) {
    return flatten(expr, OR, new ArrayList<>());
  }

  private static List<Expr> flatten(Expr expr, String function, List<Expr> parts) {
    if (expr.isCall(function)) {
      expr.operands().forEach(operand -> flatten(operand, function, parts));
    } else {
      parts.add(expr);
    }
    return parts;
  }

  public static Expr and(Collection<Expr> parts) {
    return parts.isEmpty() ? Expr.TRUE : combine(AND, parts);
  }

  public static Expr or(Collection<Expr> parts) {
    return combine(OR, parts);
  }

  private static Expr combine(String function, Collection<Expr> parts) {
    return parts.size() == 1
        ? parts.iterator().next()
        : new Expr.Call(function, List.copyOf(parts));
  }

  /** A join key as a condition. */
  public static Expr condition(Op.Join.Key key) {
    Expr equal = Expr.call("equal", key.left(), key.right());
    Expr bothNull =
        Expr.call(AND, Expr.call("isnull", key.left()), Expr.call("isnull", key.right()));
    return key.nullSafe() ? Expr.call(OR, equal, bothNull) : equal;
  }

  /** A join's keys and the rest of its condition as one. */
  public static Expr condition(Op.Join join) {
    return and(
        Ops.concat(
            join.keys().stream().map(Exprs::condition).toList(), conjuncts(join.residual())));
  }

  /** The join key that a condition amounts to, if it equates a column of each side. */
  public static Optional<Op.Join.Key> key(
      Expr condition, Collection<Column> left, Collection<Column> right) {
    if (condition.isCall("equal")
        && condition.operands().stream().allMatch(e -> e.asColumn() != null)) {
      Op.Join.Key key =
          new Op.Join.Key(condition.operands().get(0), condition.operands().get(1), false);
      return Stream.of(key, key.swapped())
          .filter(
              k -> left.containsAll(k.left().columns()) && right.containsAll(k.right().columns()))
          .findFirst();
    }
    return Optional.empty();
  }

  public static Set<Column> columns(Collection<Expr> exprs) {
    Set<Column> found = new LinkedHashSet<>();
    exprs.forEach(expr -> found.addAll(expr.columns()));
    return found;
  }

  public static Expr rename(Expr expr, UnaryOperator<Column> columns) {
    return expr.transform(
        e -> e instanceof Expr.Ref ref ? new Expr.Ref(columns.apply(ref.column()), ref.path()) : e);
  }

  /** Writes definitions in place of columns; empty if a path leads into a computed value. */
  public static Optional<Expr> inline(Expr expr, Map<Column, Expr> definitions) {
    boolean[] possible = {true};
    Expr inlined =
        expr.transform(
            e -> {
              if (!(e instanceof Expr.Ref ref)) {
                return e;
              }
              Expr definition = definitions.getOrDefault(ref.column(), ref.column().ref());
              if (definition instanceof Expr.Ref source) {
                return new Expr.Ref(source.column(), Ops.concat(source.path(), ref.path()));
              }
              possible[0] &= ref.path().isEmpty();
              return definition;
            });
    return possible[0] ? Optional.of(inlined) : Optional.empty();
  }

  /** The same with the columns that an operator computes, to give it in terms of the input. */
  public static Optional<Expr> inline(Expr expr, Op op) {
    return inline(expr, definitions(OpParts.items(op)));
  }

  /** How each computed item is defined. */
  public static Map<Column, Expr> definitions(List<Item> items) {
    Map<Column, Expr> definitions = new LinkedHashMap<>();
    items.stream()
        .filter(item -> !item.passesThrough())
        .forEach(item -> definitions.put(item.column(), item.expr()));
    return definitions;
  }

  public static boolean any(Expr expr, Predicate<Expr> test) {
    return test.test(expr) || first(expr.operands(), test) != null;
  }

  /** The first part of any of these expressions that passes a test, from the top down. */
  public static @Nullable Expr first(List<Expr> exprs, Predicate<Expr> test) {
    for (Expr expr : exprs) {
      Expr found = test.test(expr) ? expr : first(expr.operands(), test);
      if (found != null) {
        return found;
      }
    }
    return null;
  }

  /** Adds the name of each function that these expressions call. */
  public static void functions(List<Expr> exprs, Set<String> names) {
    for (Expr expr : exprs) {
      if (expr instanceof Expr.Call call) {
        names.add(call.name());
      }
      functions(expr.operands(), names);
    }
  }

  /** What an exchange hashes. Below a mux, a project computes it and the exchange only names it. */
  public static Optional<Expr> hash(Op.Exchange exchange) {
    Expr hash = exchange.hash();
    for (Op op = exchange.input();
        hash != null && hash.asColumn() != null && op instanceof Op.Unary;
        op = op.inputs().get(0)) {
      hash = inline(hash, op).orElse(hash);
    }
    return Optional.ofNullable(hash);
  }

  /** The function that merges partial results of an aggregate call, if there is one. */
  public static Optional<String> merger(Expr call) {
    String name = call instanceof Expr.Call c ? c.name().toLowerCase(Locale.ROOT) : "";
    return switch (name) {
      case "count", "$sum0" -> Optional.of("$sum0");
      case "sum", "min", "max" -> Optional.of(name);
      default -> Optional.empty();
    };
  }
}
