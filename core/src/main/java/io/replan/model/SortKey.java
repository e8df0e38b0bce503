package io.replan.model;

/** One key of an order. */
public record SortKey(Expr expr, boolean descending, boolean nullsFirst) {
  public static SortKey ascending(Expr expr) {
    return new SortKey(expr, false, false);
  }

  public SortKey withExpr(Expr other) {
    return new SortKey(other, descending, nullsFirst);
  }

  @Override
  public String toString() {
    String nulls = nullsFirst ? " nulls first" : " nulls last";
    return expr + (descending ? " desc" : "") + (nullsFirst == descending ? "" : nulls);
  }
}
