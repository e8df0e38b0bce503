package io.replan.drill.internal.json;

import io.replan.model.Item;
import io.replan.model.Op;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Locale;

/** The names of a set operation's inputs, which Drill matches by position only. */
public final class SetOps {
  private SetOps() {}

  /** Whether a branch has the first branch's names, but in another order. */
  public static boolean crossesNames(Op.SetOp set, Op branch) {
    List<String> first = lowerCase(set.branches().get(0));
    List<String> own = lowerCase(branch);
    return !own.equals(first) && own.size() == first.size() && own.containsAll(first);
  }

  private static List<String> lowerCase(Op op) {
    return op.names().values().stream().map(name -> name.toLowerCase(Locale.ROOT)).toList();
  }

  /** A project with other names for its outputs. */
  public static Op.Project named(Op.Project project, Collection<String> names) {
    Iterator<String> next = names.iterator();
    return new Op.Project(
        project.meta(),
        project.input(),
        project.items().stream()
            .map(i -> new Item(i.column(), i.expr(), next.hasNext() ? next.next() : i.name()))
            .toList());
  }
}
