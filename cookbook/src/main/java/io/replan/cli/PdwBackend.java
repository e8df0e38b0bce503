package io.replan.cli;

import io.replan.Engine;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rows;
import io.replan.pdw.Geometry;
import io.replan.pdw.Pdw;
import io.replan.pdw.PdwPlan;
import io.replan.view.Picture;
import java.util.logging.LogManager;
import org.jspecify.annotations.Nullable;

/** PDW or Synapse: the server that the options name, or none for work on text alone. */
final class PdwBackend implements Backend<PdwPlan> {
  private final ServerOptions options;
  private final Console console;
  private final @Nullable Geometry geometry;
  private @Nullable Pdw client;

  PdwBackend(ServerOptions options, Console console) {
    this.options = options;
    this.console = console;
    this.geometry = options.tables == null ? null : Geometry.read(options.tables);
  }

  @Override
  public PdwPlan plan(Input input, Recipe recipe) {
    PdwPlan plan;
    if (input.kind() == Input.Kind.PDW_PLAN) {
      plan = PdwPlan.parse(input.text());
    } else {
      plan = options.pdw == null ? PdwPlan.ofSql(input.text()) : pdw().explain(input.text());
    }
    plan = options.product == null ? plan : plan.with(options.product);
    return (geometry == null ? plan : plan.with(geometry)).apply(recipe);
  }

  @Override
  public PdwPlan optimize(PdwPlan plan) {
    throw new RefusedException("--optimize is for Drill. For PDW, use replan tune --pdw URL.");
  }

  @Override
  public String submitForm(PdwPlan plan) {
    return options.pdw == null ? plan.toSql() : pdw().toSql(plan);
  }

  @Override
  public String sql(PdwPlan plan) {
    return submitForm(plan);
  }

  @Override
  public Rows run(PdwPlan plan) {
    return pdw().run(plan);
  }

  @Override
  public Rows run(String sql, Recipe recipe) {
    return pdw().run(sql, recipe);
  }

  @Override
  public Report analyze(PdwPlan plan) {
    return new Report(pdw().measure(plan), Picture.of(plan));
  }

  @Override
  public Engine engine() {
    return pdw();
  }

  private Pdw pdw() {
    if (options.pdw == null) {
      throw new ReplanException("running T-SQL needs a server. Give --pdw JDBC_URL.");
    }
    if (client == null) {
      // The driver logs its failures through the JDK, as well as throwing them.
      LogManager.getLogManager().reset();
      Pdw pdw = Pdw.at(options.pdw, console.variable("REPLAN_PDW_PASSWORD").orElse(null));
      pdw = options.product == null ? pdw : pdw.with(options.product);
      client = options.timeout == null ? pdw : pdw.timeout(options.timeout);
    }
    return client;
  }
}
