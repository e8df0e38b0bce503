package io.replan.cli;

import java.lang.reflect.Method;
import java.util.Map;
import jdk.jshell.execution.DirectExecutionControl;
import jdk.jshell.spi.ExecutionControl;
import jdk.jshell.spi.ExecutionControlProvider;
import jdk.jshell.spi.ExecutionEnv;
import org.jspecify.annotations.Nullable;

/**
 * Runs JShell's snippets in this JVM. JShell's own remote engine cuts a value at 21,844 characters,
 * escapes the line breaks of a string, and kills a thread where an interrupt would cancel its
 * query.
 */
public final class InProcess implements ExecutionControlProvider {
  static final String NAME = "replan";

  /** For JShell's service loader. */
  public InProcess() {}

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public ExecutionControl generate(ExecutionEnv env, Map<String, String> parameters) {
    return new Control();
  }

  private static final class Control extends DirectExecutionControl {
    private @Nullable Thread running;
    private boolean stopped;

    @Override
    protected String invoke(Method snippet) throws Exception {
      synchronized (this) {
        running = Thread.currentThread();
      }
      try {
        Object value = snippet.invoke(null);
        return value instanceof String text && text.contains("\n") ? text : valueString(value);
      } finally {
        synchronized (this) {
          running = null;
          if (stopped) {
            stopped = false;
            Thread.interrupted();
          }
        }
      }
    }

    @Override
    public synchronized void stop() {
      if (running != null) {
        stopped = true;
        running.interrupt();
      }
    }
  }
}
