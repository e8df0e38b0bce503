package io.replan.pdw.internal.steps;

import io.replan.pdw.PdwStep;
import java.util.List;

/**
 * What EXPLAIN returned. The steps are not yet linked.
 *
 * @param nodes the compute nodes; 0 if not stated
 * @param distributions 0 if not stated
 */
public record Explained(
    String statement, int nodes, int distributions, List<PdwStep> steps, List<String> views) {}
