package io.replan.pdw.internal.sql;

import io.replan.model.Op;
import java.util.List;

/** A SELECT, or several that set operators combine. */
public sealed interface Query permits Block, Query.Compound {
  Span span();

  /** The SELECTs, from left to right. The first names the columns. */
  List<Block> blocks();

  /** A UNION, INTERSECT or EXCEPT. */
  record Compound(Span span, Op.SetOp.Kind kind, boolean all, List<Query> branches)
      implements Query {
    @Override
    public List<Block> blocks() {
      return branches.stream().flatMap(branch -> branch.blocks().stream()).toList();
    }
  }
}
