package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.ReplanException;
import io.replan.Rewrite;
import io.replan.internal.Step;
import java.util.Optional;

/** Carries out a rewrite on a draft. */
public final class Edits {
  private Edits() {}

  public static Draft apply(Draft draft, Rewrite rewrite) {
    try {
      if (!(rewrite instanceof Step step)) {
        throw new RefusedException("PDW accepts no plan, so an edit of operators cannot reach it.");
      }
      return switch (step.kind()) {
        case JOIN_ORDER -> Reorder.apply(draft, step);
        case BROADCAST -> JoinHints.apply(draft, step, "REPLICATE");
        case REPARTITION -> JoinHints.apply(draft, step, "REDISTRIBUTE");
        case REDUCE -> JoinHints.apply(draft, step, "REDUCE");
        case JOIN_METHOD -> StatementHints.joinMethod(draft, step);
        case LABEL -> StatementHints.label(draft, step);
        case EXTERNAL_PUSHDOWN -> StatementHints.pushdown(draft, step);
        case STAGE -> StageInput.apply(draft, step);
        case PUSH_AGGREGATE -> AggregateFirst.apply(draft, step);
        case FEED_KEYS ->
            draft.requests().stream().anyMatch(request -> request.step().equals(step))
                ? draft
                : FeedKeys.apply(draft, step);
        default ->
            throw new RefusedException(
                step.kind().title()
                    + " is for Drill. PDW takes: joinOrder, broadcast, repartition, reduce,"
                    + " joinMethod, label, externalPushdown, feedKeys, stage, pushAggregate.");
      };
    } catch (RefusedException e) {
      throw new RefusedException(rewrite + ": " + e.getMessage());
    } catch (ReplanException e) {
      // JSqlParser lets some invalid T-SQL through, which may only show once it is rearranged.
      throw new RefusedException(
          rewrite
              + ": check that the statement is valid, since after this edit "
              + e.getMessage()
              + ".");
    }
  }

  /** The edited draft; empty if the rewrite is refused or changes nothing. */
  public static Optional<Draft> attempt(Draft draft, Rewrite rewrite) {
    try {
      Draft edited = apply(draft, rewrite);
      return Script.fingerprint(edited).equals(Script.fingerprint(draft))
          ? Optional.empty()
          : Optional.of(edited);
    } catch (RefusedException refused) {
      return Optional.empty();
    }
  }
}
