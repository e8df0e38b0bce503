package io.replan.bench;

import io.replan.Analysis;
import io.replan.QueryFailedException;
import io.replan.QueryTimeoutException;
import io.replan.RefusedException;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import io.replan.internal.optimize.CostModel;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.TreeMap;
import org.apache.commons.math3.stat.regression.OLSMultipleLinearRegression;

/** Fits each kind of operator's time in Drill's profiles to the terms of the cost model. */
final class CostFit {
  private static final double CACHED_ROWS = CostModel.CACHED_ROWS;
  private static final double SHORT_NANOS = 20e6;

  /**
   * For each list of constants, the observations: a time, then the term that each constant
   * multiplies.
   */
  private final Map<String, List<double[]>> observations = new TreeMap<>();

  /** Runs on one thread at a time where it can, so that a time is not another thread's wait. */
  void measure(Drill drill, String sql) {
    try {
      Drill quiet =
          drill
              .option("exec.hashjoin.num_partitions", 1)
              .option("exec.hashagg.num_partitions", 1)
              .option("planner.width.max_per_node", 1);
      DrillPlan stock = quiet.explain(sql);
      for (DrillPlan plan : List.of(stock.snapshot(), stock.optimize().snapshot())) {
        quiet.run(plan).forEach(row -> {});
        Analysis analysis = quiet.analyze(plan);
        plan.find(Op.class)
            .forEach(op -> analysis.actual(op).ifPresent(actual -> observe(op, actual, analysis)));
      }
    } catch (QueryFailedException | QueryTimeoutException | RefusedException e) {
      System.err.println(
          "Left out: " + String.valueOf(e.getMessage()).lines().findFirst().orElse(""));
    }
  }

  private void observe(Op op, Analysis.Actual actual, Analysis analysis) {
    double nanos = actual.time().toNanos();
    double out = actual.rows();
    double values = out * op.columns().size();
    double[] in =
        op.inputs().stream()
            .mapToDouble(input -> analysis.actual(input).map(Analysis.Actual::rows).orElse(0L))
            .toArray();
    if (op instanceof Op.Scan) {
      add("SCAN_VALUE", nanos, values);
    } else if (op instanceof Op.Filter) {
      add("FILTER_ROW", nanos, in[0]);
    } else if (op instanceof Op.Passthrough) {
      add("COPY_VALUE", nanos, values);
    } else if (op instanceof Op.Join join && join.strategy().method() == Op.Join.Method.HASH) {
      add(
          "PROBE_ROW PROBE_MISS BUILD_ROW JOINED_VALUE",
          nanos,
          in[0],
          in[0] * in[1] / (in[1] + CACHED_ROWS),
          in[1],
          values);

    } else if (op instanceof Op.Aggregate aggregate && !aggregate.sorted()) {
      add("GROUPED_VALUE GROUP", nanos, in[0] * aggregate.input().columns().size(), out);
    } else if (op instanceof Op.Sort sort && sort.top() < 0) {
      add("SORTED_ROW", nanos, out * Math.log(out + 2));
    }
  }

  /** Errors count relative to the time, so that a few long operators do not decide the fit. */
  private void add(String constants, double... row) {
    double scale = Math.max(row[0], SHORT_NANOS);
    observations
        .computeIfAbsent(constants, c -> new ArrayList<>())
        .add(Arrays.stream(row).map(value -> value / scale).toArray());
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n");
    observations.forEach(
        (constants, rows) -> {
          if (rows.size() > rows.get(0).length) {
            OLSMultipleLinearRegression fit = new OLSMultipleLinearRegression();
            fit.setNoIntercept(true);
            fit.newSampleData(
                rows.stream().flatMapToDouble(Arrays::stream).toArray(),
                rows.size(),
                rows.get(0).length - 1);
            text.add(
                String.format(
                    Locale.ROOT,
                    "%s = %s ns (%d operators, R2 %.2f)",
                    constants,
                    Arrays.stream(fit.estimateRegressionParameters())
                        .mapToObj(Math::round)
                        .toList(),
                    rows.size(),
                    fit.calculateRSquared()));
          }
        });
    return text.toString();
  }
}
