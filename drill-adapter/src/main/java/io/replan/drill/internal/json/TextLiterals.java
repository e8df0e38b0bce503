package io.replan.drill.internal.json;

import java.math.BigDecimal;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Finds the constants in an expression of the text plan, each with the type that it has there. */
final class TextLiterals {
  /**
   * A constant.
   *
   * @param key the same for the constant's form in the JSON
   * @param type Calcite's type, or empty where the JSON's form gives the right one
   */
  record Found(String key, String type) {}

  private static final String TYPE = "[A-Z_]+(?:\\(\\d{1,5}(?:, \\d{1,5})?\\))?";
  private static final Pattern TOKEN =
      Pattern.compile(
          "\\$(?<field>\\d{1,9})"
              + "|(?:\\d{4}-\\d\\d-\\d\\d|\\d\\d:\\d\\d:\\d\\d(?:\\.\\d+)?)(?::"
              + TYPE
              + ")?"
              + "|(?<value>(?:'[^']*+')++|null\\b|-?\\d++(?:\\.\\d++)?(?:E[+-]?\\d{1,4})?)(?::(?<type>INTERVAL[A-Z() ]*\\b|"
              + TYPE
              + "))?"
              + "|(?<open>[A-Za-z_$][\\w$]*+\\(|\\()|(?<close>\\))(?::(?<result>"
              + TYPE
              + "))?"
              + "|[A-Za-z_$][\\w$#]*+");

  /** A call that is being read: its operands' types, and its constants that show none. */
  private record Frame(String name, List<String> types, List<Integer> untyped) {}

  private TextLiterals() {}

  /** Constants in the order of the text. {@code fields} has the types of $0, $1 and so on. */
  static List<Found> in(String text, List<String> fields) {
    List<Found> found = new ArrayList<>();
    Deque<Frame> frames =
        new ArrayDeque<>(List.of(new Frame("", new ArrayList<>(), new ArrayList<>())));
    for (Matcher token = TOKEN.matcher(text); token.find(); ) {
      Frame frame = frames.element();
      String value = token.group("value");
      if (token.group("open") != null) {
        frames.push(new Frame(token.group("open"), new ArrayList<>(), new ArrayList<>()));
      } else if (token.group("close") != null && frames.size() > 1) {
        borrowType(frames.pop(), found);
        frames.element().types().add(Objects.requireNonNullElse(token.group("result"), ""));
      } else if (token.group("field") != null) {
        int index = Integer.parseInt(token.group("field"));
        frame
            .types()
            .add(index < fields.size() ? fields.get(index).replaceFirst("(?<!,) .*", "") : "");
      } else if (value != null && !frame.name().equals("ITEM(")) {
        String type = Objects.requireNonNullElse(token.group("type"), "");
        boolean number = !value.startsWith("'") && !value.equals("null");
        if (type.isEmpty() && number) {
          frame.untyped().add(found.size());
          type = value.contains("E") ? "" : value.contains(".") ? decimalType(value) : "";
        }
        if (!type.startsWith("INTERVAL") || !number) {
          found.add(
              new Found(
                  number
                      ? numberKey(value)
                      : value.equals("null")
                          ? value
                          : "'" + value.substring(1, value.length() - 1).replace("''", "'"),
                  type));
        }
      }
    }
    return found;
  }

  /** Beside an operand of the same type, an operator's constant is printed without its own. */
  private static void borrowType(Frame call, List<Found> found) {
    if (call.name().equals("(") && call.untyped().size() == 1 && call.types().size() == 1) {
      int index = call.untyped().get(0);
      String other = call.types().get(0);
      boolean fraction = found.get(index).type().startsWith("DECIMAL");
      if (other.equals("FLOAT")
          || (fraction && other.matches("DOUBLE|DECIMAL.*"))
          || other.matches("DECIMAL\\(\\d+, 0\\)")) {
        found.set(index, new Found(found.get(index).key(), other));
      }
    }
  }

  static String decimalType(String digits) {
    BigDecimal value = new BigDecimal(digits);
    int scale = Math.max(0, value.scale());
    return "DECIMAL("
        + (Math.max(1, value.precision() - value.scale()) + scale)
        + ", "
        + scale
        + ")";
  }

  /** Numbers match as floats, the coarsest form in which the JSON may hold one. */
  static String numberKey(String digits) {
    return Float.toString(Float.parseFloat(digits) + 0.0f);
  }
}
