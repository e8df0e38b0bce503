package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.internal.Step;
import io.replan.pdw.Product;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Block;
import io.replan.pdw.internal.sql.Conditions;
import io.replan.pdw.internal.sql.Joined;
import io.replan.pdw.internal.sql.Names;
import io.replan.pdw.internal.sql.Relation;
import io.replan.pdw.internal.sql.Span;
import io.replan.pdw.internal.sql.Token;
import io.replan.pdw.internal.sql.Tree;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** The rewrites that become a hint in the OPTION clause. */
final class StatementHints {
  static final String STRINGS =
      "Comparisons of strings may not be pushed: Microsoft lists only numbers, dates and times.";
  private static final int LONGEST_LABEL = 255;

  private StatementHints() {}

  static Draft label(Draft draft, Step step) {
    String text = step.get("text");
    if (text.length() > LONGEST_LABEL || text.chars().anyMatch(Character::isISOControl)) {
      throw new RefusedException(
          "a label is one line of at most " + LONGEST_LABEL + " characters.");
    }
    boolean unicode = text.chars().anyMatch(c -> c > 127);
    return Options.LABEL
        .set(draft, "LABEL = " + Names.literal(text, unicode))
        .request(step, List.of());
  }

  static Draft joinMethod(Draft draft, Step step) {
    Inputs inputs = draft.inputs();
    inputs.join(step.get("table"), step.find("with"));
    String method = step.get("method").replace("NESTED_", "");
    for (Request earlier : draft.requests()) {
      Step other = earlier.step();
      if (other.kind() == step.kind()
          && !other.get("method").equals(step.get("method"))
          && !inputs
              .join(other.get("table"), other.find("with"))
              .join()
              .equals(inputs.join(step.get("table"), step.find("with")).join())) {
        throw new RefusedException(
            "PDW takes one join method for the whole statement, and " + other + " has set it.");
      }
    }
    for (Block block : draft.tree().blocks()) {
      Conditions conditions = new Conditions(draft.tree(), block);
      for (Joined join : block.joins()) {
        String place = "the join of " + inputs.describe(join);
        if (Set.of("HASH", "MERGE", "LOOP").contains(join.hint()) && !join.hint().equals(method)) {
          throw new RefusedException(place + " has a " + join.hint() + " hint, which conflicts.");
        } else if (!method.equals("LOOP")
            && !join.isApply()
            && !join.on().isEmpty()
            && !JoinHints.hasEquality(draft.tree(), join, conditions.of(join))) {
          throw new RefusedException(
              "the method holds for the whole statement, and %s has no equality, which only NESTED_LOOP can do without."
                  .formatted(place));
        }
      }
    }
    return Options.JOIN_METHOD
        .set(draft, method + " JOIN")
        .note(
            "PDW sets the join method for every join of the statement. It moves no data differently.")
        .request(step, List.of());
  }

  static Draft pushdown(Draft draft, Step step) {
    Tree tree = draft.tree();
    String mode = step.get("mode");
    List<Relation> candidates =
        draft.inputs().all().stream().filter(r -> mayBeExternal(tree, r)).toList();
    boolean staged =
        draft.preludes().stream()
            .anyMatch(p -> p instanceof Prelude.Stage stage && stage.external());
    if (candidates.isEmpty() && !staged) {
      throw new RefusedException("the statement reads no external table.");
    }
    Draft result = Options.PUSHDOWN.set(draft, mode + " EXTERNALPUSHDOWN").request(step, List.of());
    boolean possible = staged;
    for (Relation relation : candidates) {
      Optional<String> obstacle = obstacle(draft, relation);
      possible |= obstacle.isEmpty();
      if (obstacle.isPresent()) {
        result =
            result.note(
                mode
                    + " EXTERNALPUSHDOWN "
                    + obstacle.get()
                    + "."
                    + (mode.equals("FORCE") ? " The server may refuse it with error 7320." : ""));
      } else if (mode.equals("FORCE") && filtersOnText(tree, relation)) {
        result = result.note(STRINGS);
      }
    }
    if (draft.target().product() == Product.SYNAPSE) {
      result =
          result.note("Synapse dedicated pools document no pushdown, so expect a no-op there.");
    }
    if (candidates.stream()
        .anyMatch(r -> obstacle(draft, r).isEmpty() && source(tree, r).isEmpty())) {
      result =
          result.note(
              "The external data source is not known. Pushdown is a no-op unless it is Hadoop with a resource manager.");
    }
    return possible && mode.equals("FORCE")
        ? result.note(
            "Forcing pushdown starts a MapReduce job, which takes 15 to 30 s before any row is read.")
        : result;
  }

  static boolean mayBeExternal(Tree tree, Relation relation) {
    return relation.isTable()
        && tree.table(relation)
            .map(t -> t.external() != null || t.distribution() == null)
            .orElse(true);
  }

  private static Optional<Table.External> source(Tree tree, Relation relation) {
    return tree.table(relation).map(Table::external).filter(source -> !source.location().isEmpty());
  }

  /** Why nothing can be pushed to a table's source, if that is known. */
  static Optional<String> obstacle(Draft draft, Relation relation) {
    Optional<Table.External> source = source(draft.tree(), relation);
    if (source.isPresent() && !source.get().location().regionMatches(true, 0, "hdfs:", 0, 5)) {
      return Optional.of("is a no-op for " + relation + ", whose source is not Hadoop");
    } else if (source.isPresent() && !source.get().resourceManager()) {
      return Optional.of(
          "is a no-op for " + relation + ", whose source has no RESOURCE_MANAGER_LOCATION");
    }
    return Optional.empty();
  }

  private static boolean filtersOnText(Tree tree, Relation relation) {
    return relation.block().where().conjuncts().stream()
        .filter(condition -> tree.reads(condition).contains(relation))
        .flatMap(Span::stream)
        .anyMatch(token -> token.kind() == Token.Kind.STRING);
  }
}
