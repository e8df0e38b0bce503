package io.replan.internal;

import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.stream.Collectors;

/** Writes operators for people to read. No native field is shown, and so no secret. */
public final class PlanText {
  private static final int WIDTH = 200;
  private static final int DEEPEST_INDENT = 160;

  private PlanText() {}

  /** The tree, one line for each operator, from the top down. */
  public static String tree(Op root) {
    return tree(root, op -> op.meta().rows() < 0 ? "" : "~" + count(op.meta().rows()) + " rows");
  }

  /** The tree, with a remark after each operator. */
  public static String tree(Op root, Function<Op, String> remark) {
    record Line(Op op, String lead, String indent) {}
    StringJoiner text = new StringJoiner("\n");
    Deque<Line> pending = new ArrayDeque<>(List.of(new Line(root, "", "")));
    while (!pending.isEmpty()) {
      Line line = pending.pop();
      String note = remark.apply(line.op());
      String id = line.op().id();
      text.add(
          (id.isEmpty() ? "" : id + "  ")
              + line.lead()
              + shorten(describe(line.op()))
              + (note.isEmpty() ? "" : "  (" + note + ")"));
      List<Op> inputs = line.op().inputs();
      boolean fork = inputs.size() > 1;
      String indent =
          line.indent().length() > DEEPEST_INDENT ? line.indent().substring(3) : line.indent();
      for (int i = inputs.size() - 1; i >= 0; i--) {
        boolean last = i == inputs.size() - 1;
        pending.push(
            fork
                ? new Line(
                    inputs.get(i), indent + (last ? "`- " : "|- "), indent + (last ? "   " : "|  "))
                : new Line(inputs.get(i), indent, indent));
      }
    }
    return text.toString();
  }

  public static String count(double number) {
    return String.format(Locale.ROOT, "%,d", Math.round(number));
  }

  private static String shorten(String text) {
    String line = text.replace("\n", "\\n").replace("\r", "\\r");
    return line.length() <= WIDTH ? line : line.substring(0, WIDTH - 4) + " ...";
  }

  /** What kind of operator this is, in a word or three. */
  public static String kind(Op op) {
    if (op instanceof Op.Join o) {
      return Units.words(o.strategy().method())
          + (o.kind() == Op.Join.Kind.INNER ? "" : " " + Units.words(o.kind()))
          + " join";
    } else if (op instanceof Op.Aggregate o) {
      return (o.phase() == Op.Aggregate.Phase.PARTIAL ? "partial " : "")
          + (o.sorted() ? "streaming" : "hash")
          + " aggregate";
    } else if (op instanceof Op.SetOp o) {
      return Units.words(o.kind()) + (o.all() ? " all" : "");
    } else if (op instanceof Op.Exchange o) {
      return Units.words(o.kind()) + " exchange";
    } else if (op instanceof Op.Passthrough o) {
      return o.kind().replace('-', ' ');
    }
    return op instanceof Op.Opaque o
        ? o.kind()
        : op.getClass().getSimpleName().toLowerCase(Locale.ROOT);
  }

  /** One operator in full, without its id, its estimate or its inputs. */
  public static String describe(Op op) {
    String detail = detail(op);
    return detail.isEmpty() ? kind(op) : kind(op) + " " + detail;
  }

  private static String detail(Op op) {
    if (op instanceof Op.Scan o) {
      return o.name() + " " + o.outputs();
    } else if (op instanceof Op.Filter o) {
      return o.condition().toString();
    } else if (op instanceof Op.Project o) {
      return list(o.items());
    } else if (op instanceof Op.Join o) {
      List<Object> parts = new ArrayList<>(o.keys());
      if (!o.residual().equals(Expr.TRUE)) {
        parts.add(o.keys().isEmpty() ? o.residual() : "(" + o.residual() + ")");
      }
      return parts.isEmpty()
          ? ""
          : "on " + parts.stream().map(Object::toString).collect(Collectors.joining(" and "));
    } else if (op instanceof Op.Aggregate o) {
      return (list(o.calls()) + (o.keys().isEmpty() ? "" : " by " + list(o.keys()))).strip();
    } else if (op instanceof Op.Sort o) {
      return (o.top() < 0 ? "" : "top " + o.top() + " ") + "by " + list(o.keys());
    } else if (op instanceof Op.Limit o) {
      return (o.count() < 0 ? "all" : o.count()) + (o.offset() > 0 ? " offset " + o.offset() : "");
    } else if (op instanceof Op.Window o) {
      return list(o.calls())
          + (o.partition().isEmpty() ? "" : " partition by " + list(o.partition()))
          + (o.order().isEmpty() ? "" : " order by " + list(o.order()));
    } else if (op instanceof Op.Exchange o) {
      Expr hash = Exprs.hash(o).orElse(null);
      return ((hash == null ? "" : "on " + list(hash.columns()))
              + (o.order().isEmpty() ? "" : " by " + list(o.order())))
          .strip();
    }
    return "";
  }

  /** An operator as a message names it: "the hash left join at 02-05". */
  public static String place(Op op) {
    return "the " + kind(op) + (op.id().isEmpty() ? "" : " at " + op.id());
  }

  public static String list(Collection<?> parts) {
    return parts.stream().map(Object::toString).collect(Collectors.joining(", "));
  }
}
