package io.replan.drill.internal.physical;

import io.replan.drill.internal.json.SetOps;
import io.replan.internal.Ops;
import io.replan.model.Item;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/** Gives out column names. Drill finds columns by name, in any case, and mishandles a clash. */
final class Naming {
  private Naming() {}

  /** The items with names that differ from one another and from those taken. */
  static List<Item> unique(List<Item> items, Collection<String> taken) {
    Set<String> used = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
    used.addAll(taken);
    List<Item> named = new ArrayList<>();
    for (Item item : items) {
      String stem = item.name().replace("`", "_");
      String name = stem;
      for (int i = 0; !used.add(name) && !item.column().isStar(); i++) {
        name = stem + i;
      }
      named.add(new Item(item.column(), item.expr(), name));
    }
    return named;
  }

  /** The input with only its known columns, none of them under a name that is taken. */
  static Placed apart(Placed input, Collection<String> taken) {
    List<Item> items = Ops.passing(input.op());
    List<Item> renamed = unique(items, taken);
    if (Ops.hasBareStar(input.op()) || (renamed.equals(items) && !Ops.isOpen(input.op()))) {
      return input;
    }
    return input.then(
        input.op() instanceof Op.Project project
            ? SetOps.named(project, renamed.stream().map(Item::name).toList())
            : new Op.Project(input.meta(), input.op(), renamed));
  }
}
