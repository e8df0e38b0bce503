package io.replan;

import io.replan.internal.Ops;
import io.replan.internal.PlanText;
import io.replan.internal.Secrets;
import io.replan.internal.Tables;
import io.replan.model.NativeFields;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.StringJoiner;
import java.util.TreeSet;

/**
 * The operators that one plan has and another lacks. Two operators match if they do the same work
 * on the same tables; ids and estimates do not count.
 *
 * @param removed operators of the first plan, from the top down
 * @param added operators of the second plan, from the top down
 * @param options the recipe options that differ, in words
 */
public record PlanDiff(List<Op> removed, List<Op> added, List<String> options) {
  public PlanDiff {
    removed = List.copyOf(removed);
    added = List.copyOf(added);
    options = List.copyOf(options);
  }

  static PlanDiff of(Plan before, Plan after) {
    List<String> options = new ArrayList<>();
    for (String name :
        new TreeSet<>(Ops.concat(before.options().keySet(), after.options().keySet()))) {
      if (!Objects.equals(before.options().get(name), after.options().get(name))) {
        options.add(name + ": " + shown(before, name) + " -> " + shown(after, name));
      }
    }
    return new PlanDiff(
        missing(before.root(), after.root()), missing(after.root(), before.root()), options);
  }

  private static String shown(Plan plan, String option) {
    return Secrets.masked(plan.options()).getOrDefault(option, "default");
  }

  private static List<Op> missing(Op from, Op in) {
    Map<List<Object>, Integer> available = new HashMap<>();
    signatures(in).values().forEach(signature -> available.merge(signature, 1, Integer::sum));
    Map<Op, List<Object>> signatures = signatures(from);
    return from.find(Op.class).stream()
        .filter(op -> available.merge(signatures.get(op), -1, Integer::sum) < 0)
        .toList();
  }

  /** What each operator does, and a sum over the tables beneath each of its inputs. */
  private static Map<Op, List<Object>> signatures(Op root) {
    Map<Op, Long> tables = new IdentityHashMap<>();
    Map<Op, List<Object>> signatures = new IdentityHashMap<>();
    List<Op> ops = root.find(Op.class);
    for (int i = ops.size() - 1; i >= 0; i--) {
      Op op = ops.get(i);
      List<Long> beneath =
          op.inputs().stream().map(input -> tables.getOrDefault(input, 0L)).toList();
      tables.put(
          op,
          op instanceof Op.Scan scan
              ? new Random(scan.name().hashCode()).nextLong()
              : beneath.stream().mapToLong(Long::longValue).sum());
      signatures.put(op, List.of(describe(op).replaceAll("T\\d+¦¦", ""), beneath));
    }
    return signatures;
  }

  private static String describe(Op op) {
    NativeFields fields = op.meta().fields();
    String source = "";
    if (op instanceof Op.Scan && fields.names().contains("sql")) {
      source = " " + fields.get("sql").asText().replaceAll("\\s+", " ");
    } else if (op instanceof Op.Scan && fields.names().contains("files")) {
      source = " " + fields.reveal().path("files").size() + " files";
    }
    return PlanText.describe(op) + source;
  }

  public boolean isEmpty() {
    return removed.isEmpty() && added.isEmpty() && options.isEmpty();
  }

  @Override
  public String toString() {
    StringJoiner text = new StringJoiner("\n").setEmptyValue("no difference");
    removed.forEach(op -> text.add("- " + line(op)));
    added.forEach(op -> text.add("+ " + line(op)));
    options.forEach(option -> text.add("~ " + option));
    return text.toString();
  }

  private static String line(Op op) {
    String sides =
        op instanceof Op.Join join
            ? "  (builds on " + PlanText.list(Tables.names(join.right())) + ")"
            : "";
    return (op.id() + "  " + describe(op) + sides).strip();
  }
}
