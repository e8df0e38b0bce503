package io.replan.pdw.internal.edit;

import io.replan.internal.Exprs;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.Op.Join;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Ref;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Source;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.sql.Tree.Bound;
import io.replan.pdw.internal.sql.Tree.Equality;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Lifts FROM clauses to the operators that core reasons about. */
final class JoinModel {
  private final Tree tree;
  private final Map<Relation, Map<String, Column>> columns = new HashMap<>();
  private final Map<Column, Bound> origins = new HashMap<>();

  JoinModel(Tree tree) {
    this.tree = tree;
    for (Ref ref : tree.refs(tree.statement())) {
      tree.owners(ref).forEach(owner -> column(new Bound(owner, ref.column())));
    }
  }

  Column column(Bound bound) {
    Column column =
        columns
            .computeIfAbsent(bound.relation(), relation -> new LinkedHashMap<>())
            .computeIfAbsent(Names.key(bound.column()), key -> new Column(bound.column()));
    origins.putIfAbsent(column, bound);
    return column;
  }

  Bound bound(Expr column) {
    return Objects.requireNonNull(origins.get(column.asColumn()));
  }

  /** The columns of a relation that the statement may use. */
  List<Column> columns(Relation relation) {
    return List.copyOf(columns.getOrDefault(relation, Map.of()).values());
  }

  /** A call that stands for some T-SQL, and reads whatever that may read from outside itself. */
  Expr opaque(String function, Span span) {
    List<Expr> args = new ArrayList<>(List.of(Expr.of(span.toString())));
    for (Ref ref : tree.refs(span)) {
      tree.owners(ref).stream()
          .filter(owner -> !span.contains(owner.span()))
          .forEach(owner -> args.add(column(new Bound(owner, ref.column())).ref()));
    }
    return new Expr.Call(function, args.stream().distinct().toList());
  }

  Op.Scan scan(Relation relation, String name) {
    String location = relation.name().toString();
    return new Op.Scan(Meta.NEW, name, location, columns(relation), true, true, 0);
  }

  Join.Key key(Equality equality) {
    return new Join.Key(column(equality.left()).ref(), column(equality.right()).ref(), false);
  }

  /** How the inputs, the conditions that are not keys, and each finished join are to be lifted. */
  interface Style {
    Op input(Relation relation);

    Expr condition(Span condition);

    Op join(Joined written, Join lifted);
  }

  Op lift(Source source, Conditions conditions, Style style) {
    if (!(source instanceof Joined join)) {
      return style.input((Relation) source);
    }
    List<Equality> keys = conditions.keys(join);
    List<Expr> rest =
        conditions.of(join).stream()
            .filter(condition -> keys.stream().noneMatch(key -> key.span().equals(condition)))
            .map(style::condition)
            .toList();
    return style.join(
        join,
        new Join(
            Meta.NEW,
            lift(join.left(), conditions, style),
            lift(join.right(), conditions, style),
            join.kind(),
            keys.stream().map(this::key).toList(),
            Exprs.and(rest),
            Join.Strategy.HASH));
  }
}
