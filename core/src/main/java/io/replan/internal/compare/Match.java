package io.replan.internal.compare;

import java.util.Optional;

/**
 * The outcome of matching two results.
 *
 * @param difference the first difference found, in words
 * @param caveat where the results differ in a way that the query allows, or may allow
 * @param conclusive false if the results differ in a way that cannot be judged from the rows: under
 *     a LIMIT with no order, or where a sort key is not in the output
 */
public record Match(Optional<String> difference, Optional<String> caveat, boolean conclusive) {
  static final Match SAME = new Match(Optional.empty(), Optional.empty(), true);

  static Match differs(String difference) {
    return new Match(Optional.of(difference), Optional.empty(), true);
  }

  public boolean sameRows() {
    return difference.isEmpty();
  }
}
