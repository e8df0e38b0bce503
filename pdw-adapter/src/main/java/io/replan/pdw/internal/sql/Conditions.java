package io.replan.pdw.internal.sql;

import io.replan.model.Op.Join.Kind;
import io.replan.pdw.internal.sql.Tree.Equality;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * The conditions of one SELECT, by where they act. A condition in WHERE that links the sides of an
 * inner join counts as that join's, which is how comma joins get theirs.
 */
public final class Conditions {
  private final Tree tree;
  private final Block block;
  private final Map<Joined, List<Span>> ofJoins = new IdentityHashMap<>();
  private final List<Span> rest = new ArrayList<>();

  public Conditions(Tree tree, Block block) {
    this.tree = tree;
    this.block = block;
    block.joins().forEach(join -> ofJoins.put(join, new ArrayList<>(join.on().conjuncts())));
    for (Span condition : block.where().conjuncts()) {
      home(condition).map(this::of).orElse(rest).add(condition);
    }
  }

  private Optional<Joined> home(Span condition) {
    List<Relation> reads = tree.reads(condition).stream().filter(r -> r.block() == block).toList();
    if (reads.size() < 2 || !Risk.isSafe(condition) || !isBound(condition)) {
      return Optional.empty();
    }
    List<Joined> covering =
        block.joins().stream().filter(join -> join.relations().containsAll(reads)).toList();
    Joined lowest = covering.get(0);
    return lowest.kind() == Kind.INNER
            && !lowest.isApply()
            && covering.stream().noneMatch(join -> join.pads(reads.get(0)))
        ? Optional.of(lowest)
        : Optional.empty();
  }

  private boolean isBound(Span condition) {
    return tree.refs(condition).stream().allMatch(ref -> tree.bind(ref).isPresent());
  }

  public List<Span> of(Joined join) {
    return ofJoins.getOrDefault(join, List.of());
  }

  /** The conditions in WHERE that are no join's. */
  public List<Span> rest() {
    return rest;
  }

  /** A join's equalities of a column from each side, with the left side's on the left. */
  public List<Equality> keys(Joined join) {
    return of(join).stream()
        .flatMap(condition -> tree.equality(condition).stream())
        .flatMap(equality -> equality.from(join.left().relations()).stream())
        .filter(key -> join.isOnRight(key.right().relation()))
        .toList();
  }

  /** The equalities between a relation's columns and other inputs', the nearest join's first. */
  public List<Equality> keys(Relation relation) {
    return block.joinsAbove(relation).stream()
        .flatMap(join -> keys(join).stream())
        .flatMap(key -> key.from(List.of(relation)).stream())
        .toList();
  }

  /** The harmless conditions on a relation alone that may as well be tested before any join. */
  public List<Span> filters(Relation relation) {
    List<Span> found = new ArrayList<>();
    boolean padded = false;
    for (Joined join : block.joinsAbove(relation)) {
      if (!padded && !join.preserves(relation)) {
        found.addAll(of(join));
      }
      padded |= join.pads(relation);
    }
    if (!padded) {
      found.addAll(rest);
    }
    return found.stream()
        .filter(
            condition -> Risk.isSafe(condition) && tree.reads(condition).equals(Set.of(relation)))
        .toList();
  }
}
