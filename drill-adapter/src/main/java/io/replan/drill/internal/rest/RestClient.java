package io.replan.drill.internal.rest;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.ReplanException;
import io.replan.Rows;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import okhttp3.OkHttpClient;
import org.jspecify.annotations.Nullable;

/** Runs queries on one Drill over REST. Thread-safe. Making one sends nothing. */
public final class RestClient implements AutoCloseable {
  private static final int IDLE_THREAD_SECONDS = 10;
  private static final Duration PROFILE_GAP = Duration.ofSeconds(2);

  private final ScheduledThreadPoolExecutor clock;
  private final ThreadPoolExecutor background;
  private final Context context;
  private final Set<Query> open = new HashSet<>();
  private volatile boolean closed;

  /**
   * Makes a client.
   *
   * @param http supplies TLS, proxy and interceptors. Its retries, redirects, cookies, cache,
   *     authenticator, connection pool and timeouts other than for connecting are not used.
   */
  public RestClient(String url, @Nullable Login login, @Nullable OkHttpClient http) {
    this(url, login, http, Patience.DEFAULT);
  }

  RestClient(
      String url, @Nullable Login login, @Nullable OkHttpClient template, Patience patience) {
    var http = new Http(url, template, patience.answer());
    clock = new ScheduledThreadPoolExecutor(1, RestClient::daemon);
    clock.setRemoveOnCancelPolicy(true);
    clock.setKeepAliveTime(IDLE_THREAD_SECONDS, TimeUnit.SECONDS);
    clock.allowCoreThreadTimeOut(true);
    background =
        new ThreadPoolExecutor(
            0,
            Integer.MAX_VALUE,
            IDLE_THREAD_SECONDS,
            TimeUnit.SECONDS,
            new SynchronousQueue<>(),
            RestClient::daemon,
            new ThreadPoolExecutor.DiscardPolicy());
    var sessions = new Sessions(http, login, background);
    var server = new Server(http, sessions);
    context =
        new Context(http, sessions, server, Slots.of(http.base()), clock, background, patience);
  }

  private static Thread daemon(Runnable task) {
    var thread = new Thread(task, "replan-rest");
    thread.setDaemon(true);
    return thread;
  }

  /** Runs a query. It is sent once, whatever happens. */
  public Rows submit(Submission submission) {
    var query = new Query(context, submission, this::forget);
    synchronized (open) {
      requireOpen();
      open.add(query);
      query.watch();
    }
    query.start();
    return Rows.from(query);
  }

  private void forget(Query query) {
    synchronized (open) {
      open.remove(query);
    }
  }

  /** The profile of a query that has ended, once Drill has made it final. */
  public JsonNode profile(String queryId) {
    if (!queryId.matches("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}")) {
      throw new ReplanException("\"" + queryId + "\" is not a Drill query id.");
    }
    version();
    JsonNode profile =
        context.server().finalProfile(queryId, context.patience().answer(), PROFILE_GAP);
    if (profile.isMissingNode()) {
      throw new ReplanException(
          ("Drill has no profile of query %s for this user. A plan that holds secrets leaves one"
                  + " only under Drill.allowSecretsInProfiles().")
              .formatted(queryId));
    }
    if (!Server.isFinal(profile)) {
      throw new ReplanException("Query " + queryId + " is still running. Read or close its rows.");
    }
    return profile;
  }

  /** Drill's version, such as {@code 1.22.0}. */
  public String version() {
    requireOpen();
    return context.server().version(call -> {});
  }

  private void requireOpen() {
    if (closed) {
      throw new ReplanException("The client for " + context.http().base() + " is closed.");
    }
  }

  /** Cancels open queries, logs out, and ends the client's threads and connections. */
  @Override
  public void close() {
    List<Query> running;
    synchronized (open) {
      if (closed) {
        return;
      }
      closed = true;
      running = List.copyOf(open);
    }
    running.forEach(query -> query.stop("The client was closed, so the query was cancelled."));
    running.forEach(Query::close);
    context.sessions().discardIdle();
    clock.shutdownNow();
    background.shutdown();
    try {
      background.awaitTermination(1, TimeUnit.SECONDS);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
    background.shutdownNow();
    context.http().close();
  }

  @Override
  public String toString() {
    return "Drill at " + context.http().base();
  }
}
