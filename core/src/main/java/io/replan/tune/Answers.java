package io.replan.tune;

import io.replan.internal.compare.Match;
import io.replan.internal.compare.Snapshot;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose rows are right. The original's first result is the reference. Until there is one,
 * the candidates are grouped by their results, and only the one largest group is trusted.
 */
final class Answers implements AutoCloseable {
  private record Group(Snapshot rows, List<Entrant> members) {}

  private final List<Group> groups = new ArrayList<>();
  private final Map<Entrant, Match> caveats = new HashMap<>();
  private @Nullable Snapshot reference;

  /** Takes over the original's first result, and gives the candidates that it proves wrong. */
  Map<Entrant, String> setReference(Snapshot rows) {
    reference = rows;
    Map<Entrant, String> wrong = new LinkedHashMap<>();
    for (Group group : groups) {
      Match match = rows.match(group.rows());
      for (Entrant member : group.members()) {
        judge(member, match).ifPresent(difference -> wrong.put(member, difference));
      }
    }
    dropGroups();
    return wrong;
  }

  /** Takes over a result, and gives its difference from what it should be. */
  Optional<String> check(Entrant entrant, Snapshot rows) {
    Snapshot expected =
        reference != null ? reference : groupOf(entrant).map(Group::rows).orElse(null);
    if (expected != null) {
      try (rows) {
        return judge(entrant, expected.match(rows));
      }
    }
    for (Group group : groups) {
      if (group.rows().match(rows).sameRows()) {
        group.members().add(entrant);
        rows.close();
        return Optional.empty();
      }
    }
    groups.add(new Group(rows, new ArrayList<>(List.of(entrant))));
    return Optional.empty();
  }

  private Optional<String> judge(Entrant entrant, Match match) {
    if (match.caveat().isPresent()) {
      caveats.merge(entrant, match, (earlier, later) -> earlier.conclusive() ? later : earlier);
    }
    return match.difference();
  }

  private Optional<Group> groupOf(Entrant entrant) {
    return groups.stream().filter(group -> group.members().contains(entrant)).findFirst();
  }

  /** Whether as many candidates gave one other result as gave this one's. */
  boolean outvoted(Entrant entrant) {
    return groupOf(entrant)
        .filter(
            own ->
                groups.stream()
                    .anyMatch(
                        other -> other != own && other.members().size() >= own.members().size()))
        .isPresent();
  }

  boolean isEmpty() {
    return reference != null && reference.rowCount() == 0;
  }

  boolean disputed() {
    return groups.size() > 1;
  }

  /** A match of this entrant's rows that made use of a freedom of the query. */
  Optional<Match> caveat(Entrant entrant) {
    return Optional.ofNullable(caveats.get(entrant));
  }

  private void dropGroups() {
    groups.forEach(group -> group.rows().close());
    groups.clear();
  }

  @Override
  public void close() {
    dropGroups();
    if (reference != null) {
      reference.close();
    }
  }
}
