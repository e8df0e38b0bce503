package io.replan.drill.internal;

import io.replan.QueryFailedException;
import io.replan.RefusedException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.drill.internal.rest.Submission;
import io.replan.internal.Secrets;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** A server with the settings under which one client talks to it. */
public record Session(
    Server server,
    @Nullable String schema,
    Map<String, String> options,
    @Nullable Duration timeout,
    boolean secretsInProfiles) {
  private static final String CARTESIAN_OPTION = "planner.enable_nljoin_for_scalar_only";

  public Session {
    options = Collections.unmodifiableMap(new TreeMap<>(options));
  }

  public Session withOptions(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(options);
    more.forEach((name, value) -> all.put(name.toLowerCase(Locale.ROOT), value));
    return new Session(server, schema, all, timeout, secretsInProfiles);
  }

  public Session withTimeout(@Nullable Duration other) {
    return new Session(server, schema, options, other, secretsInProfiles);
  }

  public Rows sql(String sql) {
    try {
      return server
          .rest()
          .submit(
              new Submission(
                  Submission.Kind.SQL,
                  sql,
                  options,
                  schema,
                  timeout,
                  true,
                  text -> Secrets.mask(text, List.of())));
    } catch (QueryFailedException e) {
      if (String.valueOf(e.getMessage()).contains("cartesian join")
          && !"false".equalsIgnoreCase(options.get(CARTESIAN_OPTION))) {
        throw new RefusedException(
            "Drill does not plan this query, as it has a join with no plain equality. The option "
                + CARTESIAN_OPTION
                + "=false yields a plan with a nested loop, which orToUnion or pushFilters may then improve.");
      }
      throw withAdvice(e);
    }
  }

  /** Adds what would mend a failure, where that is known. */
  private QueryFailedException withAdvice(QueryFailedException e) {
    String message = String.valueOf(e.getMessage());
    String advice = "";
    if (message.contains("Join only supports implicit casts")) {
      advice = "castKey gives a join key the other side's type.";
    } else if (message.contains("NumberFormatException")) {
      advice =
          "guardCasts delays a cast until the filters have run; castColumn can make bad values NULL.";
    } else if (schema == null && message.matches("(?s).*Object '[^']*' not found(?! within).*")) {
      advice = "No default schema is set. Give one with Drill.schema or --schema.";
    }
    return advice.isEmpty()
        ? e
        : new QueryFailedException(
            message + "\n" + advice, e.queryId().orElse(null), e.outOfMemory(), e.rowsArrived());
  }

  /** The row that an EXPLAIN gives. {@code form} goes between EXPLAIN PLAN and FOR. */
  public Row explain(String form, Statement statement) {
    if (!statement.isQuery()) {
      throw new RefusedException(
          "Drill explains only queries. For CREATE TABLE AS, explain and tune its SELECT, then use toSql().");
    }
    return sql("EXPLAIN PLAN " + form + " FOR " + statement.sql()).toList().get(0);
  }

  /** Runs a plan. One that holds secrets leaves no profile, unless that was allowed. */
  public Rows submit(String json, Map<String, String> planOptions, Set<String> secrets) {
    try {
      return server
          .rest()
          .submit(
              new Submission(
                  Submission.Kind.PHYSICAL,
                  json,
                  planOptions,
                  null,
                  timeout,
                  secrets.isEmpty() || secretsInProfiles,
                  text -> Secrets.mask(text, secrets)));
    } catch (QueryFailedException e) {
      throw withAdvice(e);
    }
  }

  public Session withoutOptions() {
    return new Session(server, schema, Map.of(), timeout, secretsInProfiles);
  }
}
