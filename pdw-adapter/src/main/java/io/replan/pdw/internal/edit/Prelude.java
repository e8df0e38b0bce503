package io.replan.pdw.internal.edit;

import io.replan.pdw.Distribution;
import java.util.List;

/** What runs before the statement itself. Its T-SQL may hold marks. */
public sealed interface Prelude {
  /**
   * A query whose rows go into a temp table.
   *
   * @param ctes the WITH clause that the query needs; empty if none
   * @param select the query after its leading SELECT
   * @param statistics the columns to make statistics on
   * @param joins whether the query has a join, which join hints then apply to
   * @param external whether it may read an external table
   */
  record Stage(
      String table,
      Distribution distribution,
      String ctes,
      String select,
      List<String> statistics,
      boolean joins,
      boolean external)
      implements Prelude {
    Stage with(Distribution other, List<String> columns) {
      return new Stage(table, other, ctes, select, columns, joins, external);
    }
  }

  /**
   * A query for keys, which fill the IN list that bears this feed's position as its mark.
   *
   * @param edit the rewrite, in words
   * @param targetType the type of the column that the keys are compared with; empty if not known
   */
  record Feed(String edit, String query, String targetType) implements Prelude {}
}
