package io.replan.model;

import java.util.List;

/**
 * A value that flows up through a plan. Two columns are the same only if they are one object: a
 * column keeps its identity when an operator renames it, and two columns may share a name.
 */
public final class Column {
  private final String name;

  public Column(String name) {
    this.name = name;
  }

  /** The name that the column had where it arose. */
  public String name() {
    return name;
  }

  /** Whether this stands for all of a table's columns, which are known only at run time. */
  public boolean isStar() {
    return name.startsWith("**") || name.endsWith("¦¦**");
  }

  /** Whether this is a star that takes in every column beside it, so that none can be added. */
  public boolean isBareStar() {
    return name.startsWith("**");
  }

  public Expr.Ref ref() {
    return new Expr.Ref(this, List.of());
  }

  @Override
  public String toString() {
    return name;
  }
}
