package io.replan.drill.internal.check;

import io.replan.internal.Exprs;
import io.replan.internal.PlanText;
import io.replan.model.Op;
import java.util.LinkedHashSet;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;

/** Every function exists on the server. */
final class KnownFunctions implements Invariant {
  /** The window operator carries these out itself, so the server does not list them. */
  private static final Pattern BUILT_IN =
      Pattern.compile(
          "(?i)row_number|(dense_|percent_)?rank|cume_dist|ntile|lead|lag|(first|last)_value");

  @Override
  public Optional<String> check(Op op, Facts facts) {

    Set<String> unknown = new LinkedHashSet<>();
    Exprs.functions(op.expressions(), unknown);
    unknown.removeIf(
        name ->
            (op instanceof Op.Window && BUILT_IN.matcher(name).matches())
                || facts.hasFunction(name));
    return Invariant.unless(
        unknown.isEmpty(),
        () -> "calls " + PlanText.list(unknown) + ", which this Drill does not have.");
  }
}
