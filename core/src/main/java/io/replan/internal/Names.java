package io.replan.internal;

import io.replan.model.Column;
import io.replan.model.Op;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The output columns of a plan's operators, for work that asks for all of them: by itself, each
 * operator that passes its columns on would walk down to where they were listed.
 */
public final class Names {
  private final Map<Op, Map<Column, String>> known = new IdentityHashMap<>();

  /** The same as {@link Op#names()}, but not to be changed. */
  public Map<Column, String> of(Op op) {
    Map<Column, String> names = known.get(op);
    if (names == null) {
      List<Op> passed = OpParts.passedOn(op);
      names = passed.isEmpty() || !OpParts.items(op).isEmpty() ? op.names() : of(passed);
      known.put(op, names);
    }
    return names;
  }

  /** The columns of several operators together. */
  public Map<Column, String> of(List<Op> ops) {
    if (ops.size() == 1) {
      return of(ops.get(0));
    }
    Map<Column, String> names = new LinkedHashMap<>();
    ops.forEach(op -> names.putAll(of(op)));
    return names;
  }
}
