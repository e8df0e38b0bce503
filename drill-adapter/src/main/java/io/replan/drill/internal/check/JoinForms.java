package io.replan.drill.internal.check;

import io.replan.model.Expr;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import java.util.Optional;

/**
 * Each join method, and the hash aggregate, runs only some forms. Others fail or run as another.
 */
final class JoinForms implements Invariant {
  @Override
  public Optional<String> check(Op op, Facts facts) {
    if (op instanceof Op.Aggregate aggregate) {
      return Invariant.unless(
          aggregate.sorted() || !aggregate.keys().isEmpty(),
          "has no keys; only a streaming aggregate runs without.");
    }
    if (!(op instanceof Join join)) {
      return Optional.empty();
    }
    Join.Method method = join.strategy().method();
    Join.Kind kind = join.kind();
    if (kind == Join.Kind.ANTI) {
      return Optional.of("would not run as an anti join. Use a left join and test for NULL.");
    } else if (method == Join.Method.NESTED_LOOP) {
      return Invariant.unless(
          kind == Join.Kind.INNER || kind == Join.Kind.LEFT,
          "would run as an inner join; a nested loop runs inner and left joins only.");
    } else if (method == Join.Method.MERGE && (kind == Join.Kind.FULL || kind == Join.Kind.SEMI)) {
      return Optional.of("cannot run; that takes a hash join.");
    } else if (!join.residual().equals(Expr.TRUE) || join.keys().isEmpty()) {
      return Optional.of("needs equalities, and only those, as its condition.");
    }
    return Invariant.unless(
        join.keys().stream()
            .allMatch(key -> key.left() instanceof Expr.Ref && key.right() instanceof Expr.Ref),
        "needs plain columns as keys. Compute them in a project beneath it.");
  }
}
