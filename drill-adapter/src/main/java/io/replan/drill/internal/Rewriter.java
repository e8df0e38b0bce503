package io.replan.drill.internal;

import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.drill.internal.json.Numbering;
import io.replan.drill.internal.physical.Enforcer;
import io.replan.drill.internal.physical.Layout;
import io.replan.drill.internal.physical.Logical;
import io.replan.drill.internal.physical.RuntimeFilters;
import io.replan.drill.internal.source.Feed;
import io.replan.drill.internal.source.JdbcSources;
import io.replan.internal.CustomRewrite;
import io.replan.internal.JoinOrder;
import io.replan.internal.Ops;
import io.replan.internal.Secrets;
import io.replan.internal.Step;
import io.replan.internal.Tables;
import io.replan.internal.rewrite.Probe;
import io.replan.internal.rewrite.Relational;
import io.replan.model.Op;
import java.util.List;
import java.util.Map;

/** Applies one rewrite to a Drill plan: takes the plumbing out, edits, and puts it back. */
public final class Rewriter {
  private Rewriter() {}

  /** Applies rewrites in order; a refusal names the rewrite, and its place if there are several. */
  public static State apply(State start, List<Rewrite> rewrites, boolean numbered) {
    State state = start;
    for (int i = 0; i < rewrites.size(); i++) {
      Rewrite rewrite = rewrites.get(i);
      State before = state;
      try {
        state = before.deep(() -> safely(before, rewrite)).after(rewrite);
      } catch (RefusedException e) {
        throw new RefusedException(
            (numbered ? "Rewrite " + (i + 1) + " of the recipe, " : "")
                + Secrets.mask(rewrite + ": " + e.getMessage(), before.secrets()));
      }
    }
    return state;
  }

  private static State safely(State state, Rewrite rewrite) {
    State edited = apply(rewrite instanceof Transform ? state : RightJoins.turned(state), rewrite);
    if (edited.root() != state.root()) {
      RightJoins.refuse(edited.root(), state.origin().session());
    }
    return edited;
  }

  private static State apply(State state, Rewrite rewrite) {
    if (rewrite instanceof Transform transform) {
      Op edited = state.root().transform(transform.edit());
      if (!(edited instanceof Op.Screen)) {
        throw new RefusedException("the root of a plan must stay a screen.");
      }
      return edited == state.root() ? state : state.withRoot(Numbering.keep(edited));
    }
    Logical logical = state.logical();
    Op root = logical.root();
    if (rewrite instanceof CustomRewrite custom) {
      return rebuilt(state, logical, custom.edit().apply(root));
    }
    if (!(rewrite instanceof Step step)) {
      throw new RefusedException(
          "only the rewrites that Rewrites makes can be applied; for your own, use Rewrites.custom.");
    }
    requireReachable(step, logical);
    Probe probe = new DrillProbe(state, logical);
    return switch (step.kind()) {
      case WIDTH -> width(state, step.get("perNode"));
      case DROP_EXCHANGES -> dropExchanges(state, logical);
      case FEED_KEYS -> feed(state, Feed.of(root, step, probe));
      case RUNTIME_FILTER ->
          rebuilt(
              state,
              logical,
              Relational.atJoin(
                  root,
                  step,
                  side -> runtimeFilter(side.join(), Boolean.parseBoolean(step.get("on")))));
      case PUSH_INTO_SOURCE ->
          rebuilt(state, logical, JdbcSources.push(root, Tables.scan(root, step.get("table"))));
      case SOURCE_SQL ->
          rebuilt(
              state,
              logical,
              JdbcSources.replace(root, Tables.scan(root, step.get("table")), step.get("sql")));
      default -> {
        if ((step.changesOutcome() || step.kind() == Step.Kind.MERGE_AGGREGATES)
            && !state.feeds().isEmpty()) {
          throw new RefusedException(
              "it would change the keys that feedKeys goes by. Apply it before feedKeys.");
        }
        yield rebuilt(state, logical, Relational.apply(root, step, probe));
      }
    };
  }

  private static State rebuilt(State state, Logical logical, Op edited) {
    return edited == logical.root()
        ? state
        : state.withRoot(Enforcer.enforce(edited, logical, state.layout()));
  }

  private static void requireReachable(Step step, Logical logical) {
    List<String> named =
        step.kind() == Step.Kind.JOIN_ORDER
            ? JoinOrder.parse(step.get("order")).tables()
            : List.copyOf(step.arguments().values());
    for (String hidden : logical.hiddenTables()) {
      if (named.stream().anyMatch(hidden::equalsIgnoreCase)) {
        throw new RefusedException(
            hidden
                + " lies beneath an operator that Replan does not model, so that part of the plan stays as it is.");
      }
    }
  }

  private static State feed(State state, Feed feed) {
    return state.feeds().stream().anyMatch(other -> other.step().equals(feed.step()))
        ? state
        : state.withFeeds(Ops.concat(state.feeds(), List.of(feed)));
  }

  private static State width(State state, String perNode) {
    State widened = state.withOptions(Map.of(Layout.WIDTH, perNode));
    Layout layout = state.layout();
    return layout.oneThread() && !perNode.equals("1")
        ? widened.enforced(new Layout(layout.sliceTarget(), layout.mux(), false))
        : widened;
  }

  private static Op runtimeFilter(Op.Join join, boolean on) {
    Op.Join.Strategy old = join.strategy();
    if (old.runtimeFilter() == on) {
      return join;
    }
    RuntimeFilters.obstacle(join)
        .filter(why -> on)
        .ifPresent(
            why -> {
              throw new RefusedException(why);
            });
    return join.withStrategy(new Op.Join.Strategy(old.method(), old.distribution(), on));
  }

  private static State dropExchanges(State state, Logical logical) {
    Session session = state.origin().session();
    boolean oneThread =
        "1".equals(state.options().get("planner.width.max_per_query"))
            || ("1".equals(state.options().get(Layout.WIDTH))
                && session != null
                && session.server().nodes() == 1);
    Layout layout = new Layout(state.layout().sliceTarget(), false, oneThread);
    Op root = Enforcer.enforceLean(logical, layout);
    boolean gained =
        root.find(Op.Exchange.class).size() < state.root().find(Op.Exchange.class).size();
    return (gained ? state.withRoot(root) : state).withLayout(layout);
  }
}
