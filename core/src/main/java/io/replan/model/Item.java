package io.replan.model;

/** One output of an operator: the column, how it is computed, and the engine's name for it. */
public record Item(Column column, Expr expr, String name) {
  /** Passes a column through. */
  public static Item of(Column column) {
    return new Item(column, column.ref(), column.name());
  }

  /** Computes a column. */
  public static Item of(Column column, Expr expr) {
    return new Item(column, expr, column.name());
  }

  public boolean passesThrough() {
    return expr.asColumn() == column;
  }

  public Item withExpr(Expr other) {
    return new Item(column, other, name);
  }

  @Override
  public String toString() {
    return passesThrough() && name.equals(column.name()) ? name : name + " = " + expr;
  }
}
