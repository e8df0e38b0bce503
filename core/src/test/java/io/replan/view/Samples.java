package io.replan.view;

import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.Analysis;
import io.replan.Plan;
import io.replan.Recipe;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.Rewrites;
import io.replan.internal.Json;
import io.replan.model.Column;
import io.replan.model.Expr;
import io.replan.model.Item;
import io.replan.model.Meta;
import io.replan.model.NativeFields;
import io.replan.model.Op;
import io.replan.tune.Trial;
import io.replan.tune.Trial.Phase;
import io.replan.tune.Trial.Status;
import io.replan.tune.Tuning;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Plans and tunings to draw. */
final class Samples {
  static final String PASSWORD = "hunter2";
  static final String MARKUP =
      "</script><!--<img src=x onerror=\"document.title='ran'\"> \\\" %s &lt;";
  static final Recipe RECIPE = Recipe.of(Rewrites.buildOn("orders"));

  /** A plan that is only looked at. */
  record Fixed(Op root, Recipe recipe) implements Plan {
    @Override
    public Plan apply(Rewrite... rewrites) {
      return apply(Recipe.of(rewrites));
    }

    @Override
    public Plan apply(Recipe other) {
      throw new RefusedException("This plan belongs to no engine.");
    }

    @Override
    public Map<String, String> options() {
      return recipe.options();
    }

    @Override
    public List<String> notes() {
      return List.of();
    }
  }

  private Samples() {}

  static Meta meta(int fragment, int number, double rows) {
    return Meta.NEW.withId(fragment << 16 | number).withRows(rows);
  }

  static Op scan(Meta meta, String name) {
    return new Op.Scan(meta, name, "", List.of(new Column("id")), false, true, 1);
  }

  static Op project(Meta meta, Op input) {
    Column column = input.columns().get(0);
    return new Op.Project(meta, input, List.of(Item.of(column, column.ref())));
  }

  static Op join(Meta meta, Op left, Op right) {
    var key = new Op.Join.Key(left.columns().get(0).ref(), right.columns().get(0).ref(), false);
    return new Op.Join(
        meta, left, right, Op.Join.Kind.INNER, List.of(key), Expr.TRUE, Op.Join.Strategy.HASH);
  }

  static Plan plan(Op top, Recipe recipe) {
    return new Fixed(new Op.Screen(meta(0, 0, 10), top), recipe);
  }

  static Plan before() {
    return plan(
        join(
            meta(0, 1, 500),
            scan(meta(1, 0, 1000), "orders"),
            scan(meta(2, 0, 90_000), "lineitem")),
        Recipe.EMPTY);
  }

  static Plan after() {
    return plan(
        join(
            meta(0, 1, 500),
            scan(meta(1, 0, 90_000), "lineitem"),
            scan(meta(2, 0, 1000), "orders")),
        RECIPE);
  }

  /** A bushy join of 64 tables, in 255 operators. */
  static Plan large() {
    return plan(bushy(1), Recipe.EMPTY);
  }

  private static Op bushy(int n) {
    Op op =
        n >= 64
            ? scan(meta(n, 1, n), "t" + n)
            : join(meta(n, 1, n), bushy(2 * n), bushy(2 * n + 1));
    return project(meta(n, 0, n), op);
  }

  /** Markup in a name and in SQL, and a password in a field, in a URL and in an option. */
  static Plan awkward() {
    ObjectNode fields =
        Json.MAPPER.createObjectNode().put("sql", "select '" + MARKUP + PASSWORD + "'");
    fields
        .putObject("config")
        .put("password", PASSWORD)
        .put("url", "jdbc:h2:mem:;password=" + PASSWORD);
    return plan(
        scan(meta(0, 1, 5).withFields(new NativeFields(fields)), MARKUP),
        Recipe.of(Rewrites.broadcast(MARKUP)).option("store.password", PASSWORD));
  }

  static Analysis analysis() {
    return new Analysis(
        before(),
        Duration.ofSeconds(3),
        Map.of(
            "00-01", new Analysis.Actual(80_000, Duration.ofSeconds(2), 3 << 20, 1, 1.5, 2),
            "01-00", new Analysis.Actual(1200, Duration.ofMillis(5), 0, 0, 1, 1)),
        List.of(
            new Analysis.Finding(
                "00-01", "It builds on the larger side.", Optional.of(RECIPE.rewrites().get(0)))));
  }

  static Tuning tuning() {
    List<Trial> trials =
        List.of(
            trial(1, Recipe.EMPTY, Phase.BASELINE, Status.FINISHED, 4, ""),
            trial(2, awkward().recipe(), Phase.SEARCH, Status.WRONG_ROWS, 2, "row 1 is Ms Private"),
            trial(3, RECIPE, Phase.SEARCH, Status.FINISHED, 1, ""),
            trial(
                4,
                Recipe.of(Rewrites.broadcast("x")),
                Phase.SEARCH,
                Status.REFUSED,
                0,
                "no table x"));
    return new Tuning(
        "select '" + MARKUP + "' from t('password=" + PASSWORD + "')",
        RECIPE,
        Optional.of(Duration.ofSeconds(4)),
        Optional.of(Duration.ofSeconds(1)),
        true,
        true,
        Duration.ofSeconds(7),
        trials,
        List.of());
  }

  private static Trial trial(
      int number, Recipe recipe, Phase phase, Status status, int seconds, String detail) {
    return new Trial(
        number, recipe, phase, status, Duration.ofSeconds(seconds), Optional.empty(), detail);
  }
}
