package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

/** Stops an outer join from keeping unmatched rows that a condition or a join above it discards. */
final class OuterJoins {
  private static final Pattern FAILS_ON_NULL =
      Pattern.compile("(?i)equal|not_equal|(less|greater)_than(_or_equal_to)?|i?like|isnotnull");

  private OuterJoins() {}

  static Op tighten(Op root) {
    return tighten(root, Set.of());
  }

  /** A row of {@code op} that has NULL in any of the {@code required} columns adds nothing. */
  private static Op tighten(Op op, Set<Column> required) {
    Set<Column> below = new HashSet<>(required);
    if (!op.expressions().stream().allMatch(Safety::isDeterministic)) {
      below.clear();
    } else if (op instanceof Join join) {
      return join(join, below);
    } else if (op instanceof Op.Filter filter) {
      Exprs.conjuncts(filter.condition()).stream()
          .filter(
              test ->
                  test instanceof Expr.Call call && FAILS_ON_NULL.matcher(call.name()).matches())
          .forEach(test -> require(test.operands(), below));
    } else if (op instanceof Op.Project project) {
      below.clear();
      require(
          project.items().stream()
              .filter(item -> required.contains(item.column()))
              .map(Item::expr)
              .toList(),
          below);
    } else {
      below.clear();
    }
    return op.mapInputs(input -> tighten(input, below));
  }

  private static void require(List<Expr> exprs, Set<Column> required) {
    exprs.stream().map(Expr::asColumn).filter(Objects::nonNull).forEach(required::add);
  }

  private static Op join(Join join, Set<Column> required) {
    Join.Kind kind = kind(join, required);
    for (Join.Key key : join.keys()) {
      if (!key.nullSafe() && !kind.keepsUnmatchedLeft()) {
        require(List.of(key.left()), required);
      }
      if (!key.nullSafe() && !kind.keepsUnmatchedRight() && kind != Join.Kind.ANTI) {
        require(List.of(key.right()), required);
      }
    }
    return Joins.withKind(join, kind).mapInputs(input -> tighten(input, required));
  }

  private static Join.Kind kind(Join join, Set<Column> required) {
    Join.Kind kind = join.kind();
    if (!kind.outputsRight() || join.keys().isEmpty()) {
      return kind;
    }
    boolean left =
        kind.keepsUnmatchedLeft() && Collections.disjoint(required, join.right().columns());
    boolean right =
        kind.keepsUnmatchedRight() && Collections.disjoint(required, join.left().columns());
    if (left) {
      return right ? Join.Kind.FULL : Join.Kind.LEFT;
    }
    return right ? Join.Kind.RIGHT : Join.Kind.INNER;
  }
}
