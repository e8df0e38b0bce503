package io.replan.drill;

import io.replan.Analysis;
import io.replan.Comparison;
import io.replan.Engine;
import io.replan.Recipe;
import io.replan.Row;
import io.replan.Rows;
import io.replan.drill.internal.Origin;
import io.replan.drill.internal.ResultOrders;
import io.replan.drill.internal.Runner;
import io.replan.drill.internal.Server;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.State;
import io.replan.drill.internal.Statement;
import io.replan.drill.internal.json.Loaded;
import io.replan.drill.internal.json.PlanReader;
import io.replan.drill.internal.rest.Login;
import io.replan.drill.internal.rest.RestClient;
import io.replan.drill.internal.tuning.Analyzer;
import io.replan.drill.internal.tuning.DrillWorkbench;
import io.replan.internal.Json;
import io.replan.internal.Secrets;
import io.replan.internal.TextFiles;
import io.replan.internal.Workbench;
import io.replan.internal.compare.Comparer;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/**
 * A client for one Drill. It is immutable and thread-safe: each setting gives a new client. Those
 * that differ only in schema, options or timeout share their connections, and close together.
 */
public final class Drill implements Engine, AutoCloseable {
  private static final int TIMED_RUNS = 3;

  private final String url;
  private final @Nullable Login login;
  private final @Nullable OkHttpClient http;
  private final Session session;

  private Drill(String url, @Nullable Login login, @Nullable OkHttpClient http, Session session) {
    this.url = url;
    this.login = login;
    this.http = http;
    this.session = session;
  }

  /** A client for the web address of a drillbit, such as {@code http://localhost:8047}. */
  public static Drill at(String url) {
    return new Drill(
        url,
        null,
        null,
        new Session(new Server(new RestClient(url, null, null)), null, Map.of(), null, false));
  }

  private Drill connect(@Nullable Login as, @Nullable OkHttpClient over) {
    Server server = new Server(new RestClient(url, as, over));
    return new Drill(
        url,
        as,
        over,
        new Session(
            server,
            session.schema(),
            session.options(),
            session.timeout(),
            session.secretsInProfiles()));
  }

  private Drill with(Session other) {
    return new Drill(url, login, http, other);
  }

  /** Logs in through Drill's form. */
  public Drill login(String user, String password) {
    return connect(Login.form(user, password), http);
  }

  /** Sends basic credentials with each request. */
  public Drill basicLogin(String user, String password) {
    return connect(Login.basic(user, password), http);
  }

  /** Takes TLS, proxy and interceptors from your own client. */
  public Drill client(OkHttpClient client) {
    return connect(login, client);
  }

  /** Sets the default schema, such as {@code dfs.tpch}. */
  public Drill schema(String name) {
    return with(
        new Session(
            session.server(),
            name,
            session.options(),
            session.timeout(),
            session.secretsInProfiles()));
  }

  /** Sets a session option for this client's queries. Plans carry it with them. */
  public Drill option(String name, Object value) {
    return with(session.withOptions(Map.of(name, value.toString())));
  }

  /** Cancels a query on the server once it has run this long. */
  public Drill timeout(Duration timeout) {
    return with(session.withTimeout(timeout));
  }

  /** Lets Drill store profiles of plans that hold passwords, which analyses need. */
  public Drill allowSecretsInProfiles() {
    return with(
        new Session(
            session.server(), session.schema(), session.options(), session.timeout(), true));
  }

  /** The physical plan of a query, repaired so that running it gives the query's answer. */
  public DrillPlan explain(String sql) {
    return explain(sql, Recipe.EMPTY);
  }

  /** A fresh plan of a query under a recipe's options, with its rewrites replayed. */
  public DrillPlan explain(String sql, Recipe recipe) {
    return new DrillPlan(Runner.explain(session, Statement.of(sql), recipe));
  }

  /** Drill's logical plan of a query, as text. */
  public String logicalPlan(String sql) {
    Row row = session.explain("WITHOUT IMPLEMENTATION", Statement.of(sql));
    return Secrets.mask(
        String.valueOf(row.get("text")), Secrets.in(Json.parse(String.valueOf(row.get("json")))));
  }

  /** Reads a saved plan, whose rewrites may then ask this server for types and keys. */
  public DrillPlan load(Path file) {
    return TextFiles.parse(file, this::parse);
  }

  /** The same for the text of a saved plan. */
  public DrillPlan parse(String json) {
    Loaded loaded = PlanReader.read(json);
    State state = State.of(new Origin(loaded, session.withoutOptions(), null));
    return new DrillPlan(state.deep(() -> state.withOptions(session.options())));
  }

  /** Runs SQL as it is. */
  public Rows run(String sql) {
    return Runner.sql(session, Statement.verbatim(sql));
  }

  /** Replays a recipe on a fresh plan of a query, and runs it. With no rewrites, the SQL runs. */
  public Rows run(String sql, Recipe recipe) {
    return Runner.run(session, Statement.of(sql), recipe);
  }

  /**
   * Checks and runs a plan. A plan from {@link #explain} is first explained again, so that files
   * that have arrived since are read; {@link DrillPlan#snapshot()} saves that step.
   */
  public Rows run(DrillPlan plan) {
    return Runner.run(session, Runner.refreshed(plan.state()));
  }

  /** Runs a plan, and puts what each operator did beside its estimate, with findings. */
  public Analysis analyze(DrillPlan plan) {
    State state = Runner.refreshed(plan.state());
    return Analyzer.analyze(
        session, state, state.root() == plan.root() ? plan : new DrillPlan(state));
  }

  @Override
  public Workbench workbench(String sql) {
    return new DrillWorkbench(session, Statement.of(sql), DrillPlan::new);
  }

  /** Whether two plans give the same rows, and their times over interleaved runs. */
  public Comparison compare(DrillPlan first, DrillPlan second) {
    return compare(first, second, TIMED_RUNS);
  }

  public Comparison compare(DrillPlan first, DrillPlan second, int timedRuns) {
    State reference = Runner.refreshed(first.state());
    return compare(() -> Runner.run(session, reference), reference, second, timedRuns);
  }

  /** The same against SQL, which runs under the options that the plan was explained with. */
  public Comparison compare(String sql, DrillPlan plan) {
    return compare(sql, plan, TIMED_RUNS);
  }

  public Comparison compare(String sql, DrillPlan plan, int timedRuns) {
    Origin origin = plan.state().origin();
    Session planned = session.withOptions(origin.loaded().options());
    Statement statement = Statement.of(sql);
    return compare(() -> Runner.sql(planned, statement), State.of(origin), plan, timedRuns);
  }

  private Comparison compare(
      Supplier<Rows> reference, State promise, DrillPlan plan, int timedRuns) {
    State candidate = Runner.refreshed(plan.state());
    Comparison comparison =
        Comparer.compare(
            reference,
            () -> Runner.run(session, candidate),
            promise.deep(() -> ResultOrders.of(promise)),
            timedRuns);
    if (comparison.sameRows() && comparison.caveat().isEmpty()) {
      plan.markCompared();
    }
    return comparison;
  }

  /** Cancels this client's open queries, and ends its threads and connections. */
  @Override
  public void close() {
    session.server().rest().close();
  }

  @Override
  public String toString() {
    return session.server().rest().toString();
  }
}
