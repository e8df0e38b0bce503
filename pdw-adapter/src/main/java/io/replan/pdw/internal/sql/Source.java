package io.replan.pdw.internal.sql;

import java.util.List;

/** A part of a FROM clause. */
public sealed interface Source permits Relation, Joined {
  /** The inputs, in the order written. */
  List<Relation> relations();

  /** The joins, each after those beneath it. */
  List<Joined> joins();
}
