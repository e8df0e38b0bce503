package io.replan.pdw.internal.jdbc;

import io.replan.Field;
import io.replan.QueryFailedException;
import io.replan.QueryTimeoutException;
import io.replan.ReplanException;
import io.replan.Rows;
import io.replan.internal.RowSource;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * One connection in autocommit, for one piece of work. It uses plain statements, since a temp table
 * made by a prepared one may not outlive it. Any thread may cancel or close it.
 */
public final class Session implements AutoCloseable {
  private static final int CANCEL_AGAIN_MILLIS = 200;
  private static final int CLEAN_UP_SECONDS = 30;

  private interface Call<T extends @Nullable Object> {
    T run() throws SQLException;
  }

  private final Connector connector;
  private final Connection connection;
  private final Set<Session> active;
  private final Duration limit;
  private final ReentrantLock lock = new ReentrantLock();
  private final CompletableFuture<Boolean> ended = new CompletableFuture<>();
  private final Deque<String> cleanUp = new ArrayDeque<>();
  private volatile @Nullable Statement statement;
  private volatile boolean cancelled;
  private volatile boolean timedOut;
  private volatile boolean lost;
  private boolean wasManual;
  private boolean rowsArrived;

  private Session(Connector connector, Set<Session> active, Duration limit) {
    this.connector = connector;
    this.active = active;
    this.limit = limit;
    connection = connector.open();
  }

  /** A session that is in {@code active} until it closes. A limit of zero means none. */
  public static Session open(Connector connector, Set<Session> active, Duration limit) {
    Session session = new Session(connector, active, limit);
    active.add(session);
    if (!limit.isZero()) {
      session
          .ended
          .copy()
          .orTimeout(limit.toMillis(), TimeUnit.MILLISECONDS)
          .whenComplete((done, e) -> session.expire(e));
    }
    try {
      session.call("", session::autocommit);
    } catch (RuntimeException e) {
      session.close();
      throw e;
    }
    return session;
  }

  /** EXPLAIN and DDL are not allowed inside a transaction. */
  private boolean autocommit() throws SQLException {
    wasManual = !connection.getAutoCommit();
    connection.setAutoCommit(true);
    return wasManual;
  }

  private void expire(@Nullable Throwable reason) {
    if (reason instanceof TimeoutException) {
      timedOut = true;
      CompletableFuture.runAsync(this::cancel);
    }
  }

  public Optional<String> database() {
    return call("", () -> Optional.ofNullable(connection.getCatalog()));
  }

  /** Whether further statements can still run. */
  public boolean isUsable() {
    return !cancelled && !timedOut && !lost;
  }

  /** Has a statement run when the session closes, however the work ends. */
  public void onClose(String sql) {
    call(sql, () -> cleanUp.offerFirst(sql));
  }

  public void execute(String sql) {
    query(sql).close();
  }

  /** Runs a statement. Its rows must be read or closed before the next one. */
  public Rows query(String sql) {
    return Rows.from(new Result(sql, false));
  }

  /** Runs the last statement. The session closes with its result. */
  public Rows finishWith(String sql) {
    return Rows.from(new Result(sql, true));
  }

  private <T extends @Nullable Object> T call(String sql, Call<T> call) {
    lock.lock();
    try {
      if (cancelled || timedOut) {
        throw stopped();
      }
      return call.run();
    } catch (SQLException e) {
      endStatement();
      if (cancelled || timedOut) {
        throw stopped();
      }
      lost |= Diagnosis.isLost(e);
      String message = connector.message(e);
      String what =
          sql.lines()
              .findFirst()
              .filter(
                  line ->
                      line.matches("(CREATE (TABLE|STATISTICS)|IF OBJECT_ID)[^=]*#replan_.{0,200}"))
              .map(line -> line + " failed. ")
              .orElse("");
      throw new QueryFailedException(
          lost
              ? "The connection to " + connector + " was lost: " + message
              : what + Diagnosis.explain(e, message, sql),
          null,
          message.contains("insufficient system memory"),
          rowsArrived);
    } finally {
      lock.unlock();
    }
  }

  private ReplanException stopped() {
    return timedOut
        ? new QueryTimeoutException(
            "The query did not finish in " + limit.toMillis() + " ms, and was cancelled.", limit)
        : new QueryFailedException("The query was cancelled.", null, false, rowsArrived);
  }

  /**
   * Stops the work. A driver ignores a cancel that comes just before a statement starts, so it is
   * repeated until no call is under way, and the session is then closed.
   */
  public void cancel() {
    cancelled = true;
    interrupt();
    CompletableFuture.delayedExecutor(CANCEL_AGAIN_MILLIS, TimeUnit.MILLISECONDS)
        .execute(
            () -> {
              if (!ended.isDone()) {
                (lock.isLocked() ? (Runnable) this::cancel : (Runnable) this::close).run();
              }
            });
  }

  private void interrupt() {
    Statement running = statement;
    if (running != null && !attempt(running::cancel) && statement == running) {
      abort();
    }
  }

  @Override
  public void close() {
    if (!lock.tryLock()) {
      cancel();
      lock.lock();
    }
    try {
      if (!ended.complete(true)) {
        return;
      }
      cancelled = true;
      interrupt();
      endStatement();
      while (!cleanUp.isEmpty() && !lost) {
        if (!attempt(() -> runCleanUp(cleanUp.pop()))) {
          abort();
        }
      }
      if (wasManual && !lost) {
        attempt(() -> connection.setAutoCommit(false));
      }
      attempt(connection::close);
    } finally {
      active.remove(this);
      lock.unlock();
    }
  }

  private void runCleanUp(String sql) throws SQLException {
    try (Statement drop = connection.createStatement()) {
      drop.setQueryTimeout(CLEAN_UP_SECONDS);
      drop.execute(sql);
    }
  }

  /** Ends the server's session, even in a pool, which stops its work and drops its temp tables. */
  private void abort() {
    lost = true;
    attempt(() -> connection.abort(Runnable::run));
  }

  private void endStatement() {
    Statement finished = statement;
    statement = null;
    if (finished != null) {
      attempt(finished::close);
    }
  }

  private interface Action {
    void run() throws SQLException;
  }

  /** For clean-up, whose failure must not hide the outcome of the work. */
  private static boolean attempt(Action action) {
    try {
      action.run();
      return true;
    } catch (SQLException e) {
      return false;
    }
  }

  private final class Result implements RowSource {
    private final String sql;
    private final boolean last;
    private @Nullable Values values;

    Result(String sql, boolean last) {
      this.sql = sql;
      this.last = last;
    }

    @Override
    public List<Field> fields() {
      return call(sql, this::start);
    }

    private List<Field> start() throws SQLException {
      Statement started = connection.createStatement();
      statement = started;
      rowsArrived = false;
      values = started.execute(sql) ? new Values(started.getResultSet()) : null;
      return values == null ? List.of() : values.fields();
    }

    @Override
    public @Nullable Object @Nullable [] next() {
      return call(sql, this::read).orElse(null);
    }

    private Optional<@Nullable Object[]> read() throws SQLException {
      @Nullable Object[] row = values == null ? null : values.next();
      rowsArrived |= row != null;
      if (row == null) {
        endStatement();
      }
      return Optional.ofNullable(row);
    }

    @Override
    public void close() {
      if (last) {
        Session.this.close();
      } else {
        interrupt();
        endStatement();
      }
    }
  }
}
