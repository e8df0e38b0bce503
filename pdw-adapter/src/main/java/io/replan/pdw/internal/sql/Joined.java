package io.replan.pdw.internal.sql;

import io.replan.internal.Ops;
import io.replan.model.Op.Join.Kind;
import java.util.List;

/**
 * One join of a FROM clause. OUTER APPLY counts as LEFT; a comma, CROSS JOIN and CROSS APPLY count
 * as INNER.
 *
 * @param keywords the words between the two sides, or the comma
 * @param on the condition; empty if there is none
 */
public record Joined(Source left, Source right, Kind kind, Span keywords, Span on)
    implements Source {
  @Override
  public List<Relation> relations() {
    return Ops.concat(left.relations(), right.relations());
  }

  @Override
  public List<Joined> joins() {
    return Ops.concat(Ops.concat(left.joins(), right.joins()), List.of(this));
  }

  public boolean isApply() {
    return keywords.last().is("APPLY");
  }

  /** The join hint in capitals; empty if there is none. */
  public String hint() {
    int at = keywords.to() - 2;
    return Mask.isJoinHint(keywords.tokens(), at) ? keywords.tokens().get(at).upper() : "";
  }

  public boolean isOnRight(Relation relation) {
    return right.relations().contains(relation);
  }

  /** Whether the rows of a relation's side come out even without a match. */
  public boolean preserves(Relation relation) {
    return isOnRight(relation) ? kind.keepsUnmatchedRight() : kind.keepsUnmatchedLeft();
  }

  /** Whether a relation's side is filled with NULL for the other side's unmatched rows. */
  public boolean pads(Relation relation) {
    return isOnRight(relation) ? kind.keepsUnmatchedLeft() : kind.keepsUnmatchedRight();
  }

  /** The side that a relation is not on. */
  public Source opposite(Relation relation) {
    return isOnRight(relation) ? left : right;
  }
}
