package io.replan.pdw.internal.steps;

import io.replan.Rewrites.Staging;
import io.replan.model.Op;
import io.replan.pdw.Distribution;
import io.replan.pdw.PdwStep;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Query;
import io.replan.pdw.internal.sql.Ref;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Source;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.sql.Tree.Bound;
import io.replan.pdw.internal.sql.Tree.Equality;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Works out where rows lie at each point of a plan's steps, for given distributions and with some
 * movements left out, and notes each operation whose rows would not meet.
 */
final class Placement {
  enum Kind {
    EVERYWHERE,
    SPREAD,
    UNKNOWN
  }

  /** A column, by its relation; one of a query's own outputs has none. */
  private record Key(@Nullable Relation relation, String column) {
    static Key of(Bound bound) {
      return new Key(bound.relation(), Names.key(bound.column()));
    }
  }

  /**
   * Where rows lie.
   *
   * @param keys the columns, all equal, that they are hashed on
   * @param type of those columns; empty if not known
   */
  private record Layout(Kind kind, Set<Key> keys, String type) {
    static final Layout EVERYWHERE = new Layout(Kind.EVERYWHERE, Set.of(), "");
    static final Layout ANYWHERE = new Layout(Kind.SPREAD, Set.of(), "");
    static final Layout UNKNOWN = new Layout(Kind.UNKNOWN, Set.of(), "");

    Layout with(Set<Key> others) {
      return new Layout(kind, others, type);
    }

    boolean has(Optional<Bound> column) {
      return column.map(Key::of).filter(keys::contains).isPresent();
    }

    boolean hashesLike(Layout other) {
      return type.isEmpty() || other.type.isEmpty() || Table.sameType(type, other.type);
    }
  }

  /** The operations that need a movement, in words, by their place. */
  final Map<Span, String> conflicts = new LinkedHashMap<>();

  /** The operations over rows of which it is not known where they lie. */
  final Set<Span> doubts = new HashSet<>();

  private final StepGraph graph;
  private final Catalog catalog;
  private final Set<Integer> omitted;
  private final Set<Block> partial;
  private final Map<Integer, Layout> sources = new HashMap<>();

  /** The partial aggregates may see any share of a group, as a later one merges their results. */
  Placement(StepGraph graph, Catalog catalog, Set<Integer> omitted, Set<Block> partial) {
    this.graph = graph;
    this.catalog = catalog;
    this.omitted = omitted;
    this.partial = partial;
    for (PdwStep step : graph.steps()) {
      graph.tree(step).ifPresent(tree -> sources.put(step.number(), query(tree, tree.top())));
    }
  }

  /** Where the rows of a step's query lie before it moves them. */
  Kind before(PdwStep step) {
    return sources.getOrDefault(step.number(), Layout.UNKNOWN).kind();
  }

  /** Whether a shuffle's rows already lie where it would send them. */
  boolean isInPlace(PdwStep step) {
    Set<Key> keys = sources.getOrDefault(step.number(), Layout.UNKNOWN).keys();
    return step.shuffleColumns().size() == 1
        && keys.contains(new Key(null, Names.key(step.shuffleColumns().get(0))));
  }

  private Layout query(Tree tree, Query query) {
    if (query instanceof Block block) {
      return outputs(tree, block, block(tree, block), Tree.outputs(block));
    }
    Query.Compound set = (Query.Compound) query;
    List<Layout> branches =
        set.blocks().stream()
            .map(b -> outputs(tree, b, block(tree, b), Tree.outputs(set)))
            .toList();
    Set<Key> common = new HashSet<>(branches.get(0).keys());
    branches.forEach(branch -> common.retainAll(branch.keys()));
    if (branches.stream().anyMatch(branch -> branch.kind() == Kind.UNKNOWN)) {
      doubts.add(set.span());
      return Layout.UNKNOWN;
    } else if (branches.stream().allMatch(branch -> branch.kind() == Kind.EVERYWHERE)) {
      return Layout.EVERYWHERE;
    } else if (common.isEmpty() && !(set.all() && set.kind() == Op.SetOp.Kind.UNION)) {
      return conflict(Need.other(tree, set.span(), "the " + set.kind()));
    }
    return Layout.ANYWHERE.with(common);
  }

  private static Layout outputs(Tree tree, Block block, Layout inner, List<String> names) {
    Set<Key> keys = new HashSet<>();
    for (int i = 0; i < Math.min(names.size(), block.items().size()); i++) {
      if (inner.has(tree.column(block.items().get(i).expr()))) {
        keys.add(new Key(null, Names.key(names.get(i))));
      }
    }
    return inner.with(keys);
  }

  private Layout block(Tree tree, Block block) {
    Source from = block.from();
    Layout layout =
        from == null ? Layout.EVERYWHERE : source(tree, from, new Conditions(tree, block));
    if ((block.isAggregate() || block.isDistinct()) && !partial.contains(block)) {
      Layout input = layout;
      if (input.kind() == Kind.UNKNOWN) {
        doubts.add(block.span());
      } else if (input.kind() == Kind.SPREAD
          && Need.groupKeys(block).stream().noneMatch(key -> input.has(tree.column(key)))) {
        layout = conflict(Need.aggregate(graph, tree, block));
      }
    }
    for (Query subquery : block.subqueries()) {
      subquery(tree, subquery, layout);
    }
    return layout;
  }

  private void subquery(Tree tree, Query query, Layout outer) {
    Layout inner = query instanceof Block block ? block(tree, block) : query(tree, query);
    if (inner.kind() == Kind.EVERYWHERE) {
      return;
    } else if (inner.kind() == Kind.UNKNOWN || outer.kind() == Kind.UNKNOWN) {
      doubts.add(query.span());
      return;
    }
    for (Ref ref : tree.refs(query.span())) {
      Span span = ref.span();
      Optional<Bound> other = tree.column(span.tokens().name(span.to() + 1));
      if (span.tokens().get(span.to()).is("=")
          && ((inner.has(tree.bind(ref)) && outer.has(other))
              || (outer.has(tree.bind(ref)) && inner.has(other)))) {
        return;
      }
    }
    conflict(Need.subquery(graph, tree, query));
  }

  private Layout source(Tree tree, Source source, Conditions conditions) {
    if (!(source instanceof Joined join)) {
      Relation relation = (Relation) source;
      Layout layout = relation(tree, relation);
      return layout.with(
          layout.keys().stream()
              .map(key -> new Key(relation, key.column()))
              .collect(Collectors.toSet()));
    }
    Layout left = source(tree, join.left(), conditions);
    Layout right = source(tree, join.right(), conditions);
    List<Equality> keys = conditions.keys(join);
    Op.Join.Kind kind = join.kind();
    if (right.kind() == Kind.EVERYWHERE
        && (!kind.keepsUnmatchedRight() || left.kind() == Kind.EVERYWHERE)) {
      return equated(left, keys, kind);
    } else if (left.kind() == Kind.EVERYWHERE && !kind.keepsUnmatchedLeft()) {
      return equated(right, keys, kind);
    } else if (left.kind() == Kind.UNKNOWN || right.kind() == Kind.UNKNOWN) {
      doubts.add(join.keywords());
      return Layout.UNKNOWN;
    } else if (left.hashesLike(right)
        && keys.stream()
            .anyMatch(k -> left.has(Optional.of(k.left())) && right.has(Optional.of(k.right())))) {
      Set<Key> both = new HashSet<>(kind.keepsUnmatchedRight() ? Set.of() : left.keys());
      both.addAll(kind.keepsUnmatchedLeft() ? Set.of() : right.keys());
      return left.with(both);
    }
    return conflict(Need.join(graph, tree, join, conditions.of(join), join.relations().get(0)));
  }

  /** After an inner join, rows hashed on a column are as good as hashed on its equal. */
  private static Layout equated(Layout layout, List<Equality> equalities, Op.Join.Kind kind) {
    Set<Key> keys = new HashSet<>(layout.keys());
    for (Equality equality : equalities) {
      List<Key> pair = List.of(Key.of(equality.left()), Key.of(equality.right()));
      if (kind == Op.Join.Kind.INNER && pair.stream().anyMatch(keys::contains)) {
        keys.addAll(pair);
      }
    }
    return layout.with(keys);
  }

  private Layout relation(Tree tree, Relation relation) {
    Query query = relation.query();
    PdwStep move = graph.producer(relation).orElse(null);
    if (query != null) {
      return query(tree, query);
    } else if (move != null && omitted.contains(move.number())) {
      return sources.getOrDefault(move.number(), Layout.UNKNOWN);
    } else if (move != null) {
      return StepGraph.replicates(move) ? Layout.EVERYWHERE : hashed(move.shuffleColumns(), "");
    }
    Optional<Table> table = catalog.find(relation.name().parts());
    Distribution distribution = table.map(Table::distribution).orElse(null);
    if (distribution == null) {
      return Layout.UNKNOWN;
    }
    List<String> columns = distribution.columns();
    return distribution.kind() == Staging.REPLICATE
        ? Layout.EVERYWHERE
        : hashed(columns, table.flatMap(t -> t.type(Names.last(columns))).orElse(""));
  }

  /** When a hash on several columns is compatible is not documented. */
  private static Layout hashed(List<String> columns, String type) {
    return switch (columns.size()) {
      case 0 -> Layout.ANYWHERE;
      case 1 -> new Layout(Kind.SPREAD, Set.of(new Key(null, Names.key(columns.get(0)))), type);
      default -> Layout.UNKNOWN;
    };
  }

  private Layout conflict(Need need) {
    conflicts.put(need.place(), need.text());
    return Layout.UNKNOWN;
  }
}
