package io.replan;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** One row of a result. SQL's NULL is {@code null}. */
public final class Row {
  private final List<Field> fields;
  private final @Nullable Object[] values;

  Row(List<Field> fields, @Nullable Object[] values) {
    this.fields = fields;
    this.values = values;
  }

  /** The values, in the order of the columns. */
  public List<@Nullable Object> values() {
    return Collections.unmodifiableList(Arrays.asList(values));
  }

  /** The value at a position, counted from 0. */
  public @Nullable Object get(int position) {
    if (position < 0 || position >= values.length) {
      throw new ReplanException(
          "There is no column at position " + position + " (from 0). Columns: " + names() + ".");
    }
    return values[position];
  }

  /** The value of the column with this exact name, or else of the only one in another case. */
  public @Nullable Object get(String name) {
    return values[position(name)];
  }

  /**
   * The value of a column as a given class. A number is converted to {@code Integer}, {@code Long}
   * or {@code BigDecimal} when that loses nothing, and to the nearest {@code Double}.
   */
  public <T> @Nullable T get(String name, Class<T> type) {
    Object value = get(name);
    if (value == null || type.isInstance(value)) {
      return type.cast(value);
    }
    Object converted = value instanceof Number number ? convert(number, type) : null;
    if (converted == null) {
      throw new ReplanException(
          "The value of %s has the class %s and cannot be read as %s."
              .formatted(name, value.getClass().getSimpleName(), type.getSimpleName()));
    }
    return type.cast(converted);
  }

  private static @Nullable Object convert(Number number, Class<?> type) {
    if (type == Double.class) {
      return number.doubleValue();
    }
    try {
      var exact = new BigDecimal(number.toString());
      if (type == Long.class) {
        return exact.longValueExact();
      }
      if (type == Integer.class) {
        return exact.intValueExact();
      }
      return type == BigDecimal.class ? exact : null;
    } catch (ArithmeticException | NumberFormatException inexact) {
      return null;
    }
  }

  private int position(String name) {
    for (int i = 0; i < values.length; i++) {
      if (fields.get(i).name().equals(name)) {
        return i;
      }
    }
    int found = -1;
    for (int i = 0; i < values.length; i++) {
      if (fields.get(i).name().equalsIgnoreCase(name)) {
        if (found >= 0) {
          throw new ReplanException("Several columns match " + name + ": " + names() + ".");
        }
        found = i;
      }
    }
    if (found < 0) {
      throw new ReplanException("There is no column " + name + ". Columns: " + names() + ".");
    }
    return found;
  }

  private String names() {
    return String.join(", ", fields.stream().map(Field::name).toList());
  }

  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof Row row
        && fields.equals(row.fields)
        && Arrays.deepEquals(values, row.values);
  }

  @Override
  public int hashCode() {
    return Arrays.deepHashCode(values);
  }

  @Override
  public String toString() {
    var text = new StringJoiner(", ", "{", "}");
    for (int i = 0; i < values.length; i++) {
      text.add(fields.get(i).name() + "=" + RowTable.text(values[i]));
    }
    return text.toString();
  }
}
