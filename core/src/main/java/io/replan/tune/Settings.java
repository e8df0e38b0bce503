package io.replan.tune;

import io.replan.Recipe;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;

/**
 * What a {@link Tuner} was told.
 *
 * @param objective empty if time is the objective
 * @param clock nanoseconds since any fixed moment
 */
record Settings(
    Duration budget,
    Function<List<Trial>, List<Recipe>> ownCandidates,
    boolean engineCandidates,
    Optional<ToDoubleFunction<Trial>> objective,
    Consumer<Trial> listener,
    LongSupplier clock) {}
