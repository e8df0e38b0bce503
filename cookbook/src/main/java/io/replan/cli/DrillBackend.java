package io.replan.cli;

import io.replan.Analysis;
import io.replan.Engine;
import io.replan.Recipe;
import io.replan.ReplanException;
import io.replan.Rows;
import io.replan.drill.Drill;
import io.replan.drill.DrillPlan;
import io.replan.internal.MaskedRecipe;
import io.replan.local.LocalDrill;
import io.replan.view.Picture;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The Drill that the options name, or a local one that starts when it is first needed. */
final class DrillBackend implements Backend<DrillPlan>, AutoCloseable {
  private static final String USER = "REPLAN_DRILL_USER";
  private static final String PASSWORD = "REPLAN_DRILL_PASSWORD";

  private final ServerOptions options;
  private final Console console;
  private @Nullable LocalDrill local;
  private @Nullable Drill client;

  DrillBackend(ServerOptions options, Console console) {
    this.options = options;
    this.console = console;
  }

  @Override
  public DrillPlan plan(Input input, Recipe recipe) {
    Recipe all = options.addTo(recipe);
    if (input.kind() == Input.Kind.QUERY) {
      return drill().explain(input.text(), all);
    }
    String text = input.text();
    return (options.drill == null ? DrillPlan.parse(text) : drill().parse(text)).apply(all);
  }

  @Override
  public DrillPlan optimize(DrillPlan plan) {
    DrillPlan best = plan.optimize();
    console.progress("The optimizer chose " + MaskedRecipe.line(best.recipe()));
    return best;
  }

  @Override
  public String submitForm(DrillPlan plan) {
    return plan.toJson();
  }

  @Override
  public String sql(DrillPlan plan) {
    return plan.toSql().toString();
  }

  @Override
  public Rows run(DrillPlan plan) {
    return drill().run(plan.snapshot());
  }

  @Override
  public Rows run(String sql, Recipe recipe) {
    return drill().run(sql, options.addTo(recipe));
  }

  @Override
  public Report analyze(DrillPlan plan) {
    Analysis analysis = drill().analyze(plan);
    return new Report(analysis, Picture.of(analysis));
  }

  @Override
  public Engine engine() {
    return drill();
  }

  private Drill drill() {
    if (client == null) {
      Drill drill =
          options.drill == null ? Drill.at(local().url()) : logIn(Drill.at(options.drill));
      drill = options.defaultSchema().map(drill::schema).orElse(drill);
      drill = options.timeout == null ? drill : drill.timeout(options.timeout);
      drill = options.secretsInProfiles ? drill.allowSecretsInProfiles() : drill;
      for (var option : options.addTo(Recipe.EMPTY).options().entrySet()) {
        drill = drill.option(option.getKey(), option.getValue());
      }
      client = drill;
    }
    return client;
  }

  private LocalDrill local() {
    if (local == null) {
      LocalDrill.Builder builder = LocalDrill.builder();
      options.workspaces.forEach(builder::workspace);
      local = builder.start();
    }
    return local;
  }

  private Drill logIn(Drill drill) {
    Optional<String> user = console.variable(USER);
    Optional<String> password = console.variable(PASSWORD);
    if (user.isPresent() && password.isPresent()) {
      return options.basicLogin
          ? drill.basicLogin(user.get(), password.get())
          : drill.login(user.get(), password.get());
    } else if (user.isPresent() || password.isPresent() || options.basicLogin) {
      throw new ReplanException("a login needs both " + USER + " and " + PASSWORD + " to be set");
    }
    return drill;
  }

  @Override
  public void close() {
    try {
      if (client != null) {
        client.close();
      }
    } finally {
      if (local != null) {
        local.close();
      }
    }
  }
}
