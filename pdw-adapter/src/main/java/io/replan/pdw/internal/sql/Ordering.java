package io.replan.pdw.internal.sql;

import io.replan.internal.compare.ResultOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.Set;

/** Reads what a statement promises about the order and the choice of its rows. */
public final class Ordering {
  private Ordering() {}

  public static ResultOrder of(Optional<Tree> statement) {
    return statement.map(Ordering::of).orElse(ResultOrder.NONE);
  }

  private static ResultOrder of(Tree tree) {
    Span clause =
        tree.top() instanceof Block block && !block.orderBy().isEmpty()
            ? block.orderBy()
            : Block.clause(Statement.query(tree.statement()), "ORDER", 2);
    List<Span> entries = clause.split();
    List<Integer> keys = new ArrayList<>();
    for (Span entry : entries) {
      int position = position(tree, Tree.sortKey(entry));
      if (position < 0) {
        break;
      }
      keys.add(position);
    }
    Span count = clause.with(clause.find("FETCH") + 2, clause.to());
    Span limit =
        count.isEmpty() && tree.top() instanceof Block block
            ? block.top().unwrap()
            : count.with(count.from(), count.from() + Math.min(1, count.size()));
    boolean exact =
        limit.toString().matches("\\d{1,18}") && !tree.top().span().has(Set.of("PERCENT"));
    return new ResultOrder(
        keys,
        keys.size() < entries.size(),
        limit.isEmpty()
            ? OptionalLong.empty()
            : OptionalLong.of(exact ? Long.parseLong(limit.toString()) : 0),
        clause.drop(1).find("OFFSET") < clause.to());
  }

  /** Where a sort key is in the output; -1 if it is not, or lies behind a star. */
  private static int position(Tree tree, Span key) {
    if (key.toString().matches("\\d{1,4}")) {
      return Integer.parseInt(key.toString()) - 1;
    }
    List<Block.Item> items =
        tree.top().blocks().get(0).items().stream().takeWhile(item -> !item.isStar()).toList();
    int same = -1;
    for (int i = 0; i < items.size(); i++) {
      Block.Item item = items.get(i);
      if (key.size() == 1 && item.name().equalsIgnoreCase(key.at(0).value())) {
        return i;
      } else if (item.expr().unwrap().toString().equalsIgnoreCase(key.toString())
          || tree.column(key)
              .filter(
                  k ->
                      tree.column(item.expr())
                          .filter(c -> c.is(k.relation(), k.column()))
                          .isPresent())
              .isPresent()) {
        same = i;
      }
    }
    return same;
  }
}
