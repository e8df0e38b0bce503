package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.internal.Ops;
import io.replan.model.Op.Join.Kind;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Ref;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Splices;
import io.replan.pdw.internal.sql.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Writes a SELECT's FROM clause anew, out of the inputs and conditions that it had. */
final class FromClause {
  /** The new clause, or a part of it. */
  sealed interface Part {
    List<Relation> relations();
  }

  record Input(Relation relation) implements Part {
    @Override
    public List<Relation> relations() {
      return List.of(relation);
    }
  }

  /**
   * A join.
   *
   * @param written conditions of the statement
   * @param implied conditions that follow from those, as T-SQL
   */
  record Join(
      Part left, Part right, Kind kind, String hint, List<Span> written, List<String> implied)
      implements Part {
    @Override
    public List<Relation> relations() {
      return Ops.concat(left.relations(), right.relations());
    }
  }

  private final Tree tree;
  private final Inputs inputs;
  private final Block block;
  private final List<Span> kept = new ArrayList<>();
  private final String lineBreak;

  FromClause(Draft draft, Block block) {
    this.tree = draft.tree();
    this.inputs = draft.inputs();
    this.block = block;
    Span from = block.fromClause();
    String gap = from.tokens().gapBefore(from.from() - 1);
    lineBreak =
        gap.contains("\n") ? gap.replaceFirst("(?s).*?(\r?\n[ \t]*+)[^\n]*+\\z", "$1") + "  " : " ";
  }

  static String keywords(Kind kind, String hint) {
    return kind + (hint.isEmpty() ? "" : " " + hint) + " JOIN";
  }

  /** The changes that put a new clause in place, and leave these conditions in WHERE. */
  Splices write(Part top, List<Span> where) {
    String joins = text(top, lineBreak);
    Span from = block.fromClause();
    Splices splices = new Splices().replace(from, Splices.comments(from, keptParts()) + joins);
    keepColumnOrder(top.relations(), splices);
    writeWhere(
        block, where, where.stream().map(c -> moved(c, block.relations())).toList(), splices);
    return splices;
  }

  private List<Span> keptParts() {
    return Ops.concat(
        kept, block.joins().stream().flatMap(j -> j.on().conjuncts().stream()).toList());
  }

  /** Leaves only some conditions in WHERE, each with its text. */
  static void writeWhere(Block block, List<Span> conditions, List<String> texts, Splices splices) {
    Span old = block.where();
    if (old.isEmpty()) {
      splices.after(block.fromClause(), texts.isEmpty() ? "" : " WHERE " + and(conditions, texts));
    } else if (!conditions.equals(old.conjuncts())) {
      Span clause = old.with(old.from() - 1, old.to());
      String comments = Splices.comments(clause, old.conjuncts());
      if (texts.isEmpty()) {
        splices.remove(clause, comments.isEmpty() ? "" : " " + comments);
      } else {
        splices.replace(clause, clause.at(0).text() + " " + comments + and(conditions, texts));
      }
    }
  }

  /** Joins conditions with AND. Texts beyond the spans given hold no OR. */
  static String and(List<Span> conditions, List<String> texts) {
    List<String> parts = new ArrayList<>(texts);
    for (int i = 0; i < conditions.size() && parts.size() > 1; i++) {
      if (conditions.get(i).find("OR") < conditions.get(i).to()) {
        parts.set(i, "(" + parts.get(i) + ")");
      }
    }
    return String.join(" AND ", parts);
  }

  /** Spells a {@code *} out table by table if the tables change places. */
  void keepColumnOrder(List<Relation> order, Splices splices) {
    if (order.equals(block.relations())) {
      return;
    }
    String stars =
        block.relations().stream()
            .map(r -> r.exposed().text() + ".*")
            .collect(Collectors.joining(", "));
    for (Block.Item item : block.items()) {
      Span star = item.expr();
      if (item.isStar() && star.size() == 1) {
        splices.replace(star, stars);
      }
    }
  }

  private String text(Part part, String newLine) {
    if (!(part instanceof Join join)) {
      Span span = ((Input) part).relation().span();
      kept.add(span);
      return span.text();
    }
    String left = text(join.left(), newLine) + newLine;
    if (join.right() instanceof Input input && applyOf(input.relation()) != null) {
      Span span = input.relation().span();
      kept.add(span);
      return left
          + (join.kind() == Kind.LEFT ? "OUTER" : "CROSS")
          + " APPLY "
          + moved(span, join.left().relations());
    }
    String right = text(join.right(), newLine.equals(" ") ? newLine : newLine + "  ");
    List<String> texts =
        Ops.concat(
            join.written().stream().map(c -> moved(c, join.relations())).toList(), join.implied());
    if (join.right() instanceof Join) {
      // Each ON closes the nearest open JOIN, so a nested join needs no parentheses, only its ON.

      String on = texts.isEmpty() ? "1 = 1" : and(join.written(), texts);
      return left + keywords(join.kind(), join.hint()) + " " + right + newLine + "ON " + on;
    } else if (texts.isEmpty()) {
      return left + "CROSS JOIN " + right;
    }
    return left
        + keywords(join.kind(), join.hint())
        + " "
        + right
        + " ON "
        + and(join.written(), texts);
  }

  /** The APPLY whose right side a relation is. */
  static @Nullable Joined applyOf(Relation relation) {
    return relation.block().joins().stream()
        .filter(join -> join.isApply() && join.right() == relation)
        .findFirst()
        .orElse(null);
  }

  /** Text for a place where more tables may be in scope, with each name meaning what it did. */
  private String moved(Span span, List<Relation> scope) {
    List<Relation> before = block.visibleAt(span);
    Splices splices = new Splices();
    for (Ref ref : tree.refs(span)) {
      Set<Relation> owners = tree.owners(ref);
      if (owners.stream().allMatch(owner -> span.contains(owner.span()))
          || scope.stream().noneMatch(r -> !before.contains(r) && tree.maySupply(r, ref))) {
        continue;
      }
      Relation owner = owners.iterator().next();
      boolean shadowed =
          tree.relations().stream()
              .filter(inner -> span.contains(inner.span()) && inner != owner)
              .anyMatch(inner -> inner.exposed().value().equalsIgnoreCase(owner.exposed().value()));
      if (owners.size() > 1 || owner.block() != block || shadowed) {
        throw new RefusedException(
            "in the new order, %s could mean a column of another table.%s"
                .formatted(ref, inputs.unbound(span)));
      }
      splices.replace(ref.span(), owner.exposed().text() + "." + ref.span().text());
    }
    return splices.apply(span);
  }
}
