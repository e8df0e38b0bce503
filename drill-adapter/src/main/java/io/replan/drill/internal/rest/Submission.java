package io.replan.drill.internal.rest;

import io.replan.ReplanException;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * One query to run.
 *
 * @param query SQL, or the JSON of a physical plan
 * @param options session options, for this query only
 * @param schema the default schema
 * @param timeout the time allowed from submission to the last row
 * @param keepProfile false keeps Drill from storing a profile, which would hold the query's text
 * @param mask hides secrets; applied to all text from the server that goes into an exception
 */
public record Submission(
    Kind kind,
    String query,
    Map<String, String> options,
    @Nullable String schema,
    @Nullable Duration timeout,
    boolean keepProfile,
    UnaryOperator<String> mask) {

  private static final String VERBOSE_ERRORS = "drill.exec.http.rest.errors.verbose";
  private static final String SAVE_PROFILE = "exec.query_profile.save";

  /** Options that the client adds by itself, and that EXPLAIN then lists in a plan's head. */
  public static final Set<String> CLIENT_OPTIONS = Set.of(VERBOSE_ERRORS, SAVE_PROFILE);

  /** The language of the query. */
  public enum Kind {
    SQL,
    PHYSICAL
  }

  public Submission {
    options = Map.copyOf(options);
    if (query.isBlank()) {
      throw new ReplanException("The query is empty.");
    }
    if (timeout != null && (timeout.isNegative() || timeout.isZero())) {
      throw new ReplanException("A timeout must be positive, not " + timeout + ".");
    }
  }

  /** SQL with no options, schema, timeout or secrets. */
  public static Submission sql(String sql) {
    return new Submission(Kind.SQL, sql, Map.of(), null, null, true, UnaryOperator.identity());
  }

  /** The caller's options and the client's own. Drill ignores the case of their names. */
  Map<String, String> sentOptions() {
    var sent = new TreeMap<String, String>(String.CASE_INSENSITIVE_ORDER);
    sent.put(VERBOSE_ERRORS, "true");
    sent.putAll(options);
    if (!keepProfile) {
      sent.put(SAVE_PROFILE, "false");
    }
    return sent;
  }

  boolean savesProfile() {
    return !"false".equalsIgnoreCase(sentOptions().get(SAVE_PROFILE));
  }

  @Override
  public String toString() {
    return kind + " query of " + query.length() + " characters";
  }
}
