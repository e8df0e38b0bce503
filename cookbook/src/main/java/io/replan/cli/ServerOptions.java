package io.replan.cli;

import io.replan.Recipe;
import io.replan.pdw.Product;
import java.nio.file.Path;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

/** The options that say which server to use, and how. */
final class ServerOptions {
  @Spec(Spec.Target.MIXEE)
  @SuppressWarnings("NullAway.Init")
  private CommandSpec command;

  @Option(
      names = "--drill",
      paramLabel = "URL",
      description =
          "Drill's web address. A login comes from REPLAN_DRILL_USER and REPLAN_DRILL_PASSWORD."
              + " Default: a local Drill.")
  @Nullable String drill;

  @Option(
      names = "--schema",
      paramLabel = "NAME",
      description = "Drill's default schema. Default: the workspace, if there is one alone.")
  private @Nullable String schema;

  @Option(
      names = "--option",
      paramLabel = "KEY=VALUE",
      description = "A session option of Drill. It outranks the recipe's. Repeatable.")
  private Map<String, String> session = new LinkedHashMap<>();

  @Option(
      names = "--workspace",
      paramLabel = "NAME=DIR",
      description = "Makes DIR the schema dfs.NAME of the local Drill. Repeatable.")
  Map<String, Path> workspaces = new LinkedHashMap<>();

  @Option(names = "--basic-login", description = "Logs in to Drill by HTTP basic, not by its form.")
  boolean basicLogin;

  @Option(
      names = "--allow-secrets-in-profiles",
      description = "Lets Drill store the profile of a plan that holds passwords.")
  boolean secretsInProfiles;

  @Option(
      names = "--pdw",
      paramLabel = "JDBC_URL",
      description = "A PDW, APS or Synapse server. The password comes from REPLAN_PDW_PASSWORD.")
  @Nullable String pdw;

  @Option(
      names = "--product",
      paramLabel = "aps|synapse",
      description = "Whose T-SQL to write. Default: the server's, or synapse.")
  @Nullable Product product;

  @Option(
      names = "--tables",
      paramLabel = "FILE",
      description = "PDW's table geometry, as CREATE TABLE statements.")
  @Nullable Path tables;

  @Option(
      names = "--timeout",
      paramLabel = "TIME",
      converter = Times.class,
      description = "Cancels a query after this long, such as 90s.")
  @Nullable Duration timeout;

  Optional<String> defaultSchema() {
    return schema == null && workspaces.size() == 1
        ? Optional.of("dfs." + workspaces.keySet().iterator().next())
        : Optional.ofNullable(schema);
  }

  boolean forPdw() {
    return pdw != null || product != null || tables != null;
  }

  boolean forDrill() {
    return drill != null
        || schema != null
        || !session.isEmpty()
        || !workspaces.isEmpty()
        || basicLogin
        || secretsInProfiles;
  }

  void check() {
    if (forPdw() && forDrill()) {
      throw misuse("--pdw, --product and --tables cannot be combined with Drill's options");
    } else if (drill != null && !workspaces.isEmpty()) {
      throw misuse("--workspace sets up the local Drill, so it cannot be combined with --drill");
    } else if (drill != null && drill.matches("[^/]*//[^/]*@.*")) {
      throw misuse("--drill takes no login. Set REPLAN_DRILL_USER and REPLAN_DRILL_PASSWORD.");
    } else if (drill == null && basicLogin) {
      throw misuse("--basic-login needs --drill");
    }
  }

  ParameterException misuse(String message) {
    return new ParameterException(command.commandLine(), message);
  }

  /** A recipe with the session options of the command line in place of its own of those names. */
  Recipe addTo(Recipe recipe) {
    Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
    session.forEach((name, value) -> all.put(name.toLowerCase(Locale.ROOT), value));
    recipe.options().forEach(all::putIfAbsent);
    return new Recipe(recipe.rewrites(), all);
  }
}
