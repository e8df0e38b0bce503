package io.replan.pdw.internal.jdbc;

import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rows;
import io.replan.pdw.PdwStep;
import io.replan.pdw.Product;
import io.replan.pdw.internal.edit.Prelude;
import io.replan.pdw.internal.edit.Script;
import io.replan.pdw.internal.steps.ExplainXml;
import io.replan.pdw.internal.steps.Explained;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** The statements that Replan sends around a user's own. */
public final class Runner {
  private static final int DEDICATED_POOL = 6;
  private static final List<Long> NO_EXPLAIN = List.of(5L, 8L, 11L, 12L);

  private Runner() {}

  /** APS's edition number is not documented, so whatever is not known to be another is APS. */
  public static Product product(Session session) {
    String sql = "SELECT CAST(SERVERPROPERTY('EngineEdition') AS INT) AS edition";
    long edition = CatalogViews.number(session.query(sql).toList().get(0), "edition");
    if (NO_EXPLAIN.contains(edition)) {
      throw new RefusedException(
          "The server has engine edition "
              + edition
              + ": Azure SQL, a serverless pool or Fabric. Replan needs PDW, APS or a Synapse dedicated pool.");
    }
    return edition == DEDICATED_POOL ? Product.SYNAPSE : Product.APS;
  }

  public static Explained explain(Session session, String statement) {
    String xml =
        session.query("EXPLAIN " + statement).toList().stream()
            .map(row -> Objects.toString(row.get(0), ""))
            .collect(Collectors.joining());
    try {
      return ExplainXml.read(xml);
    } catch (ReplanException e) {
      throw new ReplanException(
          "The server's answer to EXPLAIN cannot be read: " + e.getMessage(), e);
    }
  }

  /** Fills the temp tables and fetches the keys, up to a position among the preludes. */
  public static void prepare(Session session, Script script, int end) {
    for (int i = 0; i < end; i++) {
      if (script.preludes().get(i) instanceof Prelude.Stage stage) {
        create(session, script, stage, false);
      } else {
        try (Rows keys = session.query(script.query((Prelude.Feed) script.preludes().get(i)))) {
          script.supply(i, keys);
        }
      }
    }
  }

  /** Makes the temp tables empty, which reads no data, and gives the steps that would fill them. */
  public static List<PdwStep> prepareEmpty(Session session, Script script) {
    List<PdwStep> steps = new ArrayList<>();
    for (Prelude prelude : script.preludes()) {
      if (prelude instanceof Prelude.Stage stage) {
        session.execute(Script.drop(stage));
        steps.addAll(explain(session, script.create(stage, false)).steps());
        create(session, script, stage, true);
      } else {
        explain(session, script.query((Prelude.Feed) prelude));
      }
    }
    return steps;
  }

  private static void create(Session session, Script script, Prelude.Stage stage, boolean empty) {
    session.onClose(Script.drop(stage));
    session.execute(Script.drop(stage));
    session.execute(script.create(stage, empty));
    Script.statistics(stage).forEach(session::execute);
  }
}
