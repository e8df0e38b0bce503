package io.replan.internal.rewrite;

import io.replan.RefusedException;
import io.replan.Rows;
import io.replan.model.Expr;
import io.replan.model.Op;
import java.util.Optional;

/** Asks an engine about the data, which plans say little about. */
public interface Probe {
  /** For a plan with no server behind it. */
  Probe NONE =
      new Probe() {
        @Override
        public Optional<String> type(Op.Scan scan, Expr.Ref column) {
          return Optional.empty();
        }

        @Override
        public Rows run(Op query) {
          throw new RefusedException("this needs a server, and the plan was loaded without one.");
        }
      };

  /** The type of a table's column without its length, such as {@code VARCHAR}, if it can be had. */
  Optional<String> type(Op.Scan scan, Expr.Ref column);

  /** Runs a part of a plan that has no exchanges. The result has that operator's columns. */
  Rows run(Op query);

  /**
   * One scan with the columns of both, if they read the same rows. It keeps the first's columns.
   */
  default Optional<Op.Scan> together(Op.Scan first, Op.Scan second) {
    return Optional.empty();
  }
}
