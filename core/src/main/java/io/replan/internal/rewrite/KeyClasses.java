package io.replan.internal.rewrite;

import io.replan.internal.rewrite.JoinGraph.Task;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.apache.calcite.util.ImmutableBitSet;

/** The sets of columns that a group's inner joins make equal, directly or through others. */
public final class KeyClasses {
  /** Columns that are all equal, each with the inputs that it needs. */
  public record KeyClass(Map<Expr, ImmutableBitSet> members, List<Task> tasks) {
    List<Expr> within(ImmutableBitSet set) {
      return members.keySet().stream().filter(member -> set.contains(members.get(member))).toList();
    }

    /** Whether it has columns on both sides that no written key equates. */
    boolean impliesKey(ImmutableBitSet left, ImmutableBitSet right) {
      ImmutableBitSet both = left.union(right);
      return !within(left).isEmpty()
          && !within(right).isEmpty()
          && tasks.stream()
              .noneMatch(
                  t ->
                      both.contains(t.needs())
                          && !left.contains(t.needs())
                          && !right.contains(t.needs()));
    }
  }

  private KeyClasses() {}

  public static List<KeyClass> of(JoinGraph graph) {
    List<KeyClass> classes = new ArrayList<>();
    for (Task task : graph.tasks()) {
      Op.Join.Key key = task.key();
      if (key == null || key.nullSafe()) {
        continue;
      }
      KeyClass merged = new KeyClass(new LinkedHashMap<>(), new ArrayList<>());
      for (Iterator<KeyClass> others = classes.iterator(); others.hasNext(); ) {
        KeyClass other = others.next();
        if (other.tasks().get(0).scope() == task.scope()
            && (other.members().containsKey(key.left())
                || other.members().containsKey(key.right()))) {
          merged.members().putAll(other.members());
          merged.tasks().addAll(other.tasks());
          others.remove();
        }
      }
      // A column of an optional side is not itself until its outer join has been made.
      List<JoinGraph.Unit> later =
          graph.units().stream().filter(u -> !u.isJoinedIn(task.needs())).toList();
      for (Expr side : task.expressions()) {
        merged.members().put(side, graph.close(graph.origin(List.of(side)), later));
      }
      merged.tasks().add(task);
      classes.add(merged);
    }
    return classes;
  }
}
