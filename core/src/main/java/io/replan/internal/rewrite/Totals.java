package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

/**
 * Aggregates with no keys over one read of some tables, each over the rows that meet conditions of
 * its own. All is said in the tables' columns.
 *
 * @param tables scans and the inner joins between them, with no condition but the keys
 */
record Totals(Op tables, List<Part> parts) {
  record Part(List<Expr> conditions, List<Item> calls) {
    Part map(UnaryOperator<Expr> edit) {
      return new Part(
          conditions.stream().map(edit).toList(),
          calls.stream().map(call -> call.withExpr(edit.apply(call.expr()))).toList());
    }
  }

  /** Empty unless the aggregate's conditions and keys may be shown further rows. */
  static Optional<Totals> of(Op.Aggregate aggregate, Safety safety) {
    if (!aggregate.keys().isEmpty()
        || !Safety.isRepeatable(aggregate)
        || !aggregate.calls().stream().allMatch(call -> skipsNull(call.expr()))) {
      return Optional.empty();
    }
    Reader reader = new Reader(safety);
    Op tables = reader.read(aggregate.input());
    Part part = new Part(reader.conditions, aggregate.calls()).map(reader::inline);
    return reader.possible ? Optional.of(new Totals(tables, List.of(part))) : Optional.empty();
  }

  private static boolean skipsNull(Expr call) {
    return Exprs.merger(call).isPresent() && call.operands().size() == 1;
  }

  /** Both from one read, if they join the same tables by the same keys. */
  Optional<Totals> with(Totals other, Probe probe) {
    List<Op.Scan> unpaired = new ArrayList<>(other.tables.find(Op.Scan.class));
    Map<Op, Op> widened = new IdentityHashMap<>();
    Map<Column, Column> same = new HashMap<>();
    for (Op.Scan scan : tables.find(Op.Scan.class)) {
      for (int i = 0; i < unpaired.size() && !widened.containsKey(scan); i++) {
        Optional<Op.Scan> both = probe.together(scan, unpaired.get(i));
        if (both.isPresent()) {
          widened.put(scan, both.get());
          unpaired.remove(i).outputs().forEach(c -> same.put(c, both.get().column(c.name())));
        }
      }
      if (!widened.containsKey(scan)) {
        return Optional.empty();
      }
    }
    UnaryOperator<Expr> renamed = expr -> Exprs.rename(expr, c -> same.getOrDefault(c, c));
    if (!unpaired.isEmpty() || !keys(renamed).equals(other.keys(renamed))) {
      return Optional.empty();
    }
    return Optional.of(
        new Totals(
            tables.transform(op -> widened.getOrDefault(op, op)),
            Ops.concat(parts, other.parts.stream().map(part -> part.map(renamed)).toList())));
  }

  private Set<Op.Join.Key> keys(UnaryOperator<Expr> renamed) {
    return tables.find(Op.Join.class).stream()
        .flatMap(join -> join.keys().stream())
        .map(k -> new Op.Join.Key(renamed.apply(k.left()), renamed.apply(k.right()), k.nullSafe()))
        .<Op.Join.Key>mapMulti((key, both) -> List.of(key, key.swapped()).forEach(both))
        .collect(Collectors.toSet());
  }

  /**
   * Groups the rows by the conditions that they meet, and then adds up each part's groups. That is
   * several times faster than hiding other parts' rows from each call.
   */
  Op.Aggregate build(Op.Aggregate like, Probe probe) {
    Safety safety = new Safety(new Types(tables, probe));
    Set<Expr> shared = new LinkedHashSet<>(parts.get(0).conditions());
    parts.forEach(part -> shared.retainAll(part.conditions()));
    Outputs rowValues = new Outputs("$v");
    Outputs partials = new Outputs("$p");
    Outputs groupValues = new Outputs("$g");
    Set<Expr> masks = new LinkedHashSet<>();
    List<Item> calls = new ArrayList<>();
    for (Part part : parts) {
      Expr mask = Exprs.and(part.conditions().stream().filter(c -> !shared.contains(c)).toList());
      masks.add(mask);
      Expr key = mask.equals(Expr.TRUE) ? mask : rowValues.of(mask);
      for (Item call : part.calls()) {
        Expr shield = safety.isSafeAggregate(call.expr()) ? Expr.TRUE : mask;
        Expr partial = partials.of(call.expr().mapOperands(e -> rowValues.of(where(shield, e))));
        String merger = Exprs.merger(call.expr()).orElseThrow();
        calls.add(call.withExpr(Expr.call(merger, groupValues.of(where(key, partial)))));
      }
    }
    if (!masks.remove(Expr.TRUE)) {
      shared.add(Exprs.or(masks));
    }
    Op rows = rowValues.project(PushFilters.apply(Ops.filter(tables, shared), safety));
    List<Item> keys = masks.stream().map(mask -> Item.of(rowValues.of(mask).column())).toList();
    Op groups =
        new Op.Aggregate(
            Meta.NEW, rows, keys, partials.items(), keys.isEmpty(), Op.Aggregate.Phase.BOTH);
    return new Op.Aggregate(
        like.meta(),
        groupValues.project(groups),
        List.of(),
        calls,
        like.sorted(),
        Op.Aggregate.Phase.SINGLE);
  }

  private static Expr where(Expr condition, Expr value) {
    return condition.equals(Expr.TRUE) ? value : Expr.call("if", condition, value, Expr.NULL);
  }

  /** The outputs of a new operator, which computes each expression once. */
  private static final class Outputs {
    private final Map<Expr, Item> items = new LinkedHashMap<>();
    private final String prefix;

    Outputs(String prefix) {
      this.prefix = prefix;
    }

    Expr.Ref of(Expr expr) {
      return items
          .computeIfAbsent(expr, e -> Item.of(new Column(prefix + items.size()), e))
          .column()
          .ref();
    }

    List<Item> items() {
      return List.copyOf(items.values());
    }

    Op project(Op input) {
      return new Op.Project(Meta.NEW, input, items());
    }
  }

  /** Takes the filters and projects out of an aggregate's input. */
  private static final class Reader {
    private static final int MOST_GROWTH = 1000;

    private final Safety safety;
    private final Map<Column, Expr> definitions = new HashMap<>();
    private final List<Expr> conditions = new ArrayList<>();
    private boolean possible = true;

    Reader(Safety safety) {
      this.safety = safety;
    }

    Expr inline(Expr expr) {
      Optional<Expr> inlined = Exprs.inline(expr, definitions);
      // Each use repeats a definition, so a chain of them could grow without bound.
      possible &= inlined.filter(e -> size(e) <= size(expr) + MOST_GROWTH).isPresent();
      // Drill parses into maps and arrays only at the top of an expression.
      possible &=
          !Exprs.any(expr, e -> e instanceof Expr.Call c && c.name().matches("(?i)convert_from.*"));
      return possible ? inlined.orElseThrow() : expr;
    }

    private static int size(Expr expr) {
      return 1 + expr.operands().stream().mapToInt(Reader::size).sum();
    }

    Op read(Op op) {
      if (op instanceof Op.Project project) {
        Op input = read(project.input());
        Exprs.definitions(project.items()).forEach((c, expr) -> definitions.put(c, inline(expr)));
        return input;
      } else if (op instanceof Op.Filter filter) {
        Op input = read(filter.input());
        add(filter.condition(), Ops.producer(filter.input()) instanceof Op.Scan);
        return input;
      } else if (op instanceof Op.Join join && join.kind() == Op.Join.Kind.INNER) {
        return join(join, read(join.left()), read(join.right()));
      }
      possible &= op instanceof Op.Scan;
      return op;
    }

    private Op join(Op.Join join, Op left, Op right) {
      List<Op.Join.Key> keys =
          join.keys().stream()
              .map(key -> new Op.Join.Key(inline(key.left()), inline(key.right()), key.nullSafe()))
              .toList();
      possible &=
          !keys.isEmpty()
              && keys.stream()
                  .allMatch(key -> key.left().asColumn() != null && key.right().asColumn() != null);
      add(join.residual(), false);
      return new Op.Join(Meta.NEW, left, right, join.kind(), keys, Expr.TRUE, join.strategy());
    }

    /** A condition stays in one piece, as one part may guard another. */
    private void add(Expr condition, boolean sawAllRows) {
      Expr inlined = inline(condition);
      possible &= sawAllRows || safety.isSafe(inlined);
      // A filter takes a number for a condition, and an IF does not.
      possible &= !(inlined instanceof Expr.Ref) || safety.types().of(inlined).equals("BIT");
      if (!inlined.equals(Expr.TRUE)) {
        conditions.add(inlined);
      }
    }
  }
}
