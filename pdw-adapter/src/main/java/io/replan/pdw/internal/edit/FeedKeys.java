package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.internal.Step;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Risk;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Splices;
import io.replan.pdw.internal.sql.Tokens;
import io.replan.pdw.internal.sql.Tree;
import io.replan.pdw.internal.sql.Tree.Equality;
import java.util.ArrayList;
import java.util.List;

/**
 * Adds {@code to.key IN (...)} beside each equality with {@code from}. The equality implies it, as
 * long as the list holds every key of {@code from} that can reach the result.
 */
final class FeedKeys {
  static final String MARK = "keys";

  private FeedKeys() {}

  static Draft apply(Draft draft, Step step) {
    Tree tree = draft.tree();
    Inputs inputs = draft.inputs();
    List<Relation> pair = inputs.meet(List.of(step.get("from"), step.get("to")));
    Relation from = pair.get(0);
    Relation to = pair.get(1);
    Conditions conditions = new Conditions(tree, from.block());
    List<Equality> keys =
        conditions.keys(from).stream().filter(key -> key.right().relation() == to).toList();
    Joined join = inputs.join(step.get("from"), step.get("to")).join();
    if (keys.isEmpty()) {
      List<String> partners =
          conditions.keys(to).stream()
              .map(k -> inputs.name(k.right().relation()))
              .distinct()
              .toList();
      throw new RefusedException(
          "no equality of columns joins %s with %s. Tables that can feed it: %s.%s"
              .formatted(
                  inputs.name(from),
                  inputs.name(to),
                  Inputs.choices(partners),
                  inputs.unbound(from.block().span())));
    } else if (keys.stream().allMatch(key -> isPreserved(to, key, conditions))) {
      throw new RefusedException(
          "%s is a preserved side of the %s join, so its rows are needed whatever their keys."
              .formatted(inputs.name(to), join.kind()));
    } else if (inputs.isCorrelated(from) || inputs.any(from, text -> !Risk.isRepeatable(text))) {
      throw new RefusedException(
          inputs.name(from)
              + " may give other rows when it runs by itself, ahead of the statement.");
    }
    Draft result = draft;
    Splices splices = new Splices();
    for (Equality key : keys) {
      if (isPreserved(to, key, conditions)) {
        continue;
      }
      String mark = Tokens.mark(MARK + result.preludes().size());
      splices.after(key.span(), " AND " + key.right().sql() + " IN (NULL" + mark + ")");
      String type = tree.type(key.right()).orElse("");
      result = result.then(new Prelude.Feed(step.toString(), query(inputs, conditions, key), type));
      if (type.isEmpty() || Table.baseType(type).endsWith("CHAR")) {
        result = result.note(StatementHints.STRINGS);
      }
    }
    String obstacle =
        StatementHints.obstacle(draft, to)
            .map(why -> "Pushing the keys down " + why + ".")
            .orElse("");
    return (obstacle.isEmpty() ? result : result.note(obstacle))
        .with(splices)
        .note(
            "Keys are fetched at each run, just before the statement. Past %d keys the list is left out."
                .formatted(KeyList.MAX_KEYS))
        .request(step, List.of());
  }

  private static boolean isPreserved(Relation to, Equality key, Conditions conditions) {
    return to.block().joinsAbove(to).stream()
        .anyMatch(join -> conditions.of(join).contains(key.span()) && join.preserves(to));
  }

  private static String query(Inputs inputs, Conditions conditions, Equality key) {
    Relation from = key.left().relation();
    List<Span> filters = conditions.filters(from);
    List<String> tests = new ArrayList<>(filters.stream().map(Span::text).toList());
    tests.add(key.left().sql() + " IS NOT NULL");
    return "%sSELECT DISTINCT TOP %d %s FROM %s WHERE %s"
        .formatted(
            inputs.ctes(from),
            KeyList.MAX_KEYS + 1,
            key.left().sql(),
            from.span().text(),
            FromClause.and(filters, tests));
  }
}
