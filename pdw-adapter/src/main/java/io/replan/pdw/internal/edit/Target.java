package io.replan.pdw.internal.edit;

import io.replan.pdw.Product;
import java.util.Optional;

/**
 * The server that T-SQL is written for.
 *
 * @param database which APS wants in a new temp table's name
 * @param replicatesLeft whether its REPLICATE hint moves an inner join's left side
 */
public record Target(Product product, Optional<String> database, boolean replicatesLeft) {
  public Target with(Product other) {
    return new Target(other, database, replicatesLeft);
  }

  public Target replicatingLeft(boolean left) {
    return new Target(product, database, left);
  }
}
