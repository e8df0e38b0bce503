package io.replan.internal;

import io.replan.ReplanException;
import io.replan.model.Op;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Gives recursion over a deep plan the stack that it needs. */
public final class Deep {
  private static final int SHALLOW = 150;
  private static final long STACK_BYTES = 512L << 20;

  /** One edit asks several times in a row, so a thread stays for a second. */
  private static final ExecutorService ROOMY =
      new ThreadPoolExecutor(
          0, Integer.MAX_VALUE, 1, TimeUnit.SECONDS, new SynchronousQueue<>(), Roomy::new);

  private Deep() {}

  public static <T> T call(Op root, Supplier<T> work) {
    return call(root.find(Op.class).size(), work);
  }

  /** Does work whose depth is bounded by a size: here if that is small, else on a roomy thread. */
  public static <T> T call(int size, Supplier<T> work) {
    if (size <= SHALLOW || Thread.currentThread() instanceof Roomy) {
      return work.get();
    }
    Future<T> task = ROOMY.submit(work::get);
    try {
      return task.get();
    } catch (InterruptedException e) {
      task.cancel(true);
      Thread.currentThread().interrupt();
      throw new ReplanException("Interrupted.", e);
    } catch (ExecutionException e) {
      if (e.getCause() instanceof Error error) {
        throw error;
      }
      throw (RuntimeException) Objects.requireNonNull(e.getCause());
    }
  }

  private static final class Roomy extends Thread {
    Roomy(Runnable task) {
      super(null, task, "replan-deep-plan", STACK_BYTES);
      setDaemon(true);
    }
  }
}
