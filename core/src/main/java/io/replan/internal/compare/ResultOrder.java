package io.replan.internal.compare;

import java.util.List;
import java.util.OptionalLong;

/**
 * What a query promises about the order and the choice of its rows.
 *
 * @param keys the positions in the output, from 0, of the leading sort keys
 * @param hiddenKeys whether further sort keys follow that are not in the output
 * @param limit the most rows that the query returns, not counting those an offset skips
 * @param offset whether leading rows are skipped
 */
public record ResultOrder(
    List<Integer> keys, boolean hiddenKeys, OptionalLong limit, boolean offset) {
  /** All rows, in any order. */
  public static final ResultOrder NONE =
      new ResultOrder(List.of(), false, OptionalLong.empty(), false);

  public ResultOrder {
    keys = List.copyOf(keys);
  }
}
