package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.internal.JoinOrder;
import io.replan.internal.PlanText;
import io.replan.internal.Tables;
import io.replan.pdw.internal.Catalog;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Ref;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Source;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Splices;
import io.replan.pdw.internal.sql.Tree;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds a statement's inputs and joins by the names that users give. */
public final class Inputs {
  /** Starts the mark of a staged subquery, which answers to the tables that it was made from. */
  static final String BENEATH = "~";

  /** A join, and the input on one side of it that holds a named table. */
  record Side(Joined join, Relation relation) {
    Source source() {
      return join.isOnRight(relation) ? join.right() : join.left();
    }
  }

  private final Tree tree;
  private final List<String> names;
  private final List<Relation> live;

  Inputs(Tree tree, List<String> names) {
    this.tree = tree;
    this.names = names;
    this.live = tree.reachedFrom(tree.top().span());
  }

  /** The inputs that the statement reads, in the order written. */
  public List<Relation> all() {
    return live;
  }

  /** The input with a table's name, an alias, or a name with its schema. */
  public Relation find(String given) {
    String name = given.replaceFirst("^\\[(.*)](#\\d+)?$", "$1$2");
    if (names.stream().noneMatch(n -> n.equalsIgnoreCase(given) || n.equalsIgnoreCase(name))) {
      List<Relation> others = live.stream().filter(r -> goesBy(r, name)).toList();
      List<Relation> outermost =
          others.stream()
              .filter(r -> others.stream().noneMatch(o -> o != r && o.span().contains(r.span())))
              .toList();
      if (outermost.size() == 1) {
        return outermost.get(0);
      } else if (outermost.size() > 1) {
        throw new RefusedException(
            "%s stands for %d inputs. Say which: %s."
                .formatted(
                    name,
                    outermost.size(),
                    PlanText.list(outermost.stream().map(this::name).toList())));
      }
    }
    int index = names.indexOf(Tables.match(names, names.contains(given) ? given : name));
    return Stream.concat(
            live.stream().filter(r -> r.mark().equals(Integer.toString(index))),
            live.stream().filter(r -> tags(r).contains(index)))
        .findFirst()
        .orElseThrow(
            () -> new RefusedException(name + " lies in a CTE that the statement does not use."));
  }

  private static boolean goesBy(Relation relation, String name) {
    List<String> parts = List.of(name.replaceAll("[\\[\\]]", "").split("\\.", -1));
    return ((relation.hasAlias() || !relation.isTable())
            && relation.exposed().value().equalsIgnoreCase(name))
        || (!relation.name().isEmpty()
            && parts.size() > (relation.isTable() ? 1 : 0)
            && Catalog.matches(relation.name().parts(), parts));
  }

  /** The positions of the table names that an input's mark lists. */
  static List<Integer> tags(Relation relation) {
    return Stream.of(relation.mark().replace(BENEATH, "").split(","))
        .filter(tag -> !tag.isEmpty())
        .map(Integer::valueOf)
        .toList();
  }

  /** A name that finds this input: its table's, or else its alias. */
  public String name(Relation relation) {
    List<Integer> tags = tags(relation);
    return tags.isEmpty() || relation.mark().startsWith(BENEATH)
        ? relation.exposed().value()
        : names.get(tags.get(0));
  }

  String describe(Source source) {
    List<String> all = source.relations().stream().map(this::name).toList();
    return all.size() == 1 ? all.get(0) : "(" + String.join(" ", all) + ")";
  }

  /** The lower-case names of the tables beneath some inputs, as a plan's steps would give them. */
  Set<String> tables(List<Relation> relations) {
    return relations.stream()
        .flatMap(relation -> tree.reachedFrom(relation.span()).stream())
        .filter(Relation::isTable)
        .map(table -> Names.key(table.toString()))
        .collect(Collectors.toCollection(TreeSet::new));
  }

  /** The join that has the table on one side and {@code with} on the other, else the nearest. */
  Side join(String table, @Nullable String with) {
    if (with != null) {
      List<Relation> pair = meet(List.of(table, with));
      Joined join =
          pair.get(0).block().joinsAbove(pair.get(0)).stream()
              .filter(j -> j.relations().contains(pair.get(1)))
              .findFirst()
              .orElseThrow();
      return new Side(join, editable(pair.get(0)));
    }
    return nearest(find(table))
        .orElseThrow(
            () ->
                new RefusedException(
                    "there is no JOIN above %s. Tables that have one: %s."
                        .formatted(table, choices(joined()))));
  }

  private Optional<Side> nearest(Relation start) {
    return tree.path(start).stream()
        .filter(relation -> !relation.block().joins().isEmpty())
        .findFirst()
        .map(relation -> new Side(firstJoin(relation), editable(relation)));
  }

  /** Passes over each APPLY that the relation feeds, if there is a JOIN beyond. */
  private static Joined firstJoin(Relation relation) {
    List<Joined> above = relation.block().joinsAbove(relation);
    return above.stream()
        .filter(join -> !join.isApply() || join.right() == relation)
        .findFirst()
        .orElse(above.get(0));
  }

  /** The names of the inputs that are joined to another. */
  public List<String> joined() {
    return live.stream().filter(r -> !r.block().joins().isEmpty()).map(this::name).toList();
  }

  /** Each partial join order that starts with two inputs which a key links. */
  public List<String> linkedPairs() {
    List<String> orders = new ArrayList<>();
    for (Block block : tree.blocks()) {
      Conditions conditions = new Conditions(tree, block);
      block.joins().stream()
          .flatMap(join -> conditions.keys(join).stream())
          .map(key -> new JoinOrder.Pair(named(key.left()), named(key.right())))
          .forEach(order -> orders.add(order.toString()));
    }
    return orders;
  }

  private JoinOrder named(Tree.Bound column) {
    return new JoinOrder.Table(name(column.relation()));
  }

  static String choices(List<String> names) {
    return names.isEmpty() ? "none" : PlanText.list(names);
  }

  /** For each name, the input that holds it in the lowest FROM clause that has them all. */
  List<Relation> meet(List<String> given) {
    List<List<Relation>> paths = given.stream().map(name -> tree.path(find(name))).toList();
    for (Relation first : paths.get(0)) {
      List<Relation> found = new ArrayList<>();
      paths.forEach(
          path -> path.stream().filter(r -> r.block() == first.block()).forEach(found::add));
      if (found.size() < given.size()) {
        continue;
      }
      for (int i = 0; i < found.size(); i++) {
        int earlier = found.indexOf(found.get(i));
        if (earlier < i) {
          throw new RefusedException(
              "%s and %s are one input here. Inputs of this FROM clause: %s."
                  .formatted(
                      given.get(earlier),
                      given.get(i),
                      choices(first.block().relations().stream().map(this::name).toList())));
        }
      }
      editable(first);
      return found;
    }
    throw new RefusedException(
        "%s do not meet in one FROM clause. Tables that are joined: %s."
            .formatted(PlanText.list(given), choices(joined())));
  }

  /** PIVOT reads every column of all that stands before it, so none of that can change. */
  static Relation editable(Relation relation) {
    Span from = relation.block().fromClause();
    int word = from.find("PIVOT", "UNPIVOT", "TABLESAMPLE");
    if (word < from.to()) {
      throw new RefusedException(
          "the FROM clause has a " + from.tokens().get(word).upper() + ", so it stays as written.");
    }
    return relation;
  }

  /** Whether an input reads a column from outside itself. */
  boolean isCorrelated(Relation relation) {
    return tree.refs(relation.span()).stream()
        .flatMap(ref -> tree.owners(ref).stream())
        .anyMatch(owner -> !relation.span().contains(owner.span()));
  }

  /** Whether the text of a relation, or of a CTE beneath it, passes a test. */
  boolean any(Relation relation, Predicate<Span> test) {
    return test.test(relation.span())
        || tree.ctesUsedIn(relation.span()).stream().map(Tree.Cte::span).anyMatch(test);
  }

  /** The WITH clause that an input needs in a statement of its own. */
  String ctes(Relation relation) {
    List<Tree.Cte> used = tree.ctesUsedIn(relation.span());
    return used.isEmpty()
        ? ""
        : used.stream().map(c -> c.span().text()).collect(Collectors.joining(",\n", "WITH ", "\n"));
  }

  /** Changes that cut {@code dbo.t.c} to {@code t.c}, for when {@code t} becomes an alias. */
  Splices shorten(Relation relation) {
    Splices splices = new Splices();
    Stream.concat(
            uses(relation).stream().map(Ref::span),
            relation.block().items().stream().filter(i -> i.covers(relation)).map(i -> i.expr()))
        .filter(name -> name.size() > 3)
        .forEach(name -> splices.replace(name, name.drop(name.size() - 3).text()));
    return splices;
  }

  /** The references that may mean a column of a relation. */
  List<Ref> uses(Relation relation) {
    return tree.refs(relation.block().span()).stream()
        .filter(ref -> tree.owners(ref).contains(relation))
        .toList();
  }

  /** Advice for a refusal that may stem from columns of unknown tables; empty if there are none. */
  String unbound(Span span) {
    return tree.refs(span).stream()
        .filter(ref -> tree.owners(ref).size() > 1)
        .findFirst()
        .map(
            ref ->
                " It is not known which table has the column %s: qualify it, or give the tables' definitions."
                    .formatted(ref))
        .orElse("");
  }
}
