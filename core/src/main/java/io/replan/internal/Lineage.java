package io.replan.internal;

import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Follows columns back to the tables that they come from. */
public final class Lineage {
  /** A column as a table gives it. */
  public record Source(Op.Scan scan, Column column) {
    @Override
    public boolean equals(@Nullable Object other) {
      return other instanceof Source source && source.column == column;
    }

    @Override
    public int hashCode() {
      return column.hashCode();
    }

    @Override
    public String toString() {
      return scan.name() + "." + column.name();
    }
  }

  private final Map<Column, Op.Scan> scans = new HashMap<>();
  private final Map<Column, List<Expr>> definitions = new HashMap<>();
  private final Map<Column, Set<Source>> known = new HashMap<>();

  public Lineage(Op root) {
    for (Op op : root.find(Op.class)) {
      if (op instanceof Op.Scan scan) {
        scan.outputs().forEach(column -> scans.put(column, scan));
      } else if (op instanceof Op.SetOp set) {
        for (Op branch : set.branches()) {
          List<Column> columns = branch.columns();
          for (int i = 0; i < Math.min(columns.size(), set.outputs().size()); i++) {
            definitions
                .computeIfAbsent(set.outputs().get(i), c -> new ArrayList<>())
                .add(columns.get(i).ref());
          }
        }
      }
      Exprs.definitions(OpParts.items(op))
          .forEach((column, expr) -> definitions.put(column, List.of(expr)));
    }
  }

  /** The scan that gives this very column, if one does. */
  public Op.@Nullable Scan scan(Column column) {
    return scans.get(column);
  }

  /** How a column is computed: one expression, or one for each branch of a set operation. */
  public List<Expr> definitions(Column column) {
    return definitions.getOrDefault(column, List.of());
  }

  public Set<Source> sources(Column column) {
    Set<Source> found = known.get(column);
    if (found == null) {
      found = new LinkedHashSet<>();
      known.put(column, found);
      Op.Scan scan = scans.get(column);
      if (scan != null) {
        found.add(new Source(scan, column));
      }
      for (Column input : Exprs.columns(definitions(column))) {
        found.addAll(sources(input));
      }
    }
    return found;
  }
}
