package io.replan.drill.internal.rest;

import com.fasterxml.jackson.core.JsonProcessingException;
import io.replan.Field;
import io.replan.QueryFailedException;
import io.replan.ReplanException;
import io.replan.drill.internal.rest.Sessions.Session;
import io.replan.drill.internal.rest.Sessions.Settings;
import io.replan.internal.RowSource;
import java.io.IOException;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import okhttp3.Call;
import okhttp3.Response;
import org.jspecify.annotations.Nullable;

/**
 * One query, from submission to its end.
 *
 * <p>It ends once, in one of two ways. Either Drill's answer is read in full ({@link #finish}), or
 * some thread stops it ({@link #stop}) and a background task cancels it on the server. The reading
 * thread holds this object's monitor; the ending has its own lock, so that stopping never waits.
 */
final class Query implements RowSource {
  private static final long TICK_MILLIS = 25;
  private static final long HANG_UP_MILLIS = 1000;
  private static final long SETTLE_MILLIS = 2000;

  private final Context context;
  private final Submission submission;
  private final Consumer<Query> onEnd;
  private final QueryBody body;
  private final Diagnosis diagnosis;
  private final Watch watch;
  private final CountDownLatch settled = new CountDownLatch(1);

  private final Object ending = new Object();
  private boolean ended;
  private Slots.@Nullable Slot slot;
  private @Nullable Future<?> ticks;
  private volatile @Nullable ReplanException stopReason;
  private volatile @Nullable Call call;
  private volatile @Nullable String id;
  private volatile boolean rowsArrived;

  private @Nullable Session session;
  private @Nullable Response response;
  private @Nullable ResponseReader reader;

  Query(Context context, Submission submission, Consumer<Query> onEnd) {
    this.context = context;
    this.submission = submission;
    this.onEnd = onEnd;
    body = new QueryBody(submission);
    diagnosis = new Diagnosis(context, submission, body);
    var silence = new Silence(context.server(), submission, body.tag());
    watch = new Watch(context, this, submission.timeout(), silence);
  }

  /** Starts the clock. */
  void watch() {
    synchronized (ending) {
      ticks =
          context
              .clock()
              .scheduleWithFixedDelay(watch, TICK_MILLIS, TICK_MILLIS, TimeUnit.MILLISECONDS);
    }
  }

  /** Sends the query and reads the header of its answer. */
  synchronized void start() {
    try {
      Slots.Slot taken = takeSlot();
      watch.waiting(false);
      context.server().version(this::track);
      Response answer = send();
      if (answer.code() != 200) {
        ReplanException refusal = diagnosis.refusal(answer);
        if (Diagnosis.turnedAway(answer)) {
          finish(false);
        }
        throw refusal;
      }
      reader = new ResponseReader(watch.observe(answer.body().byteStream(), taken), body.guarded());
      try {
        reader.readHeader();
      } finally {
        id = reader.queryId();
      }
    } catch (IOException | RuntimeException e) {
      throw abort(e);
    } catch (Error e) {
      stop("The client failed.");
      throw e;
    }
  }

  private Slots.Slot takeSlot() {
    try {
      if (Thread.interrupted()) {
        throw new InterruptedException();
      }
      Slots.Slot taken = context.slots().take(this::requireRunning);
      synchronized (ending) {
        if (ended) {
          taken.release();
        }
        slot = taken;
      }
      return taken;
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new ReplanException(Watch.INTERRUPTED);
    }
  }

  private Response send() throws IOException {
    Sessions sessions = context.sessions();
    var settings = new Settings(submission.sentOptions(), submission.schema());
    while (true) {
      watch.waiting(false);
      Session borrowed = sessions.borrow(settings, this::track);
      session = borrowed;
      var request = context.http().request("query.json").post(body);
      Call post = context.http().query(sessions.sign(request, borrowed));
      track(post);
      watch.waiting(true);
      Response answer = post.execute();
      watch.notWaiting();
      response = answer;
      if (!Http.wantsLogin(answer)) {
        return answer;
      }
      // Drill did not look at the query, so sending it under a new login is no second run.
      answer.close();
      session = null;
      if (!borrowed.reused()) {
        finish(false);
        throw sessions.refused();
      }
    }
  }

  private void track(Call next) {
    call = next;
    requireRunning();
  }

  private void requireRunning() {
    ReplanException reason = stopReason;
    if (reason != null) {
      throw reason;
    }
  }

  @Override
  public List<Field> fields() {
    return Objects.requireNonNull(reader).fields();
  }

  @Override
  public Optional<String> queryId() {
    return Optional.ofNullable(id);
  }

  @Override
  public synchronized @Nullable Object @Nullable [] next() {
    ResponseReader rows = Objects.requireNonNull(reader);
    try {
      requireRunning();
      @Nullable Object[] row = rows.next();
      if (row != null) {
        if (!rowsArrived) {
          rowsArrived = true;
        }
        return row;
      }
      finish(!changesSession(rows.fields()));
      requireRunning();
    } catch (IOException | ResponseReader.SchemaChange | RuntimeException e) {
      throw abort(e);
    }
    diagnosis.requireWhole(rows);
    return null;
  }

  /** Whether these are the columns with which Drill answers SET, USE, CREATE and the like. */
  private static boolean changesSession(List<Field> fields) {
    return !fields.isEmpty() && List.of("ok", "Fragment").contains(fields.get(0).name());
  }

  /** Ends a query that Drill is done with. */
  private void finish(boolean sessionUsable) {
    if (end(null)) {
      hangUp(sessionUsable);
      free();
      settled.countDown();
    }
  }

  private boolean end(@Nullable ReplanException reason) {
    synchronized (ending) {
      if (ended) {
        return false;
      }
      ended = true;
      stopReason = reason;
      if (slot != null) {
        slot.ending();
      }
      Objects.requireNonNull(ticks).cancel(false);
      return true;
    }
  }

  private synchronized void hangUp(boolean sessionUsable) {
    if (response != null) {
      response.close();
    }
    if (session != null && sessionUsable) {
      context.sessions().giveBack(session);
    } else if (session != null) {
      context.sessions().discard(session);
    }
    session = null;
  }

  private void free() {
    Slots.Slot taken;
    synchronized (ending) {
      taken = slot;
    }
    if (taken != null) {
      taken.release();
    }
    onEnd.accept(this);
  }

  void stop(String why) {
    stop(new ReplanException(why));
  }

  /** Stops the query, unless it has ended. Does not block. The reader will throw the reason. */
  void stop(ReplanException reason) {
    if (end(reason)) {
      context.clock().schedule(this::cancelCall, HANG_UP_MILLIS, TimeUnit.MILLISECONDS);
      context.background().execute(this::cancel);
    }
  }

  private void cancelCall() {
    Call current = call;
    if (current != null) {
      current.cancel();
    }
  }

  /** The slot stays taken until Drill lets go of the query, as its web thread does. */
  private void cancel() {
    try {
      if (!body.sent()) {
        cancelCall();
      }
      // Asked again, since the request may have left just before the call was cancelled.
      if (body.sent()) {
        new Cancellation(context.server(), body.tag(), this::queryId).run(this::cancelCall);
      }
    } finally {
      cancelCall();
      free();
      settled.countDown();
      hangUp(false);
    }
  }

  /** Stops the query because of an error in this thread, and gives the reason that came first. */
  private RuntimeException abort(Exception e) {
    watch.notWaiting();
    RuntimeException own = describe(e);
    stop(own instanceof ReplanException reason ? reason : failure("The client failed."));
    awaitSettled();
    hangUp(false);
    ReplanException first = stopReason;
    if (first == null || !(own instanceof ReplanException)) {
      return own;
    }
    first.fillInStackTrace();
    return first;
  }

  private RuntimeException describe(Exception e) {
    if (Thread.currentThread().isInterrupted()) {
      return new ReplanException(Watch.INTERRUPTED);
    }
    if (e instanceof RuntimeException unchecked) {
      return unchecked;
    }
    if (e instanceof ResponseReader.SchemaChange) {
      return failure(Diagnosis.schemaChange(String.valueOf(e.getMessage())));
    }
    if (!body.sent() && e instanceof IOException unsent) {
      return context.http().unreachable(unsent);
    }
    // The parser's own message may quote the response, so it is left out.
    return failure(
        (e instanceof JsonProcessingException
                ? "Drill's answer was cut short, or is not a query result."
                : "The connection to Drill was lost (" + e.getClass().getSimpleName() + ").")
            + " The query was not sent again.");
  }

  QueryFailedException failure(String cause) {
    return diagnosis.failure(cause, id, rowsArrived);
  }

  private void awaitSettled() {
    boolean interrupted = Thread.interrupted();
    try {
      settled.await(SETTLE_MILLIS, TimeUnit.MILLISECONDS);
    } catch (InterruptedException again) {
      interrupted = true;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
  }

  @Override
  public void close() {
    if (settled.getCount() > 0) {
      stop("The result was closed before its last row was read.");
      awaitSettled();
    }
  }
}
