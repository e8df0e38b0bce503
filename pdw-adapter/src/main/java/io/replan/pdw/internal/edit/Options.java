package io.replan.pdw.internal.edit;

import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Splices;
import io.replan.pdw.internal.sql.Statement;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;

/** The hints in a statement's OPTION clause, each of which may be there only once. */
public enum Options {
  LABEL(hint -> hint.at(0).is("LABEL")),
  FORCE_ORDER(hint -> hint.at(0).is("FORCE") && hint.at(1).is("ORDER")),
  JOIN_METHOD(hint -> hint.at(1).is("JOIN")),
  PUSHDOWN(hint -> hint.at(1).is("EXTERNALPUSHDOWN"));

  private final Predicate<Span> test;

  Options(Predicate<Span> test) {
    this.test = test;
  }

  static List<Span> all(Span statement) {
    Span clause = Statement.option(statement);
    return clause.inside(clause.from() + 1).split();
  }

  public Optional<Span> in(Span statement) {
    return all(statement).stream().filter(test).findFirst();
  }

  /** Puts a hint of this kind in place of any that are there. */
  Draft set(Draft draft, String hint) {
    Span statement = draft.tree().statement();
    List<Span> hints = all(statement);
    List<Span> same = hints.stream().filter(test).toList();
    Splices splices = new Splices();
    if (same.size() == 1 && says(same.get(0), hint)) {
      return draft;
    } else if (Statement.option(statement).isEmpty()) {
      splices.after(statement, "\nOPTION (" + hint + ")");
    } else if (same.isEmpty()) {
      Span inside = statement.with(statement.from(), statement.to() - 1);
      splices.after(inside, (hints.isEmpty() ? "" : ", ") + hint);
    } else {
      splices.replace(same.get(0), hint);
      same.stream().skip(1).forEach(old -> splices.remove(old.with(old.from() - 1, old.to()), ""));
    }
    return draft.with(splices);
  }

  private boolean says(Span old, String hint) {
    return this == LABEL ? old.toString().equals(hint) : old.toString().equalsIgnoreCase(hint);
  }

  /** The changes that take a hint of this kind out. */
  Splices remove(Span statement, Splices splices) {
    List<Span> hints = all(statement);
    in(statement)
        .ifPresent(
            hint ->
                splices.remove(
                    hints.size() == 1
                        ? Statement.option(statement)
                        : hints.indexOf(hint) == 0
                            ? hint.with(hint.from(), hint.to() + 1)
                            : hint.with(hint.from() - 1, hint.to()),
                    ""));
    return splices;
  }
}
