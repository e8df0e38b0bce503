package io.replan.internal.rewrite;

import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.Tables;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Cuts a table by a second read of a table, or of a join, that it is joined with higher up. */
public final class PushJoin {
  private PushJoin() {}

  public static Op apply(Op root, String from, String to, @Nullable String with, Types types) {
    Op.Scan source = Tables.scan(root, from);
    KeyLink link =
        KeyLink.between(root, from, to, types)
            .narrowedTo(with == null ? source : Tables.join(root, from, with).join(), types);
    for (Op op : Ops.path(root, link.target())) {
      if (op instanceof Op.Join join
          && join.kind() == Op.Join.Kind.SEMI
          && Tables.names(join.right()).stream()
              .anyMatch(name -> name.startsWith(source.name() + "@"))
          && join.keys().get(0).left().equals(link.keys().get(0).left())) {
        return root;
      }
    }
    Map<Column, Column> copies = new HashMap<>();
    Op keys =
        Ops.project(
            link.repeatableSource(),
            Exprs.columns(link.keys().stream().map(Op.Join.Key::right).toList()));
    Op copy =
        DropUnusedColumns.apply(
                new Op.Screen(Meta.NEW, Ops.copy(keys, new HashSet<>(Tables.names(root)), copies)))
            .inputs()
            .get(0);
    List<Op.Join.Key> pairs =
        link.keys().stream()
            .map(
                key ->
                    new Op.Join.Key(
                        key.left(),
                        Exprs.rename(key.right(), c -> copies.getOrDefault(c, c)),
                        false))
            .toList();
    return Ops.replace(
        root,
        link.target(),
        new Op.Join(
            Meta.NEW,
            link.target(),
            copy,
            Op.Join.Kind.SEMI,
            pairs,
            Expr.TRUE,
            Op.Join.Strategy.HASH));
  }
}
