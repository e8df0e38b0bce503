package io.replan.model;

/**
 * What every operator carries.
 *
 * @param id fragment times 65536 plus operator number, or -1 before the plan is numbered
 * @param rows the estimated output rows, or -1 if there is no estimate
 * @param cost the cost that the engine is told; Drill sizes a fragment's width by it
 * @param memory the estimated bytes of memory
 * @param fields the engine's fields that the model does not hold
 */
public record Meta(int id, double rows, double cost, double memory, NativeFields fields) {
  /** For a new operator. */
  public static final Meta NEW = new Meta(-1, -1, -1, 0, NativeFields.NONE);

  public int fragment() {
    return id >> 16;
  }

  /** The id as Drill shows it, such as {@code 02-05}; empty for a new operator. */
  public String label() {
    return id < 0 ? "" : twoDigits(fragment()) + "-" + twoDigits(id & 0xFFFF);
  }

  public Meta withId(int other) {
    return new Meta(other, rows, cost, memory, fields);
  }

  /** Sets the estimate, and the cost with it. */
  public Meta withRows(double other) {
    return new Meta(id, other, other, memory, fields);
  }

  public Meta withCost(double other) {
    return new Meta(id, rows, other, memory, fields);
  }

  public Meta withFields(NativeFields other) {
    return new Meta(id, rows, cost, memory, other);
  }

  private static String twoDigits(int number) {
    return (number < 10 ? "0" : "") + number;
  }
}
