package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.internal.Step;
import io.replan.model.Op.Join.Kind;
import io.replan.pdw.Product;
import io.replan.pdw.internal.edit.FromClause.Part;
import io.replan.pdw.internal.edit.Inputs.Side;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Source;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Splices;
import io.replan.pdw.internal.sql.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/** Gives one join the REPLICATE, REDISTRIBUTE or REDUCE hint. */
final class JoinHints {
  private final Draft draft;
  private final Inputs inputs;
  private final Side side;
  private final Joined join;
  private final Block block;
  private final Conditions conditions;
  private final String hint;

  private JoinHints(Draft draft, Step step, String hint) {
    this.draft = draft;
    this.hint = hint;
    inputs = draft.inputs();
    side = inputs.join(step.get("table"), step.find("with"));
    join = side.join();
    block = side.relation().block();
    conditions = new Conditions(draft.tree(), block);
  }

  static Draft apply(Draft draft, Step step, String hint) {
    JoinHints written = new JoinHints(draft, step, hint);
    JoinHints edit =
        written
            .linkedOrder()
            .map(order -> new JoinHints(Reorder.inLine(draft, order), step, hint))
            .orElse(written);
    edit.requireLegal();
    Source other = edit.join.opposite(edit.side.relation());
    return noteFixedOrder(edit.write())
        .note("A join hint makes the server join the whole statement in the order written.")
        .request(
            step,
            List.of(
                edit.inputs.tables(edit.side.source().relations()),
                edit.inputs.tables(other.relations())));
  }

  /** Warns of comma joins that the server can no longer put in a better order. */
  static Draft noteFixedOrder(Draft draft) {
    Draft noted = draft;
    for (Block block : draft.tree().blocks()) {
      Conditions conditions = new Conditions(draft.tree(), block);
      for (Joined join : block.joins()) {
        if (isLooseComma(join, conditions)) {
          noted =
              noted.note(
                  "No known condition links %s with %s, so in a fixed order they may be a cross join."
                      .formatted(
                          draft.inputs().describe(join.left()),
                          draft.inputs().describe(join.right())));
        }
      }
    }
    return noted;
  }

  private static boolean isLooseComma(Joined join, Conditions conditions) {
    return join.keywords().at(0).is(",") && conditions.of(join).isEmpty();
  }

  /** A hint fixes the written order, so a comma list is first put in one with no cross join. */
  private Optional<List<Relation>> linkedOrder() {
    if (block.joins().stream().noneMatch(j -> isLooseComma(j, conditions))
        || block.joins().stream().anyMatch(j -> !j.keywords().at(0).is(","))) {
      return Optional.empty();
    }
    List<Relation> order = new ArrayList<>(block.relations().subList(0, 1));
    while (order.size() < block.relations().size()) {
      Optional<Relation> next =
          block.relations().stream()
              .filter(r -> !order.contains(r))
              .filter(
                  r ->
                      conditions.keys(r).stream()
                          .anyMatch(k -> order.contains(k.right().relation())))
              .findFirst();
      if (next.isEmpty()) {
        return Optional.empty();
      }
      order.add(next.get());
    }
    return Optional.of(order);
  }

  private void requireLegal() {
    String place =
        "the %s join of %s with %s"
            .formatted(join.kind(), inputs.describe(join.left()), inputs.describe(join.right()));
    List<Span> tests = conditions.of(join);
    if (tests.isEmpty()) {
      throw new RefusedException(
          (join.isApply()
                  ? "an APPLY takes no hint."
                  : place + " has no condition, so it takes no hint.")
              + inputs.unbound(block.span()));
    } else if (hint.equals("REPLICATE") && join.preserves(side.relation())) {
      throw new RefusedException(
          "%s is a preserved side of %s, so every node would repeat its unmatched rows.\nTables that can be broadcast here: %s."
              .formatted(inputs.describe(side.source()), place, broadcastable()));
    } else if (join.kind() != Kind.INNER
        && (hint.equals("REDUCE") || draft.target().product() == Product.APS)) {
      throw new RefusedException(
          "%s is documented%s for inner joins only, and this is %s. Stage the table instead."
              .formatted(hint, hint.equals("REDUCE") ? "" : " on APS", place));
    } else if (!hint.equals("REPLICATE") && !hasEquality(draft.tree(), join, tests)) {
      throw new RefusedException(
          place + " has no equality to spread rows by. A side can be broadcast.");
    } else if (hint.equals("REDUCE") && (tests.size() > 1 || conditions.keys(join).isEmpty())) {
      throw new RefusedException(
          "REDUCE needs a condition of exactly one column from each side, and %s has %s."
              .formatted(place, String.join(" AND ", tests.stream().map(Span::toString).toList())));
    }
  }

  private String broadcastable() {
    return Inputs.choices(
        block.relations().stream()
            .filter(r -> !block.joinsAbove(r).get(0).preserves(r) && FromClause.applyOf(r) == null)
            .map(inputs::name)
            .toList());
  }

  /** Whether a condition may equate something of one side with something of the other. */
  static boolean hasEquality(Tree tree, Joined join, List<Span> tests) {
    for (Span test : tests) {
      Span inner = test.unwrap();
      int sign = inner.find("=");
      Set<Relation> a = tree.reads(inner.with(inner.from(), sign));
      Set<Relation> b = tree.reads(inner.with(sign, inner.to()));
      if (inner.find("OR", "NOT") == inner.to()
          && ((touches(a, join.left()) && touches(b, join.right()))
              || (touches(a, join.right()) && touches(b, join.left())))) {
        return true;
      }
    }
    return false;
  }

  private static boolean touches(Set<Relation> reads, Source side) {
    return side.relations().stream().anyMatch(reads::contains);
  }

  /** REPLICATE and REDUCE act on one side of an inner join, so the named table must be there. */
  private boolean mustTurn() {
    boolean wantsLeft = hint.equals("REPLICATE") && draft.target().replicatesLeft();
    return !hint.equals("REDISTRIBUTE")
        && join.kind() == Kind.INNER
        && join.isOnRight(side.relation()) == wantsLeft;
  }

  private Draft write() {
    if (join.hint().equals(hint) && !mustTurn()) {
      return draft;
    }
    FromClause from = new FromClause(draft, block);
    Splices splices = new Splices();
    boolean inPlace = conditions.of(join).equals(join.on().conjuncts());
    if (inPlace && !mustTurn()) {
      writeKeywords(splices);
    } else if (inPlace && join.left() instanceof Relation a && join.right() instanceof Relation b) {
      writeKeywords(splices);
      splices.replace(a.span(), b.span().text()).replace(b.span(), a.span().text());
      from.keepColumnOrder(List.of(), splices);
    } else {
      splices = from.write(part(Objects.requireNonNull(block.from())), conditions.rest());
    }
    Draft result = draft.with(splices);
    return join.hint().isEmpty()
        ? result
        : result.note(
            "A join takes one hint, so the %s hint on %s is replaced."
                .formatted(join.hint(), inputs.describe(join)));
  }

  private void writeKeywords(Splices splices) {
    Span words = join.keywords();
    Span last = words.drop(words.size() - 1);
    if (!join.hint().isEmpty()) {
      splices.replace(words.with(words.to() - 2, words.to() - 1), hint);
    } else {
      splices.replace(last, (words.size() == 1 ? "INNER " : "") + hint + " " + last.text());
    }
  }

  private Part part(Source source) {
    if (!(source instanceof Joined old)) {
      return new FromClause.Input((Relation) source);
    }
    boolean turn = old == join && mustTurn();
    return new FromClause.Join(
        part(turn ? old.right() : old.left()),
        part(turn ? old.left() : old.right()),
        old.kind(),
        old == join ? hint : old.hint(),
        conditions.of(old),
        List.of());
  }
}
