package io.replan.internal.compare;

import static io.replan.internal.compare.Results.row;
import static io.replan.internal.compare.Results.rows;
import static java.time.Duration.ofMillis;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.replan.Comparison;
import io.replan.Field;
import io.replan.Rows;
import io.replan.internal.RowSource;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ComparerTest {
  @Test
  void interleavesTimedRunsAfterAnUntimedOne() {
    var calls = new StringBuilder();
    Comparison comparison =
        Comparer.compare(logged(calls, 'a'), logged(calls, 'b'), ResultOrder.NONE, 3);
    assertEquals("ab" + "abbaab", calls.toString());
    assertEquals(3, comparison.firstTimes().size());
    assertEquals(3, comparison.secondTimes().size());
    assertTrue(comparison.sameRows());
  }

  private static Supplier<Rows> logged(StringBuilder calls, char name) {
    return () -> {
      calls.append(name);
      return rows(List.of(row(1)));
    };
  }

  @Test
  void noticesASideThatChangesItsAnswer() {
    var runs = new AtomicInteger();
    Comparison comparison =
        Comparer.compare(
            () -> rows(List.of(row(1))),
            () -> rows(Collections.nCopies(runs.incrementAndGet(), row(1))),
            ResultOrder.NONE,
            1);
    assertTrue(comparison.difference().orElseThrow().contains("2 in another"));
  }

  @Test
  void readsWell() {
    var slow = List.of(ofMillis(900), ofMillis(3000), ofMillis(1000));
    var fast = List.of(ofMillis(400), ofMillis(500), ofMillis(100));
    assertEquals(
        "same rows (5)\nfirst 1.000 s, second 0.400 s (medians of 3 runs): the second is 2.50x"
            + " faster",
        new Comparison(5, Optional.empty(), Optional.empty(), slow, fast).toString());
    String differing = new Comparison(5, Optional.of("x"), Optional.empty(), fast, slow).toString();
    assertTrue(differing.startsWith("DIFFERENT results: x") && differing.endsWith("2.50x slower"));
  }

  @Test
  void comparesResultsLargerThanTheHeapAndLeavesNoFile(@TempDir Path temp)
      throws IOException, InterruptedException {
    Process child =
        new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx48m",
                "-Djava.io.tmpdir=" + temp,
                "-cp",
                System.getProperty("java.class.path"),
                Large.class.getName(),
                "400000")
            .redirectErrorStream(true)
            .start();
    String output = new String(child.getInputStream().readAllBytes());
    assertEquals(0, child.waitFor(), output);
    assertTrue(output.contains("same rows (400000)"), output);
    try (var left = Files.list(temp)) {
      assertEquals(List.of(), left.toList());
    }
  }

  /** Compares rows of about 200 bytes with the same in reverse and differently rounded. */
  static final class Large {
    public static void main(String[] args) {
      long size = Long.parseLong(args[0]);
      System.out.println(
          Comparer.compare(
              () -> result(size, false), () -> result(size, true), ResultOrder.NONE, 0));
    }

    private static Rows result(long size, boolean reversed) {
      return Rows.from(
          new RowSource() {
            private long read;

            @Override
            public List<Field> fields() {
              return Results.fields(3);
            }

            @Override
            public Object[] next() {
              long i = reversed ? size - 1 - read : read;
              double rounding = reversed ? 1 + 1e-13 : 1;
              return read++ == size
                  ? null
                  : new Object[] {i % 1000 + "x".repeat(180), i * rounding, i / 7.0};
            }

            @Override
            public void close() {
              read = size;
            }
          });
    }
  }
}
