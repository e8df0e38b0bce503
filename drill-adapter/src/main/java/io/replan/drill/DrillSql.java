package io.replan.drill;

import io.replan.drill.internal.sql.SqlExprs;
import java.util.Collections;
import java.util.Map;
import java.util.TreeMap;

/**
 * A plan as Drill SQL, for CREATE TABLE AS and for tools that cannot submit a plan. It prints as a
 * script that sets the options and then runs the query.
 *
 * @param options the session options under which Drill keeps the join order and the build sides
 */
public record DrillSql(String sql, Map<String, String> options) {
  public DrillSql {
    options = Collections.unmodifiableMap(new TreeMap<>(options));
  }

  @Override
  public String toString() {
    StringBuilder script = new StringBuilder();
    options.forEach(
        (name, value) ->
            script
                .append("ALTER SESSION SET ")
                .append(SqlExprs.name(name))
                .append(" = ")
                .append(value.matches("true|false|-?\\d+(\\.\\d+)?") ? value : SqlExprs.text(value))
                .append(";\n"));
    return script + sql + ";";
  }
}
