package io.replan.internal;

import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import io.replan.model.SortKey;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Takes operators apart and puts them together, one case for each kind. */
public final class OpParts {
  private OpParts() {}

  public static Map<Column, String> names(Op op) {
    Map<Column, String> names = new LinkedHashMap<>();
    addNames(op, names);
    return names;
  }

  private static void addNames(Op op, Map<Column, String> names) {
    if (op instanceof Op.Scan scan) {
      scan.outputs().forEach(column -> names.put(column, column.name()));
    } else if (op instanceof Op.Opaque opaque) {
      opaque.outputs().forEach(column -> names.put(column, column.name()));
    } else if (op instanceof Op.SetOp set) {
      Iterator<String> first = set.branches().get(0).names().values().iterator();
      set.outputs().forEach(c -> names.put(c, first.hasNext() ? first.next() : c.name()));
    }
    for (Op input : passedOn(op)) {
      addNames(input, names);
    }
    items(op).forEach(item -> names.put(item.column(), item.name()));
  }

  /** The inputs whose columns an operator gives as they are, before any of its own. */
  static List<Op> passedOn(Op op) {
    if (op instanceof Op.Join join) {
      return join.kind().outputsRight() ? op.inputs() : List.of(join.left());
    }
    return op instanceof Op.Unary && !(op instanceof Op.Project || op instanceof Op.Aggregate)
        ? op.inputs()
        : List.of();
  }

  /** The outputs that an operator lists itself. */
  public static List<Item> items(Op op) {
    if (op instanceof Op.Project project) {
      return project.items();
    } else if (op instanceof Op.Aggregate aggregate) {
      return Ops.concat(aggregate.keys(), aggregate.calls());
    }
    return op instanceof Op.Window window ? window.calls() : List.of();
  }

  public static List<Expr> expressions(Op op) {
    List<Expr> found = new ArrayList<>();
    map(
        op,
        expr -> {
          found.add(expr);
          return expr;
        },
        UnaryOperator.identity());
    return found;
  }

  /** Replaces an operator's own expressions, and the columns that it lists as outputs. */
  public static Op map(Op op, UnaryOperator<Expr> exprs, UnaryOperator<Column> columns) {
    UnaryOperator<Item> item =
        i -> new Item(columns.apply(i.column()), exprs.apply(i.expr()), i.name());
    UnaryOperator<SortKey> key = k -> k.withExpr(exprs.apply(k.expr()));
    if (op instanceof Op.Scan o) {
      return o.withOutputs(each(o.outputs(), columns));
    } else if (op instanceof Op.Filter o) {
      return new Op.Filter(o.meta(), o.input(), exprs.apply(o.condition()));
    } else if (op instanceof Op.Project o) {
      return new Op.Project(o.meta(), o.input(), each(o.items(), item));
    } else if (op instanceof Op.Join o) {
      List<Op.Join.Key> keys =
          each(
              o.keys(),
              k -> new Op.Join.Key(exprs.apply(k.left()), exprs.apply(k.right()), k.nullSafe()));
      return new Op.Join(
          o.meta(), o.left(), o.right(), o.kind(), keys, exprs.apply(o.residual()), o.strategy());
    } else if (op instanceof Op.Aggregate o) {
      return new Op.Aggregate(
          o.meta(), o.input(), each(o.keys(), item), each(o.calls(), item), o.sorted(), o.phase());
    } else if (op instanceof Op.Sort o) {
      return new Op.Sort(o.meta(), o.input(), each(o.keys(), key), o.top());
    } else if (op instanceof Op.Window o) {
      return new Op.Window(
          o.meta(),
          o.input(),
          each(o.partition(), exprs),
          each(o.order(), key),
          each(o.calls(), item));
    } else if (op instanceof Op.SetOp o) {
      return new Op.SetOp(o.meta(), o.branches(), o.kind(), o.all(), each(o.outputs(), columns));
    } else if (op instanceof Op.Exchange o) {
      Expr hash = o.hash();
      return new Op.Exchange(
          o.meta(),
          o.input(),
          o.kind(),
          hash == null ? null : exprs.apply(hash),
          each(o.order(), key));
    } else if (op instanceof Op.Opaque o) {
      return new Op.Opaque(o.meta(), o.kind(), o.sources(), each(o.outputs(), columns), o.open());
    }
    return op;
  }

  public static Op copy(Op op, Meta meta, List<Op> inputs) {
    if (op instanceof Op.Scan o) {
      return new Op.Scan(
          meta, o.name(), o.location(), o.outputs(), o.open(), o.narrowable(), o.splits());
    } else if (op instanceof Op.Join o) {
      return new Op.Join(
          meta, inputs.get(0), inputs.get(1), o.kind(), o.keys(), o.residual(), o.strategy());
    } else if (op instanceof Op.SetOp o) {
      return new Op.SetOp(meta, inputs, o.kind(), o.all(), o.outputs());
    } else if (op instanceof Op.Opaque o) {
      return new Op.Opaque(meta, o.kind(), inputs, o.outputs(), o.open());
    }
    Op input = inputs.get(0);
    if (op instanceof Op.Filter o) {
      return new Op.Filter(meta, input, o.condition());
    } else if (op instanceof Op.Project o) {
      return new Op.Project(meta, input, o.items());
    } else if (op instanceof Op.Aggregate o) {
      return new Op.Aggregate(meta, input, o.keys(), o.calls(), o.sorted(), o.phase());
    } else if (op instanceof Op.Sort o) {
      return new Op.Sort(meta, input, o.keys(), o.top());
    } else if (op instanceof Op.Limit o) {
      return new Op.Limit(meta, input, o.offset(), o.count());
    } else if (op instanceof Op.Window o) {
      return new Op.Window(meta, input, o.partition(), o.order(), o.calls());
    } else if (op instanceof Op.Exchange o) {
      return new Op.Exchange(meta, input, o.kind(), o.hash(), o.order());
    } else if (op instanceof Op.Passthrough o) {
      return new Op.Passthrough(meta, input, o.kind());
    }
    return new Op.Screen(meta, input);
  }

  private static <T> List<T> each(List<T> list, UnaryOperator<T> edit) {
    List<T> edited = new ArrayList<>(list);
    edited.replaceAll(edit);
    return edited;
  }
}
