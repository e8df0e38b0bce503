package io.replan.internal.optimize;

import io.replan.Rows;
import io.replan.Statistic;
import io.replan.internal.rewrite.Probe;
import io.replan.model.Column;
import io.replan.model.Op;
import java.util.Map;
import java.util.Optional;

/** What the optimizer asks of an engine. */
public interface Catalog extends Probe {
  /** A table's rows as the plan gives them: from its metadata, or a guess. */
  Statistic tableRows(Op.Scan scan);

  boolean isParallel(Op.Scan scan);

  /** Whether the plan itself shows a column to be text. No probe is made. */
  boolean isText(Op.Scan scan, Column column);

  /** Whether an outer join may build on the side that it preserves. */
  boolean canBuildOnPreserved();

  /** How many threads a parallel part runs on, over all nodes. */
  int threads();

  /** Runs a part of a plan on one thread, so that it sees the same first rows each time. */
  Optional<Rows> sample(Op query);

  /** What earlier probes found in a table. It is shared between plans until the table changes. */
  Map<String, Object> memory(Op.Scan scan);
}
