package io.replan.internal.compare;

import io.replan.Comparison;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A row or a sort key, split into what must match exactly and what matches within the tolerance.
 *
 * @param exact unambiguous text, with a {@code ?} outside quotes for each floating-point value
 * @param numbers the floating-point values, nested ones included, from left to right
 */
record Value(String exact, double[] numbers) {
  private static final double[] NO_NUMBERS = {};
  private static final int LONGEST_SHOWN = 300;

  static Value of(@Nullable Object value) {
    var builder = new Builder();
    builder.add(value);
    return new Value(builder.text.toString(), builder.numbers());
  }

  static boolean close(double a, double b) {
    if (!Double.isFinite(a) || !Double.isFinite(b)) {
      return Double.compare(a, b) == 0;
    }
    return Math.abs(a - b) <= Comparison.TOLERANCE * Math.max(Math.abs(a), Math.abs(b));
  }

  boolean matches(Value other) {
    if (!exact.equals(other.exact)) {
      return false;
    }
    for (int i = 0; i < numbers.length; i++) {
      if (!close(numbers[i], other.numbers[i])) {
        return false;
      }
    }
    return true;
  }

  boolean identical(Value other) {
    return exact.equals(other.exact) && Arrays.equals(numbers, other.numbers);
  }

  @Override
  public String toString() {
    var text = new StringBuilder();
    boolean quoted = false;
    int next = 0;
    for (int i = 0; i < exact.length(); i++) {
      if (text.length() >= LONGEST_SHOWN) {
        return text + "...";
      }
      char c = exact.charAt(i);
      quoted ^= c == '\'';
      if (c == '?' && !quoted) {
        text.append(numbers[next++]);
      } else {
        text.append(c);
      }
    }
    return text.toString();
  }

  private static final class Builder {
    private final StringBuilder text = new StringBuilder();
    private double[] numbers = NO_NUMBERS;
    private int count;

    double[] numbers() {
      return count == numbers.length ? numbers : Arrays.copyOf(numbers, count);
    }

    void add(@Nullable Object value) {
      if (value instanceof String string) {
        quote(string);
      } else if (value instanceof Double || value instanceof Float) {
        if (count == numbers.length) {
          numbers = Arrays.copyOf(numbers, 2 * count + 1);
        }
        // Adding zero turns -0.0 into 0.0.
        numbers[count++] = ((Number) value).doubleValue() + 0.0;
        text.append('?');
      } else if (value instanceof BigDecimal decimal) {
        text.append(decimal.stripTrailingZeros().toPlainString());
      } else if (value == null || value instanceof Number || value instanceof Boolean) {
        text.append(value);
      } else if (value instanceof byte[] bytes) {
        text.append("0x").append(HexFormat.of().formatHex(bytes));
      } else if (value instanceof List<?> list) {
        addList(list);
      } else if (value instanceof Map<?, ?> map) {
        addMap(map);
      } else {
        text.append(value.getClass().getSimpleName()).append(' ');
        quote(value.toString());
      }
    }

    private void addList(List<?> list) {
      text.append('[');
      String separator = "";
      for (Object element : list) {
        text.append(separator);
        add(element);
        separator = ", ";
      }
      text.append(']');
    }

    private void addMap(Map<?, ?> map) {
      var sorted = new TreeMap<String, @Nullable Object>();
      map.forEach((key, value) -> sorted.put(String.valueOf(key), value));
      text.append('{');
      String separator = "";
      for (var entry : sorted.entrySet()) {
        text.append(separator);
        quote(entry.getKey());
        text.append(": ");
        add(entry.getValue());
        separator = ", ";
      }
      text.append('}');
    }

    private void quote(String string) {
      text.append('\'').append(string.replace("'", "''")).append('\'');
    }
  }
}
