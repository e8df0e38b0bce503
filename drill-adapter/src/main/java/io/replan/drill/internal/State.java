package io.replan.drill.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.replan.RefusedException;
import io.replan.Rewrite;
import io.replan.drill.internal.check.Checker;
import io.replan.drill.internal.json.Loaded;
import io.replan.drill.internal.json.PlanWriter;
import io.replan.drill.internal.json.Scans;
import io.replan.drill.internal.physical.Enforcer;
import io.replan.drill.internal.physical.Layout;
import io.replan.drill.internal.physical.Logical;
import io.replan.drill.internal.source.Feed;
import io.replan.internal.Deep;
import io.replan.internal.Exprs;
import io.replan.internal.Ops;
import io.replan.internal.Secrets;
import io.replan.internal.rewrite.Safety;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A plan as it stands after some rewrites.
 *
 * @param history every edit so far, those that were already true included
 * @param feeds the key feeds, which are carried out at each run
 * @param frozen whether it runs as it is, without a look at what the tables hold by then
 */
public record State(
    Origin origin,
    Op root,
    Map<String, String> options,
    Layout layout,
    List<Rewrite> history,
    List<Feed> feeds,
    boolean frozen) {
  public State {
    options = Collections.unmodifiableMap(new TreeMap<>(options));
    history = List.copyOf(history);
    feeds = List.copyOf(feeds);
  }

  /** A plan as it was read. */
  public static State of(Origin origin) {
    Loaded loaded = origin.loaded();
    Session session = origin.session();
    Map<String, String> options = new TreeMap<>(session == null ? Map.of() : session.options());
    options.putAll(loaded.options());
    Layout layout = new Layout(sliceTarget(options, session), Layout.hasMux(loaded.root()), false);
    State state =
        new State(
            origin,
            loaded.root(),
            options,
            layout,
            List.of(),
            List.of(),
            origin.statement() == null);
    return state.deep(state::mended);
  }

  /**
   * Places the plumbing anew where it fails the checker through no edit of the user's: Drill
   * planned it so, a hash had to be guessed, or it may rest on a Parquet table that has one row
   * group.
   */
  private State mended() {
    Loaded loaded = origin.loaded();
    if (isSound()) {
      return new State(
          origin.soundAt(layout.sliceTarget()), root, options, layout, history, feeds, frozen);
    } else if (loaded.guessedHash() || !loaded.text().isEmpty()) {
      return enforced(layout);
    }
    State unsplit =
        withRoot(
            root.transform(
                op ->
                    op instanceof Op.Scan scan
                            && scan.splits() == 0
                            && Scans.files(scan).size() == 1
                        ? scan.withSplits(1)
                        : op));
    return loaded.isBareJson() && unsplit.isSound() ? unsplit.enforced(layout) : this;
  }

  private boolean isSound() {
    return Checker.problems(root, layout.sliceTarget(), name -> true).isEmpty();
  }

  private static long sliceTarget(Map<String, String> options, @Nullable Session session) {
    String value =
        options.containsKey(Layout.SLICE_TARGET) || session == null
            ? options.getOrDefault(Layout.SLICE_TARGET, "")
            : session.server().option(Layout.SLICE_TARGET);
    return value.matches("\\d{1,18}") ? Long.parseLong(value) : Layout.DEFAULT_SLICE_TARGET;
  }

  /** Does recursive work with enough stack for this plan. */
  public <T> T deep(Supplier<T> work) {
    return Deep.call(origin.loaded().size(), work);
  }

  public Logical logical() {
    Statement statement = origin.statement();
    return new Logical(root, layout.sliceTarget(), statement == null || statement.hasOrderBy());
  }

  public State withLayout(Layout other) {
    return new State(origin, root, options, other, history, feeds, frozen);
  }

  public State withRoot(Op other) {
    return new State(origin, other, options, layout, history, feeds, frozen);
  }

  /** The same plan, with its plumbing placed anew. */
  public State enforced(Layout other) {
    Logical logical = logical();
    return new State(
        origin,
        Enforcer.enforce(logical.root(), logical, other),
        options,
        other,
        history,
        feeds,
        frozen);
  }

  /**
   * Drill's own plan relies on the slice target that it was made under, so a new one rebuilds it.
   */
  public State withOptions(Map<String, String> more) {
    Map<String, String> all = new TreeMap<>(options);
    more.forEach((name, value) -> all.put(name.toLowerCase(Locale.ROOT), value));
    State changed = new State(origin, root, all, layout, history, feeds, frozen);
    long target = sliceTarget(all, origin.session());
    return target == layout.sliceTarget()
        ? changed
        : changed.enforced(new Layout(target, layout.mux(), layout.oneThread()));
  }

  public State after(Rewrite rewrite) {
    return new State(
        origin, root, options, layout, Ops.concat(history, List.of(rewrite)), feeds, frozen);
  }

  public State withFeeds(List<Feed> others) {
    return new State(origin, root, options, layout, history, others, frozen);
  }

  public State freeze() {
    return new State(origin, root, options, layout, history, feeds, true);
  }

  public Set<String> secrets() {
    Set<String> secrets = new HashSet<>();
    Map<String, JsonNode> last = new HashMap<>();
    for (Op op : root.find(Op.class)) {
      if (op instanceof Op.Scan || op instanceof Op.Opaque) {
        op.meta().fields().reveal().properties().stream()
            .filter(field -> !field.getValue().equals(last.put(field.getKey(), field.getValue())))
            .forEach(field -> secrets.addAll(Secrets.in(field.getKey(), field.getValue())));
      }
    }
    return secrets;
  }

  /** Why the plan must not run; empty if it may. */
  public List<String> problems(@Nullable Session session) {
    boolean checked = root == origin.loaded().root() && origin.soundAt() == layout.sliceTarget();
    // A saved plan may call functions that this server lacks.
    return checked && (session == null || origin.statement() != null)
        ? origin.loaded().problems()
        : Ops.concat(
            origin.loaded().problems(),
            Checker.problems(root, layout.sliceTarget(), functions(session)));
  }

  /**
   * Tells whether a function exists. One that Drill itself wrote does, so the server is seldom
   * asked.
   */
  private Predicate<String> functions(@Nullable Session session) {
    Set<String> written = new HashSet<>();
    if (origin.statement() != null) {
      origin
          .loaded()
          .root()
          .find(Op.class)
          .forEach(op -> Exprs.functions(op.expressions(), written));
    }
    return name ->
        session == null
            || written.contains(name)
            || Safety.isDeterministic(Expr.call(name))
            || session.server().hasFunction(name);
  }

  /** The JSON to submit; refused if the plan breaks an invariant. */
  public ObjectNode checkedJson(
      @Nullable Session session, Map<String, String> sent, List<String> notes) {
    List<String> problems = problems(session);
    if (!problems.isEmpty()) {
      throw new RefusedException(
          "The plan would fail or give wrong rows:\n  "
              + Secrets.mask(String.join("\n  ", problems), secrets()));
    }
    return PlanWriter.write(root, origin.loaded(), sent, notes);
  }
}
