package io.replan.internal;

import io.replan.RefusedException;
import io.replan.model.Op;
import java.util.Comparator;
import java.util.List;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Finds tables, and the joins and aggregates above them, by the names that users give. */
public final class Tables {
  private Tables() {}

  public static List<String> names(Op root) {
    return root.find(Op.Scan.class).stream().map(Op.Scan::name).toList();
  }

  public static Op.Scan scan(Op root, String name) {
    List<Op.Scan> scans = root.find(Op.Scan.class);
    String match = match(scans.stream().map(Op.Scan::name).toList(), name);
    return scans.stream().filter(scan -> scan.name().equals(match)).findFirst().orElseThrow();
  }

  /** Which of a plan's table names a user means: case is free, and {@code t#1} is always valid. */
  public static String match(List<String> names, String name) {
    if (names.contains(name)) {
      return name;
    }
    for (String candidate : names) {
      if (candidate.equalsIgnoreCase(name)
          || candidate.equalsIgnoreCase(name.replaceFirst("#1(?=(@\\d+)?$)", ""))) {
        return candidate;
      }
    }
    List<String> repeats =
        names.stream()
            .filter(n -> n.replaceFirst("#\\d+$", "").equalsIgnoreCase(name))
            .sorted()
            .toList();
    if (!repeats.isEmpty()) {
      throw new RefusedException(
          name
              + " is read "
              + repeats.size()
              + " times. Say which: "
              + String.join(", ", repeats)
              + ".");
    }
    throw new RefusedException(
        "the plan has no table "
            + name
            + ". Tables: "
            + String.join(", ", new TreeSet<>(names))
            + ".");
  }

  /** A join, and the side of it on which a table lies. */
  public record Side(Op.Join join, boolean right) {
    public Op input() {
      return right ? join.right() : join.left();
    }

    public Op other() {
      return right ? join.left() : join.right();
    }
  }

  /** The join that has the table on one side and {@code with} on the other, else the nearest. */
  public static Side join(Op root, String table, @Nullable String with) {
    List<Op> path = Ops.path(root, scan(root, table));
    if (with != null) {
      int fork = fork(path, Ops.path(root, scan(root, with)));
      if (path.get(fork) instanceof Op.Join join) {
        return new Side(join, path.get(fork + 1) == join.right());
      }
      throw new RefusedException(
          table
              + " and "
              + with
              + " meet at "
              + PlanText.place(path.get(fork))
              + ", not at a join.");
    }
    for (int i = path.size() - 2; i >= 0; i--) {
      if (path.get(i) instanceof Op.Join join) {
        return new Side(join, path.get(i + 1) == join.right());
      }
    }
    throw new RefusedException("there is no join above " + table + ".");
  }

  /** The position of the last operator that two paths from the root share. */
  public static int fork(List<Op> a, List<Op> b) {
    int i = 0;
    while (i + 1 < Math.min(a.size(), b.size()) && a.get(i + 1) == b.get(i + 1)) {
      i++;
    }
    return i;
  }

  /** Whether a column of a file table tells where its row lies, and is not stored in the file. */
  public static boolean isFileAttribute(String column) {
    return column.matches("(?i)dir\\d+|filename|filepath|fqn|suffix");
  }

  /** The name by which an input goes: its first table in alphabetical order. */
  public static String nameOf(Op input) {
    return names(input).stream()
        .min(Comparator.naturalOrder())
        .orElseGet(() -> PlanText.kind(input));
  }
}
