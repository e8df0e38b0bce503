package io.replan.pdw;

import io.replan.ReplanException;
import io.replan.Rewrites.Staging;
import io.replan.pdw.internal.sql.Names;
import java.util.List;
import java.util.stream.Collectors;

/** How a table's rows are spread. Only {@code HASH} has columns. */
public record Distribution(Staging kind, List<String> columns) {
  public static final Distribution REPLICATE = new Distribution(Staging.REPLICATE, List.of());
  public static final Distribution ROUND_ROBIN = new Distribution(Staging.ROUND_ROBIN, List.of());

  public Distribution {
    columns = List.copyOf(columns);
    if (columns.isEmpty() == (kind == Staging.HASH)) {
      throw new ReplanException(
          kind + (columns.isEmpty() ? " needs a column." : " takes no column."));
    }
  }

  public static Distribution hash(String... columns) {
    return new Distribution(Staging.HASH, List.of(columns));
  }

  /** What follows {@code DISTRIBUTION =} in T-SQL. */
  public String toSql() {
    return columns.isEmpty()
        ? kind.name()
        : columns.stream().map(Names::quote).collect(Collectors.joining(", ", "HASH(", ")"));
  }

  @Override
  public String toString() {
    return columns.isEmpty() ? kind.name() : "HASH(" + String.join(", ", columns) + ")";
  }
}
