package io.replan;

import io.replan.internal.Deep;
import io.replan.internal.Lineage;
import io.replan.internal.Tables;
import io.replan.internal.calcite.Bridge;
import io.replan.model.Column;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.calcite.rel.RelNode;

/** An immutable query plan. It prints as a tree. */
public interface Plan {
  /** The top operator. */
  Op root();

  /** Applies rewrites in order. Each is applied, already true, or refused with the reason. */
  Plan apply(Rewrite... rewrites);

  /** Replays a recipe. */
  Plan apply(Recipe recipe);

  /** The recipe that turns a fresh plan of the same query into this one. */
  Recipe recipe();

  /** The session options that the plan must run with. */
  Map<String, String> options();

  /** What a user should know before relying on this plan. */
  List<String> notes();

  /** The names of the tables, from left to right. */
  default List<String> tables() {
    return Tables.names(root());
  }

  /** The scan of a table: {@code nation}, or {@code nation#2} among repeats. */
  default Op.Scan table(String name) {
    return Tables.scan(root(), name);
  }

  /** The operators of a kind, from the top down. */
  default <T extends Op> List<T> find(Class<T> kind) {
    return root().find(kind);
  }

  /** The operator with an id such as {@code 02-05}. */
  default Op operator(String id) {
    return find(Op.class).stream()
        .filter(op -> op.id().equals(id))
        .findFirst()
        .orElseThrow(() -> new ReplanException("The plan has no operator " + id + "."));
  }

  /** The operators of each fragment, by its number. */
  default Map<Integer, List<Op>> fragments() {
    return find(Op.class).stream()
        .collect(
            Collectors.groupingBy(op -> op.meta().fragment(), TreeMap::new, Collectors.toList()));
  }

  /** The table columns that a column is computed from, such as {@code nation#1.n_name}. */
  default Set<String> lineage(Column column) {
    return Deep.call(
        root(),
        () ->
            new Lineage(root())
                .sources(column).stream()
                    .map(Object::toString)
                    .collect(Collectors.toCollection(TreeSet::new)));
  }

  /** The plan in Calcite's algebra, with every type as ANY. */
  default RelNode toRel() {
    return Deep.call(root(), () -> Bridge.toRel(root()));
  }

  /** What changes from this plan to another, operator by operator. */
  default PlanDiff diff(Plan other) {
    return PlanDiff.of(this, other);
  }
}
