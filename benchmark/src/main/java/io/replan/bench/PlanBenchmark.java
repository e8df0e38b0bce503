package io.replan.bench;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.replan.drill.DrillPlan;
import io.replan.internal.TextFiles;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Reading, checking and writing a plan, beside Jackson's round trip of its tree. */
@State(Scope.Benchmark)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MILLISECONDS)
@Fork(1)
@Warmup(iterations = 8, time = 1)
@Measurement(iterations = 4, time = 1)
public class PlanBenchmark {
  private static final ObjectMapper JACKSON = new ObjectMapper();

  @Param("")
  public String file = "";

  private String text = "";

  @Setup
  public void read() {
    text = TextFiles.read(Path.of(file));
  }

  @Benchmark
  public String replan() {
    return DrillPlan.parse(text).toJson();
  }

  @Benchmark
  public String jackson() throws JsonProcessingException {
    return JACKSON.readTree(text).toPrettyString();
  }
}
