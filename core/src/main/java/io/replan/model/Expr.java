package io.replan.model;

import io.replan.internal.ExprText;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A parsed expression. Functions go by Drill's names: {@code equal}, {@code greater_than}, {@code
 * booleanAnd}, {@code isnull}, {@code add}; {@code if} takes a condition and two values.
 */
public sealed interface Expr {
  Literal TRUE = new Literal(Literal.Type.BOOLEAN, "true");
  Literal NULL = new Literal(Literal.Type.NULL, "NULL");

  /** A column, or a part of one: each step of the path is a field name or an array index. */
  record Ref(Column column, List<Object> path) implements Expr {
    public Ref {
      path = List.copyOf(path);
    }

    @Override
    public String toString() {
      return ExprText.of(this);
    }
  }

  /** A constant. Other types, such as dates and decimals, are casts of one. */
  record Literal(Type type, String value) implements Expr {
    /** What a constant can be without a cast. */
    public enum Type {
      INTEGER,
      DOUBLE,
      TEXT,
      BOOLEAN,
      NULL
    }

    @Override
    public String toString() {
      return ExprText.of(this);
    }
  }

  /** A function or an operator. */
  record Call(String name, List<Expr> args) implements Expr {
    public Call {
      args = List.copyOf(args);
    }

    @Override
    public String toString() {
      return ExprText.of(this);
    }
  }

  /** A conversion to a type of the engine, such as {@code VARDECIMAL(10, 2)}. */
  record Cast(Expr input, String type) implements Expr {
    @Override
    public String toString() {
      return ExprText.of(this);
    }
  }

  static Call call(String name, Expr... args) {
    return new Call(name, List.of(args));
  }

  static Literal of(long value) {
    return new Literal(Literal.Type.INTEGER, Long.toString(value));
  }

  static Literal of(String text) {
    return new Literal(Literal.Type.TEXT, text);
  }

  default List<Expr> operands() {
    if (this instanceof Call call) {
      return call.args();
    }
    return this instanceof Cast cast ? List.of(cast.input()) : List.of();
  }

  /** This expression with each direct operand replaced. */
  default Expr mapOperands(UnaryOperator<Expr> edit) {
    if (this instanceof Call call) {
      List<Expr> args = new ArrayList<>(call.args().size());
      for (Expr arg : call.args()) {
        args.add(edit.apply(arg));
      }
      return new Call(call.name(), args);
    }
    return this instanceof Cast cast ? new Cast(edit.apply(cast.input()), cast.type()) : this;
  }

  /** Edits every part, operands first. */
  default Expr transform(UnaryOperator<Expr> edit) {
    return edit.apply(mapOperands(operand -> operand.transform(edit)));
  }

  /** The column, if this is nothing but one. */
  default @Nullable Column asColumn() {
    return this instanceof Ref ref && ref.path().isEmpty() ? ref.column() : null;
  }

  /** The columns that this reads. */
  default Set<Column> columns() {
    Set<Column> found = new LinkedHashSet<>();
    collect(this, found);
    return found;
  }

  default boolean isCall(String name) {
    return this instanceof Call call && call.name().equalsIgnoreCase(name);
  }

  private static void collect(Expr expr, Set<Column> found) {
    if (expr instanceof Ref ref) {
      found.add(ref.column());
    }
    for (Expr operand : expr.operands()) {
      collect(operand, found);
    }
  }
}
