package io.replan.pdw.internal.sql;

import io.replan.ReplanException;
import io.replan.model.Op;
import io.replan.model.Op.Join.Kind;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import net.sf.jsqlparser.parser.Node;
import net.sf.jsqlparser.schema.Column;
import net.sf.jsqlparser.schema.Table;
import net.sf.jsqlparser.statement.select.ExceptOp;
import net.sf.jsqlparser.statement.select.FromItem;
import net.sf.jsqlparser.statement.select.IntersectOp;
import net.sf.jsqlparser.statement.select.Join;
import net.sf.jsqlparser.statement.select.ParenthesedFromItem;
import net.sf.jsqlparser.statement.select.ParenthesedSelect;
import net.sf.jsqlparser.statement.select.PlainSelect;
import net.sf.jsqlparser.statement.select.Select;
import net.sf.jsqlparser.statement.select.SelectItem;
import net.sf.jsqlparser.statement.select.SetOperation;
import net.sf.jsqlparser.statement.select.SetOperationList;
import net.sf.jsqlparser.statement.select.UnionOp;
import net.sf.jsqlparser.statement.select.Values;
import net.sf.jsqlparser.statement.select.WithItem;
import org.jspecify.annotations.Nullable;

/** Turns JSqlParser's tree into blocks, joins and column references that know their place. */
final class QueryReader {
  private static final int MAX_RELATIONS = 1000;

  /** Functions whose first argument looks like a column and is not one. */
  private static final Set<String> TAKES_KEYWORD =
      Set.of(
          ("DATEADD DATEDIFF DATEDIFF_BIG DATEPART DATENAME DATETRUNC DATE_BUCKET CONVERT"
                  + " TRY_CONVERT")
              .split(" "));

  final List<Block> blocks = new ArrayList<>();
  final List<Tree.Cte> ctes = new ArrayList<>();
  final NavigableMap<Integer, Ref> refs = new TreeMap<>();
  final Query top;

  private final Mask mask;
  private final Tokens tokens;
  private final Map<String, Tree.Cte> defined = new HashMap<>();
  private final Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
  private int relations;

  QueryReader(Span query) {
    mask = new Mask(query);
    tokens = query.tokens();
    int at = query.from() + 1;
    for (WithItem<?> item : orEmpty(mask.select().getWithItemsList())) {
      if (!(item.getParenthesedStatement() instanceof ParenthesedSelect body)) {
        throw tokens.error("a CTE that is not a SELECT", tokens.get(at).start());
      }
      Span span = query.with(at, mask.span(body).to());
      var cte = new Tree.Cte(span, names(span.inside(at + 1)), query(body, null, false));
      ctes.add(cte);
      defined.put(Names.key(span.at(0).value()), cte);
      at = span.to() + 1;
    }
    top = query(mask.select(), null, false);
  }

  private static <T> List<T> orEmpty(@Nullable List<T> list) {
    return Objects.requireNonNullElse(list, List.of());
  }

  private static List<String> names(Span list) {
    return list.split().stream().map(name -> name.last().value()).toList();
  }

  private Query query(Select select, @Nullable Block parent, boolean branch) {
    seen.add(select);
    if (select != mask.select() && !orEmpty(select.getWithItemsList()).isEmpty()) {
      throw new ReplanException("the T-SQL has a WITH inside a subquery");
    } else if (select instanceof ParenthesedSelect inner) {
      return query(inner.getSelect(), parent, false);
    } else if (select instanceof PlainSelect plain) {
      return block(plain, parent, branch);
    } else if (select instanceof SetOperationList list) {
      return compound(list, parent);
    }
    throw new ReplanException("the T-SQL has a query that is not a SELECT");
  }

  /** INTERSECT binds first; the others go from left to right. */
  private Query compound(SetOperationList list, @Nullable Block parent) {
    List<Query> terms = new ArrayList<>(List.of(query(list.getSelect(0), parent, true)));
    List<SetOperation> between = new ArrayList<>();
    for (int i = 0; i < list.getOperations().size(); i++) {
      Query next = query(list.getSelect(i + 1), parent, true);
      if (list.getOperation(i) instanceof IntersectOp) {
        terms.add(combine(terms.remove(terms.size() - 1), list.getOperation(i), next));
      } else {
        terms.add(next);
        between.add(list.getOperation(i));
      }
    }
    Query all = terms.get(0);
    for (int i = 0; i < between.size(); i++) {
      all = combine(all, between.get(i), terms.get(i + 1));
    }
    return all;
  }

  private static Query combine(Query left, SetOperation operation, Query right) {
    Op.SetOp.Kind kind =
        operation instanceof IntersectOp
            ? Op.SetOp.Kind.INTERSECT
            : operation instanceof ExceptOp ? Op.SetOp.Kind.EXCEPT : Op.SetOp.Kind.UNION;
    boolean all = operation instanceof UnionOp union && union.isAll();
    List<Query> branches =
        new ArrayList<>(
            left instanceof Query.Compound same && same.kind() == kind && same.all() == all
                ? same.branches()
                : List.of(left));
    branches.add(right);
    Span span = left.span().with(left.span().from(), right.span().to());
    return new Query.Compound(span, kind, all, branches);
  }

  /** The ORDER BY after a set operation's last branch is not that branch's own. */
  private Block block(PlainSelect select, @Nullable Block parent, boolean branch) {
    Span whole = mask.span(select);
    Span span = whole.with(whole.find("SELECT"), branch ? whole.find("ORDER") : whole.to());
    Block block =
        new Block(span, parent, select.getSelectItems().stream().map(this::item).toList());
    blocks.add(block);
    if (select.getFromItem() != null) {
      block.setFrom(chain(select.getFromItem(), orEmpty(select.getJoins()), block));
    }
    collect(select.getASTNode(), select, block);
    return block;
  }

  private Block.Item item(SelectItem<?> item) {
    Span span = mask.span(item);
    if (item.getAlias() != null) {
      int end = span.to() - (span.at(span.size() - 2).is("AS") ? 2 : 1);
      return new Block.Item(span.with(span.from(), end), span.last().value());
    } else if (span.at(1).is("=")) {
      return new Block.Item(span.drop(2), span.at(0).value());
    }
    Span inner = span.unwrap();
    boolean column = tokens.name(inner.from()).equals(inner) && !inner.last().is("*");
    return new Block.Item(span, column ? inner.last().value() : "");
  }

  /** Finds a block's own columns and the subqueries in its expressions. */
  private void collect(Node start, PlainSelect select, Block block) {
    Deque<Node> pending = new ArrayDeque<>(List.of(start));
    Span orderBy = block.orderBy();
    while (!pending.isEmpty()) {
      Node node = pending.pop();
      Object value = node.jjtGetValue();
      if (value instanceof Select inner && inner != select && !isValues(inner)) {
        if (!seen.contains(inner)) {
          block.subqueries().add(query(inner, block, false));
        }
        continue;
      }
      if (value instanceof Column) {
        Span name = tokens.name(mask.start(node));
        if (!name.isEmpty() && block.span().contains(name) && isColumn(name, block, orderBy)) {
          refs.put(name.from(), new Ref(name, block));
        }
      }
      for (int i = node.jjtGetNumChildren() - 1; i >= 0; i--) {
        pending.push(node.jjtGetChild(i));
      }
    }
  }

  private static boolean isValues(Select select) {
    return select instanceof Values
        || (select instanceof ParenthesedSelect inner && isValues(inner.getSelect()));
  }

  private boolean isColumn(Span name, Block block, Span orderBy) {
    int at = name.from();
    if (tokens.get(at - 1).is("(") && tokens.get(at - 2).in(TAKES_KEYWORD)) {
      return false;
    } else if (name.size() > 1) {
      return true;
    }
    boolean sortKey =
        orderBy.contains(name)
            && orderBy.split().stream().anyMatch(key -> Tree.sortKey(key).equals(name));
    return block.items().stream()
        .noneMatch(
            item ->
                item.name().equalsIgnoreCase(name.last().value())
                    && (sortKey || (item.expr().from() == at + 2 && tokens.get(at + 1).is("="))));
  }

  /** A comma binds last, and each ON closes the nearest JOIN that has none yet. */
  private Source chain(FromItem first, List<Join> joins, Block block) {
    Deque<Source> operands = new ArrayDeque<>(List.of(source(first, block)));
    Deque<Span> waiting = new ArrayDeque<>();
    for (Join join : joins) {
      Span whole = mask.span(join);
      Span item = mask.span(join.getFromItem());
      Span keywords = whole.with(whole.from(), item.from());
      Span none = whole.with(whole.to(), whole.to());
      if (join.isSimple()) {
        closeComma(operands, waiting);
      }
      operands.push(source(join.getFromItem(), block));
      waiting.push(keywords);
      if (keywords.at(0).is("CROSS") || keywords.last().is("APPLY")) {
        close(operands, waiting, none);
      }
      for (Span rest = whole.with(item.to(), whole.to()); !rest.isEmpty(); ) {
        if (!rest.at(0).is("ON") || waiting.isEmpty() || !waiting.peek().last().is("JOIN")) {
          throw tokens.error("a syntax error near " + rest.at(0).text(), rest.at(0).start());
        }
        int end = rest.drop(1).find("ON");
        close(operands, waiting, rest.with(rest.from() + 1, end));
        rest = rest.with(end, rest.to());
      }
    }
    closeComma(operands, waiting);
    return operands.pop();
  }

  private void closeComma(Deque<Source> operands, Deque<Span> waiting) {
    Span open = waiting.peek();
    if (open != null && !open.at(0).is(",")) {
      throw tokens.error("a JOIN with no ON", open.at(0).start());
    } else if (open != null) {
      close(operands, waiting, open.drop(1));
    }
  }

  private void close(Deque<Source> operands, Deque<Span> waiting, Span on) {
    Span keywords = waiting.pop();
    Kind kind =
        switch (keywords.at(0).upper()) {
          case "LEFT", "OUTER" -> Kind.LEFT;
          case "RIGHT" -> Kind.RIGHT;
          case "FULL" -> Kind.FULL;
          default -> Kind.INNER;
        };
    Source right = operands.pop();
    if (keywords.last().is("APPLY") && !(right instanceof Relation)) {
      throw tokens.error("an APPLY of a join", keywords.at(0).start());
    }
    operands.push(new Joined(operands.pop(), right, kind, keywords, on));
  }

  private Source source(FromItem item, Block block) {
    if (item instanceof ParenthesedFromItem group && item.getAlias() == null) {
      return chain(group.getFromItem(), orEmpty(group.getJoins()), block);
    } else if (++relations > MAX_RELATIONS) {
      throw new ReplanException("the T-SQL reads more than " + MAX_RELATIONS + " tables");
    }
    Span span = mask.span(item);
    Span name = item instanceof Table ? tokens.name(span.from()) : span.with(span.to(), span.to());
    if (item instanceof Table && name.isEmpty()) {
      throw tokens.error("no table's name, but " + span.at(0).text() + ",", span.at(0).start());
    }
    int at = name.isEmpty() ? tokens.skip(span.find("(")) : name.to();
    if (item.getPivot() != null || item.getUnPivot() != null) {
      return new Relation(
          block, span, span.drop(span.size()), span.drop(span.size() - 1), null, List.of());
    }
    at += tokens.get(at).is("AS") ? 1 : 0;
    Span alias = span.with(at, item.getAlias() == null ? at : at + 1);
    if (!alias.isEmpty() && !alias.at(0).isName()) {
      throw tokens.error("a syntax error near " + alias, alias.at(0).start());
    }
    Tree.Cte cte = name.size() == 1 ? defined.get(Names.key(name.last().value())) : null;
    if (cte != null) {
      return new Relation(block, span, name, alias, cte.query(), cte.columns());
    }
    Query query =
        item instanceof Select select && !isValues(select) ? query(select, block, false) : null;
    List<String> columns =
        name.isEmpty() && at + 1 < span.to() ? names(span.inside(at + 1)) : List.of();
    return new Relation(block, span, name, alias, query, columns);
  }
}
