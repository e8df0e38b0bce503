package io.replan.drill.internal;

import com.fasterxml.jackson.databind.JsonNode;
import io.replan.QueryFailedException;
import io.replan.Rows;
import io.replan.drill.internal.json.Pops;
import io.replan.drill.internal.json.ResultProject;
import io.replan.drill.internal.json.Scans;
import io.replan.drill.internal.physical.Enforcer;
import io.replan.drill.internal.physical.Layout;
import io.replan.drill.internal.physical.Logical;
import io.replan.internal.Ops;
import io.replan.internal.rewrite.DropUnusedColumns;
import io.replan.internal.rewrite.Probe;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.Op;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Runs small pieces of a plan on the server that it came from. */
public final class DrillProbe implements Probe {
  private final State state;
  private final Logical logical;

  public DrillProbe(State state, Logical logical) {
    this.state = state;
    this.logical = logical;
  }

  @Override
  public Optional<String> type(Op.Scan scan, Expr.Ref column) {
    boolean member = column.column().isStar() && !column.path().isEmpty();
    String name = member ? column.path().get(0).toString() : column.column().name();
    Optional<String> declared =
        column.path().size() == (member ? 1 : 0)
            ? Scans.declaredType(scan, name)
            : Optional.empty();
    Session session = state.origin().session();
    if (declared.isPresent() || Scans.isText(scan)) {
      return declared.or(() -> Optional.of("VARCHAR"));
    } else if (session == null) {
      return Optional.empty();
    }
    List<Object> key = List.of("type", identity(scan), column.toString(), state.options());
    String type = session.server().cached(key, String.class, () -> firstRowType(scan, column));
    // In a file, INT is what Drill says of a column that it has seen no value of.
    return type.isEmpty() || (type.equals("INT") && Pops.of(scan).equals("fs-scan"))
        ? Optional.empty()
        : Optional.of(type);
  }

  /** Equal for two scans of the same files, or of the same SQL, with the same row estimate. */
  public static Object identity(Op.Scan scan) {
    JsonNode fields = scan.meta().fields().reveal();
    return List.of(
        scan.location(),
        scan.table(),
        Scans.files(scan).stream().sorted().toList().hashCode(),
        scan.meta().rows(),
        Stream.of("format", "sql", "config", "content")
            .map(field -> fields.path(field).hashCode())
            .toList());
  }

  private String firstRowType(Op.Scan scan, Expr.Ref column) {
    Op first =
        new Op.Limit(
            Meta.NEW,
            new Op.Project(Meta.NEW, scan, List.of(Item.of(new Column("value"), column))),
            0,
            1);
    try (Rows rows = run(first)) {
      return rows.fields().isEmpty() ? "" : rows.fields().get(0).type().replaceFirst("\\(.*", "");
    } catch (QueryFailedException e) {
      return "";
    }
  }

  @Override
  public Optional<Op.Scan> together(Op.Scan first, Op.Scan second) {
    return Scans.together(first, second);
  }

  @Override
  public Rows run(Op query) {
    Session session = state.origin().server("this");
    Op screen =
        DropUnusedColumns.apply(
            new Op.Screen(Meta.NEW, ResultProject.mark(Ops.project(query, query.columns()))));
    Layout layout = new Layout(state.layout().sliceTarget(), false, state.layout().oneThread());
    return Runner.submit(session, state.withRoot(Enforcer.enforce(screen, logical, layout)));
  }
}
