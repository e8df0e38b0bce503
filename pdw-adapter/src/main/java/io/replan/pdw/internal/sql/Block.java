package io.replan.pdw.internal.sql;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** One SELECT. A clause that it lacks is an empty span. */
public final class Block implements Query {
  private static final Set<String> AGGREGATES =
      Set.of(
          ("SUM COUNT COUNT_BIG MIN MAX AVG STDEV STDEVP VAR VARP STRING_AGG CHECKSUM_AGG"
                  + " APPROX_COUNT_DISTINCT APPROX_PERCENTILE_CONT APPROX_PERCENTILE_DISC")
              .split(" "));

  /**
   * An entry of the select list.
   *
   * @param name the alias or the column's own name; empty if it has neither
   */
  public record Item(Span expr, String name) {
    /** Whether this is {@code *} or {@code t.*}. */
    public boolean isStar() {
      return expr.last().is("*");
    }

    /** Whether this is a star that takes in a relation's columns. */
    public boolean covers(Relation relation) {
      return isStar()
          && (expr.size() == 1
              || expr.at(expr.size() - 3).value().equalsIgnoreCase(relation.exposed().value()));
    }
  }

  private final Span span;
  private final @Nullable Block parent;
  private final List<Item> items;
  private final List<Query> subqueries = new ArrayList<>();
  private @Nullable Source from;
  private List<Relation> relations = List.of();
  private List<Joined> joins = List.of();

  Block(Span span, @Nullable Block parent, List<Item> items) {
    this.span = span;
    this.parent = parent;
    this.items = items;
  }

  void setFrom(Source source) {
    from = source;
    relations = source.relations();
    joins = source.joins();
  }

  @Override
  public Span span() {
    return span;
  }

  @Override
  public List<Block> blocks() {
    return List.of(this);
  }

  /** The SELECT that this one is written within. */
  public @Nullable Block parent() {
    return parent;
  }

  public List<Item> items() {
    return items;
  }

  public @Nullable Source from() {
    return from;
  }

  public List<Relation> relations() {
    return relations;
  }

  public List<Joined> joins() {
    return joins;
  }

  /** The joins above a relation, from the nearest up. */
  public List<Joined> joinsAbove(Relation relation) {
    return joins.stream().filter(join -> join.relations().contains(relation)).toList();
  }

  /** The subqueries in expressions. */
  public List<Query> subqueries() {
    return subqueries;
  }

  public Span fromClause() {
    return clause(span, "FROM", 1);
  }

  public Span where() {
    return clause(span, "WHERE", 1);
  }

  public Span groupBy() {
    return clause(span, "GROUP", 2);
  }

  public Span having() {
    return clause(span, "HAVING", 1);
  }

  public Span orderBy() {
    return clause(span, "ORDER", 2);
  }

  /** What follows a keyword of some words, up to the next clause. */
  public static Span clause(Span select, String keyword, int words) {
    Span rest = select.with(keyword(select, keyword), select.to()).drop(words);
    return rest.with(rest.from(), keyword(rest, "WHERE", "GROUP", "HAVING", "ORDER", "FOR"));
  }

  /** Passes over the FROM of IS DISTINCT FROM and the GROUP of WITHIN GROUP. */
  private static int keyword(Span select, String... words) {
    int at = select.find(words);
    while (at < select.to() && select.tokens().get(at - 1).in(Set.of("DISTINCT", "WITHIN"))) {
      at = select.with(at + 1, select.to()).find(words);
    }
    return at;
  }

  public boolean isDistinct() {
    return span.at(1).is("DISTINCT");
  }

  /** The number after TOP, as written. */
  public Span top() {
    int at = span.find("TOP") + 1;
    return at > span.to() ? span.drop(span.size()) : span.with(at, span.tokens().skip(at));
  }

  /** The calls that aggregate this SELECT's rows: not window functions, nor those of subqueries. */
  public List<Span> aggregates() {
    Tokens tokens = span.tokens();
    List<Span> calls = new ArrayList<>();
    for (int i = span.from(); i < span.to(); i++) {
      if (tokens.get(i).is("(") && tokens.get(i + 1).is("SELECT")) {
        i = tokens.skip(i) - 1;
      } else if (tokens.get(i + 1).is("(")
          && tokens.get(i).in(AGGREGATES)
          && !tokens.get(tokens.skip(i + 1)).is("OVER")) {
        Span call = span.with(i, tokens.skip(i + 1));
        if (subqueries.stream().noneMatch(q -> q.span().contains(call))
            && !fromClause().contains(call)) {
          calls.add(call);
        }
      }
    }
    return calls;
  }

  public boolean isAggregate() {
    return !groupBy().isEmpty() || !aggregates().isEmpty();
  }

  /** The relations whose columns can be named at a place. */
  public List<Relation> visibleAt(Span place) {
    for (Joined join : joins) {
      if (join.on().contains(place)) {
        return join.relations();
      } else if (join.isApply() && ((Relation) join.right()).span().contains(place)) {
        return join.left().relations();
      }
    }
    return relations.stream().anyMatch(r -> r.span().contains(place)) ? List.of() : relations;
  }
}
