package io.replan.drill.internal.tuning;

import io.replan.Rows;
import io.replan.Statistic;
import io.replan.drill.internal.DrillProbe;
import io.replan.drill.internal.RightJoins;
import io.replan.drill.internal.Session;
import io.replan.drill.internal.State;
import io.replan.drill.internal.json.Pops;
import io.replan.drill.internal.json.Scans;
import io.replan.drill.internal.physical.Layout;
import io.replan.drill.internal.physical.Logical;
import io.replan.internal.optimize.Catalog;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.NativeFields;
import io.replan.model.Op;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/** What the optimizer learns from a Drill plan and, if there is one, from its server. */
public final class DrillCatalog implements Catalog {
  /** Drill takes a row of a text or JSON file as 1,024 bytes; about 100 is nearer. */
  private static final int ROWS_FOR_EACH_GUESSED = 10;

  private record Memory(Map<String, Object> facts) {}

  private final State state;
  private final Logical logical;
  private final DrillProbe probe;
  private final Map<NativeFields, Memory> memories = new IdentityHashMap<>();

  public DrillCatalog(State state, Logical logical) {
    this.state = state;
    this.logical = logical;
    this.probe = new DrillProbe(state, logical);
  }

  @Override
  public Optional<String> type(Op.Scan scan, Expr.Ref column) {
    return probe.type(scan, column);
  }

  @Override
  public Optional<Op.Scan> together(Op.Scan first, Op.Scan second) {
    return probe.together(first, second);
  }

  @Override
  public Rows run(Op query) {
    return probe.run(query);
  }

  @Override
  public Statistic tableRows(Op.Scan scan) {
    String pop = Pops.of(scan);
    boolean counted = pop.matches("parquet-scan|Values|(metadata-)?direct-scan");
    return new Statistic(
        scan.name(),
        Math.max(1, scan.meta().rows()) * (pop.equals("fs-scan") ? ROWS_FOR_EACH_GUESSED : 1),
        counted ? Statistic.Source.METADATA : Statistic.Source.GUESS);
  }

  @Override
  public boolean isParallel(Op.Scan scan) {
    return state.layout().isParallel(scan);
  }

  @Override
  public boolean isText(Op.Scan scan, Column column) {
    return Scans.isText(scan)
        || Scans.declaredType(scan, column.name()).filter("VARCHAR"::equals).isPresent();
  }

  @Override
  public boolean canBuildOnPreserved() {
    return !RightJoins.loseRows(state.origin().session());
  }

  @Override
  public int threads() {
    Session session = state.origin().session();
    String width =
        state
            .options()
            .getOrDefault(
                Layout.WIDTH, session == null ? "" : session.server().option(Layout.WIDTH));
    // Left at 0, the width follows the processors, which a client cannot see.
    int perNode = width.matches("[1-9]\\d{0,3}") ? Integer.parseInt(width) : 2;
    return perNode * (session == null ? 1 : session.server().nodes());
  }

  @Override
  public Optional<Rows> sample(Op query) {
    Layout serial = new Layout(state.layout().sliceTarget(), false, true);
    return state.origin().session() == null
        ? Optional.empty()
        : Optional.of(new DrillProbe(state.withLayout(serial), logical).run(query));
  }

  @Override
  public Map<String, Object> memory(Op.Scan scan) {
    Session session = state.origin().session();
    Supplier<Memory> empty = () -> new Memory(new ConcurrentHashMap<>());
    return memories
        .computeIfAbsent(
            scan.meta().fields(),
            fields ->
                session == null
                    ? empty.get()
                    : session
                        .server()
                        .cached(List.of("samples", DrillProbe.identity(scan)), Memory.class, empty))
        .facts();
  }
}
