package io.replan.pdw.internal.jdbc;

import java.sql.SQLException;
import java.util.List;
import java.util.Locale;

/** Adds the cause to the server's errors that hide it. */
final class Diagnosis {
  private static final int REMOTE_QUERY = 7320;
  private static final int REPLICATED_TEMP = 104458;
  private static final List<Integer> TOO_COMPLEX = List.of(8623, 8632);

  private Diagnosis() {}

  static String explain(SQLException error, String message, String sql) {
    int code = error.getErrorCode();
    String cause = cause(error, message.toLowerCase(Locale.ROOT), sql.toUpperCase(Locale.ROOT));
    return (cause.isEmpty() ? "" : cause + " ")
        + "The server said"
        + (code > 0 ? " (error " + code + ")" : "")
        + ": "
        + message;
  }

  static boolean isLost(SQLException error) {
    return error.getSQLState() != null && error.getSQLState().startsWith("08");
  }

  /** Error 7320 wraps any failure of PolyBase, so the text within it decides. */
  private static String cause(SQLException error, String text, String sql) {
    boolean wrapped = error.getErrorCode() == REMOTE_QUERY || text.contains("remote query");
    if (text.contains("because of the hints")) {
      return sql.matches("(?s).*FORCE\\s+EXTERNALPUSHDOWN.*")
          ? "Pushdown cannot be forced: it needs a Hadoop source with a RESOURCE_MANAGER_LOCATION, YARN and MapReduce set up for PolyBase, and something to push."
          : "The server found no plan that meets the hints. Take them out one at a time.";
    } else if (wrapped && text.contains("reject")) {
      return "More rows of the external table fail to convert than its REJECT_VALUE allows.";
    } else if (wrapped
        && text.matches("(?s).*(kerberos|loginexception|permission denied|accesscontrol).*")) {
      return "The external source refused PolyBase's login or its access to the files.";
    } else if (wrapped && text.matches("(?s).*(mapreduce|yarn|jobsubmi|job history).*")) {
      return "The pushdown job failed. Check the YARN and MapReduce settings, or use externalPushdown(DISABLE).";
    } else if (wrapped) {
      return "PolyBase failed to read an external table.";
    } else if (error.getErrorCode() == REPLICATED_TEMP) {
      return "This server allows no replicated temp table, as Synapse does not.";
    } else if (TOO_COMPLEX.contains(error.getErrorCode())) {
      return "The statement is too large for the optimizer, as a long IN list can make it.";
    }
    return "";
  }
}
