package io.replan.tune;

import io.replan.Recipe;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** What a {@link Tuner} was told. A tuner changes only a fresh copy, before it shares it. */
final class Settings {
  Duration budget = Duration.ofMinutes(1);
  Function<List<Trial>, List<Recipe>> ownCandidates = trials -> List.of();
  boolean engineCandidates = true;

  /** Empty if time is the objective. */
  Optional<ToDoubleFunction<Trial>> objective = Optional.empty();

  Consumer<Trial> listener = trial -> {};

  Settings copy() {
    var copy = new Settings();
    copy.budget = budget;
    copy.ownCandidates = ownCandidates;
    copy.engineCandidates = engineCandidates;
    copy.objective = objective;
    copy.listener = listener;
    return copy;
  }
}
