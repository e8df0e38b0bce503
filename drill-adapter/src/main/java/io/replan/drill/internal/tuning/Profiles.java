package io.replan.drill.internal.tuning;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.Analysis;
import io.replan.drill.internal.json.Pops;
import io.replan.internal.Ops;
import io.replan.model.Op;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Reads what each operator did from a query's profile. */
final class Profiles {
  /** The metric that counts spills, by Drill's name for the operator. */
  private static final Map<String, Integer> SPILL_METRICS =
      Map.of("HASH_JOIN", 5, "HASH_AGGREGATE", 5, "EXTERNAL_SORT", 0);

  /** The entry of each thread, by operator id. */
  private final Map<Integer, List<JsonNode>> operators = new HashMap<>();

  Profiles(JsonNode profile) {
    for (JsonNode fragment : profile.path("fragmentProfile")) {
      for (JsonNode thread : fragment.path("minorFragmentProfile")) {
        for (JsonNode operator : thread.path("operatorProfile")) {
          int id =
              fragment.path("majorFragmentId").asInt() << 16 | operator.path("operatorId").asInt();
          operators.computeIfAbsent(id, i -> new ArrayList<>()).add(operator);
        }
      }
    }
  }

  /** The most threads that any fragment ran on. */
  int width() {
    return operators.values().stream().mapToInt(List::size).max().orElse(1);
  }

  /** The sum of the peaks of all operators. */
  long memory() {
    return operators.values().stream()
        .flatMap(List::stream)
        .mapToLong(entry -> entry.path("peakLocalMemoryAllocated").asLong())
        .sum();
  }

  Map<String, Analysis.Actual> actuals(Op root) {
    Map<String, Analysis.Actual> actuals = new HashMap<>();
    for (Op op : root.find(Op.class)) {
      for (int i = 0; i < op.inputs().size(); i++) {
        // Drill counts rows where they arrive, which for the top of a fragment is its sender.
        Op input = op.inputs().get(i);
        int position = i;
        long[] rows =
            threads(Pops.isExchange(op) ? sender(op) : op.meta().id()).stream()
                .mapToLong(
                    entry -> entry.path("inputProfile").path(position).path("records").asLong())
                .toArray();
        if (rows.length > 0) {
          actuals.put(input.id(), actual(input, rows));
        }
      }
    }
    return actuals;
  }

  private static int sender(Op exchange) {
    return exchange.inputs().get(0).meta().fragment() << 16;
  }

  private List<JsonNode> threads(int id) {
    return operators.getOrDefault(id, List.of());
  }

  private Analysis.Actual actual(Op op, long[] rows) {
    long nanos = 0;
    long memory = 0;
    long spills = 0;
    for (JsonNode entry :
        Ops.concat(
            threads(op.meta().id()), Pops.isExchange(op) ? threads(sender(op)) : List.of())) {
      nanos += entry.path("setupNanos").asLong() + entry.path("processNanos").asLong();
      memory += entry.path("peakLocalMemoryAllocated").asLong();
      int metric = SPILL_METRICS.getOrDefault(entry.path("operatorTypeName").asText(), -1);
      spills +=
          entry
              .path("metric")
              .valueStream()
              .filter(m -> m.path("metricId").asInt() == metric)
              .mapToLong(m -> m.path("longValue").asLong())
              .sum();
    }
    long total = Arrays.stream(rows).sum();
    double skew =
        total == 0 ? 1 : (double) Arrays.stream(rows).max().orElse(0) * rows.length / total;
    return new Analysis.Actual(total, Duration.ofNanos(nanos), memory, spills, skew, rows.length);
  }
}
