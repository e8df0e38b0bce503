package io.replan.drill.internal.check;

import io.replan.model.Op;
import java.util.Optional;
import java.util.function.Supplier;

/** One rule that every operator of a runnable plan keeps. */
interface Invariant {
  /** How an operator breaks the rule; empty if it does not. */
  Optional<String> check(Op op, Facts facts);

  static Optional<String> unless(boolean kept, String breach) {
    return kept ? Optional.empty() : Optional.of(breach);
  }

  /** The same where the words take work. */
  static Optional<String> unless(boolean kept, Supplier<String> breach) {
    return kept ? Optional.empty() : Optional.of(breach.get());
  }
}
