package io.replan.pdw.internal.sql;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** One input of a FROM clause: a table, a subquery, a use of a CTE, or a table function. */
public final class Relation implements Source {
  private final Block block;
  private final Span span;
  private final Span name;
  private final Span alias;
  private final @Nullable Query query;
  private final List<String> renamed;

  Relation(
      Block block, Span span, Span name, Span alias, @Nullable Query query, List<String> renamed) {
    this.block = block;
    this.span = span;
    this.name = name;
    this.alias = alias;
    this.query = query;
    this.renamed = renamed;
  }

  /** The SELECT whose FROM clause this is in. */
  public Block block() {
    return block;
  }

  /** All of it, with its alias and its table hints. */
  public Span span() {
    return span;
  }

  /** The name of the table or the CTE; empty for anything else. */
  public Span name() {
    return name;
  }

  /** The token that columns are qualified with: the alias, or else the name's last part. */
  public Token exposed() {
    return alias.isEmpty() ? name.last() : alias.last();
  }

  public boolean hasAlias() {
    return !alias.isEmpty();
  }

  /** The subquery, or the body of the CTE. */
  public @Nullable Query query() {
    return query;
  }

  /** The column names that follow the alias or the CTE's name, if any do. */
  public List<String> renamed() {
    return renamed;
  }

  public boolean isTable() {
    return query == null && !name.isEmpty();
  }

  /** The mark on the table's name, or on a subquery's alias. */
  public String mark() {
    return (name.isEmpty() ? alias : name).last().mark();
  }

  @Override
  public List<Relation> relations() {
    return List.of(this);
  }

  @Override
  public List<Joined> joins() {
    return List.of();
  }

  @Override
  public String toString() {
    return isTable() ? name.last().value() : exposed().value();
  }
}
