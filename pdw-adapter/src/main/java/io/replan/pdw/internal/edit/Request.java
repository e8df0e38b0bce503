package io.replan.pdw.internal.edit;

import io.replan.internal.Step;
import java.util.List;
import java.util.Set;

/**
 * An edit, and the tables by which to recognise it in the server's next plan.
 *
 * @param groups lower-case table names: a hinted join's named side and its other side, each join of
 *     an order, or the one input that was aggregated or staged
 */
public record Request(Step step, List<Set<String>> groups) {}
