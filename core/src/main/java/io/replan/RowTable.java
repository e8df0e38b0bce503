package io.replan;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Lays rows out as lines of a table, with column widths taken from a sample of them. */
final class RowTable {
  private static final int WIDEST = 60;

  private final List<Field> fields;
  private final int[] widths;
  private final boolean[] numeric;
  private final boolean shorten;

  /** With {@code shorten}, a long value is cut; otherwise it pushes the rest of its line along. */
  RowTable(List<Field> fields, List<Row> sample, boolean shorten) {
    this.fields = fields;
    this.shorten = shorten;
    widths = new int[fields.size()];
    numeric = new boolean[fields.size()];
    for (int i = 0; i < widths.length; i++) {
      widths[i] = cell(fields.get(i).name()).length();
      for (Row row : sample) {
        widths[i] = Math.max(widths[i], Math.min(WIDEST, cell(row.get(i)).length()));
        numeric[i] |= row.get(i) instanceof Number;
      }
    }
  }

  String header() {
    var rules = new ArrayList<String>();
    for (int width : widths) {
      rules.add("-".repeat(width));
    }
    return line(fields.stream().map(Field::name).toList()) + String.join("-+-", rules) + "\n";
  }

  String line(List<? extends @Nullable Object> values) {
    var line = new StringBuilder();
    for (int i = 0; i < widths.length; i++) {
      String cell = cell(values.get(i));
      String padding = " ".repeat(Math.max(0, widths[i] - cell.length()));
      line.append(i == 0 ? "" : " | ").append(numeric[i] ? padding : "").append(cell);
      line.append(numeric[i] || i == widths.length - 1 ? "" : padding);
    }
    return line.append('\n').toString();
  }

  static String count(long rows) {
    return rows + (rows == 1 ? " row" : " rows");
  }

  private String cell(@Nullable Object value) {
    String text = text(value);
    boolean cut = shorten && text.length() > WIDEST;
    var cell = new StringBuilder();
    for (int i = 0; i < (cut ? WIDEST - 3 : text.length()); i++) {
      char c = text.charAt(i);
      switch (c) {
        case '\n' -> cell.append("\\n");
        case '\r' -> cell.append("\\r");
        case '\t' -> cell.append("\\t");
        default -> cell.append(Character.isISOControl(c) ? "\\u%04x".formatted((int) c) : c);
      }
    }
    return cell.append(cut ? "..." : "").toString();
  }

  static String text(@Nullable Object value) {
    if (value instanceof BigDecimal decimal) {
      return decimal.toPlainString();
    }
    if (value instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    if (value instanceof List<?> list) {
      return list.stream().map(RowTable::text).collect(Collectors.joining(", ", "[", "]"));
    }
    if (value instanceof Map<?, ?> map) {
      return map.entrySet().stream()
          .map(entry -> entry.getKey() + "=" + text(entry.getValue()))
          .collect(Collectors.joining(", ", "{", "}"));
    }
    return String.valueOf(value);
  }
}
