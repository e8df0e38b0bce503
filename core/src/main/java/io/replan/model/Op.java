package io.replan.model;

import io.replan.ReplanException;
import io.replan.internal.OpParts;
import io.replan.internal.PlanText;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** One operator of a plan, with its inputs beneath it. It prints as a tree. */
public sealed interface Op {
  Meta meta();

  /** The result, at the root of every plan. */
  record Screen(Meta meta, Op input) implements Unary {
    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /**
   * Reads a table or a list of constants.
   *
   * @param name unique in the plan: {@code nation}, or {@code nation#2} among repeats
   * @param location where the data lies, such as a path
   * @param open whether it gives columns beyond those listed
   * @param narrowable whether the source reads only the columns listed
   * @param splits how many readers can share it: 0 if not known, -1 if every node must read
   */
  record Scan(
      Meta meta,
      String name,
      String location,
      List<Column> outputs,
      boolean open,
      boolean narrowable,
      int splits)
      implements Op {
    public Scan {
      outputs = List.copyOf(outputs);
    }

    /** The name without the number of the repeat or copy. */
    public String table() {
      return name.replaceFirst("(#\\d+)?(@\\d+)?$", "");
    }

    public Scan withName(String other) {
      return new Scan(meta, other, location, outputs, open, narrowable, splits);
    }

    public Scan withSplits(int other) {
      return new Scan(meta, name, location, outputs, open, narrowable, other);
    }

    public Scan withOutputs(List<Column> other) {
      return new Scan(meta, name, location, other, open, narrowable, splits);
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /** Keeps the rows for which the condition is true. */
  record Filter(Meta meta, Op input, Expr condition) implements Unary {
    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /** Computes, drops, renames and orders columns. */
  record Project(Meta meta, Op input, List<Item> items) implements Unary {
    public Project {
      items = List.copyOf(items);
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /**
   * Joins the left (probe) input with the right (build) input.
   *
   * @param residual the rest of the condition beyond the keys; {@link Expr#TRUE} if none
   */
  record Join(
      Meta meta, Op left, Op right, Kind kind, List<Key> keys, Expr residual, Strategy strategy)
      implements Op {
    public Join {
      keys = List.copyOf(keys);
    }

    /** Which rows come out. Semi and anti joins give left rows only. */
    public enum Kind {
      INNER,
      LEFT,
      RIGHT,
      FULL,
      SEMI,
      ANTI;

      public boolean keepsUnmatchedLeft() {
        return this == LEFT || this == FULL || this == ANTI;
      }

      public boolean keepsUnmatchedRight() {
        return this == RIGHT || this == FULL;
      }

      public boolean outputsRight() {
        return this != SEMI && this != ANTI;
      }
    }

    /** How matches are found. */
    public enum Method {
      HASH,
      MERGE,
      NESTED_LOOP
    }

    /** How the rows of the two sides meet. {@code AUTO} leaves the choice to the row estimates. */
    public enum Distribution {
      AUTO,
      BROADCAST,
      REPARTITION
    }

    /** An equality between the sides; a null-safe one matches NULL with NULL. */
    public record Key(Expr left, Expr right, boolean nullSafe) {
      public Key swapped() {
        return new Key(right, left, nullSafe);
      }

      @Override
      public String toString() {
        return left + (nullSafe ? " is not distinct from " : " = ") + right;
      }
    }

    /** How a join runs, which has no bearing on its rows. */
    public record Strategy(Method method, Distribution distribution, boolean runtimeFilter) {
      public static final Strategy HASH = new Strategy(Method.HASH, Distribution.AUTO, false);
      public static final Strategy LOOP =
          new Strategy(Method.NESTED_LOOP, Distribution.AUTO, false);
    }

    public Join withStrategy(Strategy other) {
      return new Join(meta, left, right, kind, keys, residual, other);
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /**
   * Groups rows.
   *
   * @param sorted whether it streams over sorted input rather than hashing
   */
  record Aggregate(
      Meta meta, Op input, List<Item> keys, List<Item> calls, boolean sorted, Phase phase)
      implements Unary {
    public Aggregate {
      keys = List.copyOf(keys);
      calls = List.copyOf(calls);
    }

    /** The whole job, or one half of it. {@code BOTH} asks for two phases and is split later. */
    public enum Phase {
      SINGLE,
      PARTIAL,
      FINAL,
      BOTH
    }

    public Aggregate withPhase(Phase other) {
      return new Aggregate(meta, input, keys, calls, sorted, other);
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /**
   * Orders rows.
   *
   * @param top how many leading rows are needed, or -1 for all
   */
  record Sort(Meta meta, Op input, List<SortKey> keys, long top) implements Unary {
    public Sort {
      keys = List.copyOf(keys);
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /**
   * Skips some rows and keeps some.
   *
   * @param count how many to keep, or -1 for all
   */
  record Limit(Meta meta, Op input, long offset, long count) implements Unary {
    /** The position after the last row kept, or -1 if there is no end. */
    public long end() {
      return count < 0 ? -1 : offset + count;
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /** Adds window functions to each row. The frame is among the native fields. */
  record Window(Meta meta, Op input, List<Expr> partition, List<SortKey> order, List<Item> calls)
      implements Unary {
    public Window {
      partition = List.copyOf(partition);
      order = List.copyOf(order);
      calls = List.copyOf(calls);
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /** Combines inputs, whose columns are matched by position. */
  record SetOp(Meta meta, List<Op> branches, Kind kind, boolean all, List<Column> outputs)
      implements Op {
    public SetOp {
      branches = List.copyOf(branches);
      outputs = List.copyOf(outputs);
    }

    /** Which rows come out. */
    public enum Kind {
      UNION,
      INTERSECT,
      EXCEPT
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /**
   * Moves rows from one fragment to the next.
   *
   * @param hash what picks a row's receiver, for the kinds that hash
   * @param order the order that is kept, for the kinds that merge
   */
  record Exchange(Meta meta, Op input, Kind kind, @Nullable Expr hash, List<SortKey> order)
      implements Unary {
    public Exchange {
      order = List.copyOf(order);
    }

    /** Where rows go. The mux kinds gather or spread rows within one node. */
    public enum Kind {
      GATHER,
      MERGE,
      BROADCAST,
      HASH,
      HASH_MERGE,
      MUX,
      ORDERED_MUX,
      DEMUX
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /** An operator that serves the engine only, such as a selection vector remover. */
  record Passthrough(Meta meta, Op input, String kind) implements Unary {
    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /**
   * An operator that Replan does not model. It is kept as it is, and nothing moves across it.
   *
   * @param open whether it gives columns beyond those listed
   */
  record Opaque(Meta meta, String kind, List<Op> sources, List<Column> outputs, boolean open)
      implements Op {
    public Opaque {
      sources = List.copyOf(sources);
      outputs = List.copyOf(outputs);
    }

    @Override
    public String toString() {
      return PlanText.tree(this);
    }
  }

  /** An operator with one input. */
  sealed interface Unary extends Op {
    Op input();
  }

  default List<Op> inputs() {
    if (this instanceof Unary unary) {
      return List.of(unary.input());
    } else if (this instanceof Join join) {
      return List.of(join.left(), join.right());
    } else if (this instanceof SetOp set) {
      return set.branches();
    }
    return this instanceof Opaque opaque ? opaque.sources() : List.of();
  }

  /** The id as the engine shows it. */
  default String id() {
    return meta().label();
  }

  /** The output columns, each with the engine's name for it at this point. */
  default Map<Column, String> names() {
    return OpParts.names(this);
  }

  /** The output columns. */
  default List<Column> columns() {
    return List.copyOf(names().keySet());
  }

  /** The output column that has this name, in any case. */
  default Column column(String name) {
    Map<Column, String> names = names();
    for (Map.Entry<Column, String> entry : names.entrySet()) {
      if (entry.getValue().equalsIgnoreCase(name)) {
        return entry.getKey();
      }
    }
    throw new ReplanException(
        "No column " + name + " here. Columns: " + String.join(", ", names.values()) + ".");
  }

  /** The expressions that this operator evaluates. */
  default List<Expr> expressions() {
    return OpParts.expressions(this);
  }

  default Op withInputs(List<Op> inputs) {
    return OpParts.copy(this, meta(), inputs);
  }

  default Op withMeta(Meta meta) {
    return OpParts.copy(this, meta, inputs());
  }

  /** This operator with each input replaced; the same object if none changed. */
  default Op mapInputs(UnaryOperator<Op> edit) {
    List<Op> edited = new ArrayList<>(2);
    boolean changed = false;
    for (Op input : inputs()) {
      Op other = edit.apply(input);
      changed |= other != input;
      edited.add(other);
    }
    return changed ? withInputs(edited) : this;
  }

  /** Edits every operator, inputs first. An untouched subtree stays the same object. */
  default Op transform(UnaryOperator<Op> edit) {
    return edit.apply(mapInputs(input -> input.transform(edit)));
  }

  /** This operator and those beneath it that are of a kind, from the top down. */
  default <T extends Op> List<T> find(Class<T> kind) {
    List<T> found = new ArrayList<>();
    Deque<Op> pending = new ArrayDeque<>(List.of(this));
    while (!pending.isEmpty()) {
      Op op = pending.pop();
      if (kind.isInstance(op)) {
        found.add(kind.cast(op));
      }
      List<Op> inputs = op.inputs();
      for (int i = inputs.size() - 1; i >= 0; i--) {
        pending.push(inputs.get(i));
      }
    }
    return found;
  }
}
