package io.replan.pdw.internal.sql;

import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

/** A parsed statement, and what its names refer to. */
public final class Tree {
  /** A common table expression, from its name to its closing parenthesis. */
  public record Cte(Span span, List<String> columns, Query query) {}

  /** A relation's column. */
  public record Bound(Relation relation, String column) {
    public boolean is(Relation other, String name) {
      return relation == other && column.equalsIgnoreCase(name);
    }

    /** The column as T-SQL. */
    public String sql() {
      return relation.exposed().text() + "." + Names.quote(column);
    }

    @Override
    public String toString() {
      return relation + "." + column;
    }
  }

  /** A condition that equates two columns. */
  public record Equality(Span span, Bound left, Bound right) {
    /** This with a column of some relations on the left, if just one side is theirs. */
    public Optional<Equality> from(Collection<Relation> relations) {
      boolean first = relations.contains(left.relation());
      return first == relations.contains(right.relation())
          ? Optional.empty()
          : Optional.of(first ? this : new Equality(span, right, left));
    }
  }

  /** The columns that a relation is known to have, and whether it may have more. */
  public record Heading(List<String> columns, boolean open) {
    public boolean has(String column) {
      return columns.stream().anyMatch(column::equalsIgnoreCase);
    }
  }

  private final Span statement;
  private final Catalog catalog;
  private final QueryReader read;
  private final List<Relation> relations;
  private final Map<Relation, Heading> headings = new ConcurrentHashMap<>();

  /** Parses a statement, or throws the reason why it cannot be parsed. */
  public Tree(Span statement, Catalog catalog) {
    this(statement, catalog, new QueryReader(Statement.query(statement)));
  }

  private Tree(Span statement, Catalog catalog, QueryReader read) {
    this.statement = statement;
    this.catalog = catalog;
    this.read = read;
    relations =
        read.blocks.stream()
            .flatMap(block -> block.relations().stream())
            .sorted(Comparator.comparing(relation -> relation.span().from()))
            .toList();
  }

  public Tree with(Catalog other) {
    return new Tree(statement, other, read);
  }

  public Span statement() {
    return statement;
  }

  public Query top() {
    return read.top;
  }

  public List<Block> blocks() {
    return read.blocks;
  }

  /** Every relation, in the order written. */
  public List<Relation> relations() {
    return relations;
  }

  /** The relations within a span, and within the CTEs that those use, in the order written. */
  public List<Relation> reachedFrom(Span span) {
    List<Cte> used = ctesUsedIn(span);
    return relations().stream()
        .filter(
            r ->
                span.contains(r.span()) || used.stream().anyMatch(c -> c.span().contains(r.span())))
        .toList();
  }

  /** The CTEs that a span needs, in the order written. */
  public List<Cte> ctesUsedIn(Span span) {
    List<Cte> used = new ArrayList<>();
    List<Span> users = new ArrayList<>(List.of(span));
    for (int i = read.ctes.size() - 1; i >= 0; i--) {
      Cte cte = read.ctes.get(i);
      if (uses(cte.query()).stream()
          .anyMatch(r -> users.stream().anyMatch(user -> user.contains(r.span())))) {
        used.add(0, cte);
        users.add(cte.span());
      }
    }
    return used;
  }

  /** The relations that have a query as their body. */
  private List<Relation> uses(Query query) {
    return relations().stream().filter(relation -> relation.query() == query).toList();
  }

  /** A relation, then the subquery or the only use of the CTE that it lies in, and so on up. */
  public List<Relation> path(Relation relation) {
    List<Relation> path = new ArrayList<>();
    List<Relation> all = relations();
    for (List<Relation> next = List.of(relation); next.size() == 1; ) {
      Block block = next.get(0).block();
      path.add(next.get(0));
      next =
          all.stream()
              .filter(r -> r.query() != null && r.query().blocks().contains(block))
              .toList();
    }
    return path;
  }

  /** The columns used within a span, its subqueries included. */
  public Collection<Ref> refs(Span span) {
    NavigableMap<Integer, Ref> refs = read.refs;
    return refs.subMap(span.from(), Math.max(span.from(), span.to())).values();
  }

  /** The relations that a column may belong to: one, if that is known. */
  public Set<Relation> owners(Ref ref) {
    Set<Relation> owners = new LinkedHashSet<>();
    for (Block block = ref.block(); block != null; block = block.parent()) {
      List<Relation> visible = block.visibleAt(ref.span());
      List<Relation> certain = visible.stream().filter(r -> supplies(r, ref)).toList();
      if (!certain.isEmpty()) {
        owners.addAll(certain);
        break;
      }
      visible.stream().filter(r -> maySupply(r, ref)).forEach(owners::add);
    }
    return owners;
  }

  private boolean supplies(Relation relation, Ref ref) {
    return ref.span().size() == 1
        ? heading(relation).has(ref.column())
        : relation.exposed().value().equalsIgnoreCase(ref.qualifier());
  }

  /** Whether a name could mean a column of this relation, were the relation in its scope. */
  public boolean maySupply(Relation relation, Ref ref) {
    return supplies(relation, ref) || (ref.span().size() == 1 && heading(relation).open());
  }

  /** The relations that a span may read columns of. */
  public Set<Relation> reads(Span span) {
    return refs(span).stream()
        .flatMap(ref -> owners(ref).stream())
        .collect(Collectors.toCollection(LinkedHashSet::new));
  }

  public Optional<Bound> bind(Ref ref) {
    Set<Relation> owners = owners(ref);
    return owners.size() == 1
        ? Optional.of(new Bound(owners.iterator().next(), ref.column()))
        : Optional.empty();
  }

  /** The reference that an expression consists of, if it is nothing else. */
  public Optional<Ref> ref(Span expr) {
    Span inner = expr.unwrap();
    return Optional.ofNullable(read.refs.get(inner.from())).filter(r -> r.span().equals(inner));
  }

  public Optional<Bound> column(Span expr) {
    return ref(expr).flatMap(this::bind);
  }

  public Optional<Equality> equality(Span condition) {
    Span inner = condition.unwrap();
    int sign = inner.find("=");
    return column(inner.with(inner.from(), sign))
        .flatMap(
            left ->
                column(inner.with(sign + 1, inner.to()))
                    .map(right -> new Equality(condition, left, right)));
  }

  public Optional<Table> table(Relation relation) {
    return relation.isTable() ? catalog.find(relation.name().parts()) : Optional.empty();
  }

  public Heading heading(Relation relation) {
    Heading known = headings.get(relation);
    if (known == null) {
      known = findHeading(relation);
      headings.put(relation, known);
    }
    return known;
  }

  private Heading findHeading(Relation relation) {
    Query query = relation.query();
    if (!relation.renamed().isEmpty()) {
      return new Heading(relation.renamed(), false);
    } else if (query == null) {
      return table(relation)
          .map(table -> new Heading(List.copyOf(table.columns().keySet()), !table.complete()))
          .orElse(new Heading(List.of(), true));
    }
    return heading(query.blocks().get(0));
  }

  public Heading heading(Block block) {
    List<String> columns = new ArrayList<>();
    boolean open = false;
    for (Block.Item item : block.items()) {
      if (!item.isStar()) {
        columns.add(item.name());
      }
      for (Relation relation : block.relations()) {
        if (item.covers(relation)) {
          columns.addAll(heading(relation).columns());
          open |= heading(relation).open();
        }
      }
    }
    return new Heading(columns.stream().distinct().toList(), open);
  }

  /** The expression behind a subquery's column in each of its branches, where it is written out. */
  public List<Span> definitions(Bound column) {
    Query query = column.relation().query();
    if (query == null) {
      return List.of();
    }
    List<String> names = column.relation().renamed();
    return definitions(query, names.isEmpty() ? outputs(query) : names, column.column());
  }

  /** The same for a query whose columns go by these names. */
  public static List<Span> definitions(Query query, List<String> names, String column) {
    int position = names.stream().map(Names::key).toList().indexOf(Names.key(column));
    return query.blocks().stream()
        .filter(block -> position >= 0 && position < block.items().size())
        .filter(block -> block.items().stream().noneMatch(Block.Item::isStar))
        .map(block -> block.items().get(position).expr())
        .toList();
  }

  public static List<String> outputs(Query query) {
    return query.blocks().get(0).items().stream().map(Block.Item::name).toList();
  }

  /** The table's column that a column merely passes on, or else the last one that it does. */
  public Bound origin(Bound column) {
    List<Span> definitions = definitions(column);
    return definitions.size() == 1 && column.relation().query() instanceof Block
        ? column(definitions.get(0)).map(this::origin).orElse(column)
        : column;
  }

  /** A column's declared type, such as {@code DECIMAL(9,2)}, if it is known. */
  public Optional<String> type(Bound column) {
    Bound origin = origin(column);
    return table(origin.relation()).flatMap(table -> table.type(origin.column()));
  }

  /** An entry of ORDER BY without its direction and any OFFSET. */
  public static Span sortKey(Span entry) {
    int end = entry.drop(1).find("ASC", "DESC", "OFFSET");
    return entry.with(entry.from(), end).unwrap();
  }
}
