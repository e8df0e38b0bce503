package io.replan.pdw;

import io.replan.Comparison;
import io.replan.Engine;
import io.replan.QueryFailedException;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rewrites;
import io.replan.Row;
import io.replan.Rows;
import io.replan.internal.Workbench;
import io.replan.internal.compare.Comparer;
import io.replan.pdw.Validation.Check;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.edit.Draft;
import io.replan.pdw.internal.edit.Options;
import io.replan.pdw.internal.edit.Prelude;
import io.replan.pdw.internal.edit.Request;
import io.replan.pdw.internal.edit.Script;
import io.replan.pdw.internal.edit.Target;
import io.replan.pdw.internal.jdbc.CatalogViews;
import io.replan.pdw.internal.jdbc.Connector;
import io.replan.pdw.internal.jdbc.Dmvs;
import io.replan.pdw.internal.jdbc.Runner;
import io.replan.pdw.internal.jdbc.Session;
import io.replan.pdw.internal.sql.Ordering;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Statement;
import io.replan.pdw.internal.steps.Analysis;
import io.replan.pdw.internal.steps.Explained;
import io.replan.pdw.internal.steps.Verdicts;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Function;
import javax.sql.DataSource;
import org.jspecify.annotations.Nullable;

/**
 * A PDW or APS appliance, or a Synapse dedicated pool. Threads may share it. Each call takes one
 * connection in autocommit, and drops its temp tables however it ends.
 */
public final class Pdw implements Engine {
  private static final int TIMED_RUNS = 3;

  private final Connector connector;
  private final Duration timeout;
  private final Set<Session> active;
  private final AtomicBoolean replicatesLeft;
  private volatile @Nullable Product product;

  private Pdw(
      Connector connector,
      Duration timeout,
      Set<Session> active,
      AtomicBoolean replicatesLeft,
      @Nullable Product product) {
    this.connector = connector;
    this.timeout = timeout;
    this.active = active;
    this.replicatesLeft = replicatesLeft;
    this.product = product;
  }

  private Pdw(Connector connector) {
    this(connector, Duration.ZERO, ConcurrentHashMap.newKeySet(), new AtomicBoolean(), null);
  }

  public static Pdw on(DataSource dataSource) {
    return new Pdw(Connector.of(dataSource));
  }

  /** A server at a URL such as {@code jdbc:sqlserver://host:17001;databaseName=sales;user=me}. */
  public static Pdw at(String jdbcUrl) {
    return at(jdbcUrl, null);
  }

  /** The same with the password kept out of the URL; null if there is none. */
  public static Pdw at(String jdbcUrl, @Nullable String password) {
    return new Pdw(Connector.of(jdbcUrl, password));
  }

  /** This client for a given product, which it otherwise asks the server for. */
  public Pdw with(Product other) {
    return new Pdw(connector, timeout, active, replicatesLeft, other);
  }

  /**
   * This client with a limit on each call, after which it is cancelled. There is none by default.
   */
  public Pdw timeout(Duration limit) {
    if (limit.isNegative() || limit.isZero()) {
      throw new ReplanException("The timeout must be above zero, and is " + limit + ".");
    }
    return new Pdw(connector, limit, active, replicatesLeft, product);
  }

  /** The server's plan for a statement, with its tables' geometry from the catalog views. */
  public PdwPlan explain(String tsql) {
    Statement statement = Statement.of(tsql);
    try (Session session = open()) {
      Target target = target(session, statement);
      Explained steps = Runner.explain(session, statement.body().text());
      Analysis analysis =
          Analysis.of(
              new Explained(
                  tsql, steps.nodes(), steps.distributions(), steps.steps(), steps.views()));
      try {
        analysis = analysis.with(new Catalog(CatalogViews.read(session, analysis.tables())));
      } catch (QueryFailedException e) {
        if (!session.isUsable()) {
          throw e;
        }
        analysis =
            analysis.remark(
                "The tables' geometry is not known, as the catalog views cannot be read. "
                    + e.getMessage());
      }
      return PdwPlan.of(analysis, target, this);
    }
  }

  /**
   * Has the server plan the edited statement, and looks for each edit in its steps. No data is
   * read: staged tables are made empty, and no keys are fetched. If the server broadcasts the other
   * side than was asked, the sides are turned, here and in this client's later runs.
   */
  public Validation validate(PdwPlan plan) {
    try (Session session = open()) {
      Target target = target(session, plan.parts());
      Look first = look(session, plan, target);
      if (first.movedOtherSide()) {
        Look second = look(session, plan, target.replicatingLeft(!target.replicatesLeft()));
        if (!second.movedOtherSide()) {
          replicatesLeft.set(!target.replicatesLeft());
          return second.validation();
        }
      }
      return first.validation();
    }
  }

  private record Look(Validation validation, boolean movedOtherSide) {}

  private static Look look(Session session, PdwPlan given, Target target) {
    PdwPlan plan = given.replay(given.analysis(), target);
    Optional<Script> script = plan.draft().map(Script::new);
    List<PdwStep> staging = script.map(s -> Runner.prepareEmpty(session, s)).orElse(List.of());
    Analysis after = plan.analysis().with(Runner.explain(session, text(plan, script)));
    Verdicts verdicts = new Verdicts(after.graph(), staging);
    List<Request> requests = plan.draft().map(Draft::requests).orElse(List.of());
    List<Check> checks = requests.stream().map(verdicts::check).toList();
    return new Look(
        new Validation(plan.replay(after, target), checks),
        requests.stream().anyMatch(verdicts::movedOtherSide));
  }

  /** Runs a statement as it is. */
  public Rows run(String tsql) {
    return run(tsql, false);
  }

  Rows run(String tsql, boolean timed) {
    Statement statement = Statement.of(tsql);
    return stream(
        session -> {
          begin(session, statement, timed);
          return statement.body().text();
        });
  }

  /** Runs a statement with a recipe, replayed on a fresh plan. */
  public Rows run(String tsql, Recipe recipe) {
    return recipe.equals(Recipe.EMPTY) ? run(tsql) : run(explain(tsql).apply(recipe));
  }

  /** Runs a plan's T-SQL, after its staging and with fresh keys. */
  public Rows run(PdwPlan plan) {
    return run(plan, false);
  }

  Rows run(PdwPlan plan, boolean timed) {
    return stream(session -> prepare(session, plan, begin(session, plan.parts(), timed)));
  }

  private Rows stream(Function<Session, String> statement) {
    Session session = open();
    try {
      return session.finishWith(statement.apply(session));
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
  }

  /** Whether two plans give the same rows, and the median of three more runs of each. */
  public Comparison compare(PdwPlan first, PdwPlan second) {
    return compare(first, second, TIMED_RUNS);
  }

  /** The times include staging and fetching keys, with the result-set cache off. */
  public Comparison compare(PdwPlan first, PdwPlan second, int timedRuns) {
    requireReadOnly(first.parts());
    requireReadOnly(second.parts());
    return Comparer.compare(
        () -> run(first, true),
        () -> run(second, true),
        Ordering.of(first.analysis().tree()),
        timedRuns);
  }

  /** Runs a plan, counts its rows, and sets the DMVs' figures beside the estimates. */
  public Actuals measure(PdwPlan plan) {
    Optional<Span> own = plan.draft().flatMap(d -> Options.LABEL.in(d.tree().statement()));
    String label = own.map(hint -> hint.last().value()).orElse("replan " + UUID.randomUUID());
    PdwPlan labelled = own.isPresent() ? plan : plan.apply(Rewrites.label(label));
    try (Session session = open()) {
      Target target = begin(session, plan.parts(), true);
      long start = System.nanoTime();
      String statement = prepare(session, labelled, target);
      long rows = 0;
      for (Iterator<Row> row = session.query(statement).iterator(); row.hasNext(); row.next()) {
        rows++;
      }
      Duration time = Duration.ofNanos(System.nanoTime() - start);
      return Dmvs.read(session, label, rows, time, statement, plan.analysis());
    }
  }

  /** A plan's script for this server. Fed keys are fetched now, so they are a snapshot. */
  public String toSql(PdwPlan plan) {
    try (Session session = open()) {
      Optional<Script> script =
          plan.replay(plan.analysis(), target(session, plan.parts())).draft().map(Script::new);
      if (script.isEmpty()) {
        return plan.statement();
      }
      List<Prelude> preludes = script.get().preludes();
      Runner.prepare(
          session,
          script.get(),
          script.get().feeds().mapToInt(feed -> preludes.lastIndexOf(feed) + 1).max().orElse(0));
      return script.get().toSql(plan.parts());
    }
  }

  /** Cancels whatever this client, and those made from it, are running now. */
  public void cancel() {
    active.forEach(Session::cancel);
  }

  @Override
  public Workbench workbench(String sql) {
    requireReadOnly(Statement.of(sql));
    return new PdwWorkbench(this, explain(sql));
  }

  private static void requireReadOnly(Statement statement) {
    if (!statement.isReadOnly()) {
      throw new RefusedException("Only a SELECT that changes nothing can be run again and again.");
    }
  }

  private Session open() {
    return Session.open(connector, active, timeout);
  }

  private Target target(Session session, Statement statement) {
    Optional<String> database = session.database();
    if (statement.database().isPresent()
        && database.filter(statement.database().get()::equalsIgnoreCase).isEmpty()) {
      throw new RefusedException(
          "The text has USE %s, but the connection is to %s. Connect with that databaseName, or take the USE out."
              .formatted(statement.database().get(), database.orElse("another database")));
    }
    Product known = product;
    if (known == null) {
      known = Runner.product(session);
      product = known;
    }
    return new Target(known, database, replicatesLeft.get());
  }

  /** A cached original would be timed against a rewrite that is never cached. */
  private Target begin(Session session, Statement statement, boolean timed) {
    Target target = target(session, statement);
    if (timed && target.product() == Product.SYNAPSE) {
      session.execute("SET RESULT_SET_CACHING OFF");
    }
    return target;
  }

  /** Stages and fetches keys, and gives the statement to run next. */
  private static String prepare(Session session, PdwPlan plan, Target target) {
    Optional<Script> script = plan.replay(plan.analysis(), target).draft().map(Script::new);
    script.ifPresent(s -> Runner.prepare(session, s, s.preludes().size()));
    return text(plan, script);
  }

  private static String text(PdwPlan plan, Optional<Script> script) {
    return script.map(Script::statement).orElseGet(() -> plan.parts().body().text());
  }

  @Override
  public String toString() {
    return "PDW at " + connector;
  }
}
