package io.replan.pdw.internal.edit;

import io.replan.RefusedException;
import io.replan.Row;
import io.replan.Rows;
import io.replan.pdw.internal.Table;
import io.replan.pdw.internal.sql.Names;
import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;

/**
 * Writes fetched keys as constants of their own type, so that a column compares with them as it
 * does with the column that they came from.
 */
public final class KeyList {
  /** Many thousands of values can exhaust the server's optimizer. */
  public static final int MAX_KEYS = 1000;

  private static final int MAX_CHARACTERS = 1_000_000;
  private static final Set<String> WHOLE = Set.of("TINYINT", "SMALLINT", "INT", "BIGINT");

  private KeyList() {}

  /** The constants in a fixed order; empty if there are too many or they are too long. */
  static Optional<List<String>> of(Rows rows, Prelude.Feed feed) {
    String type = rows.fields().get(0).type();
    List<Row> keys = rows.toList();
    List<String> constants =
        keys.stream()
            .map(row -> constant(Objects.requireNonNull(row.get(0)), type, feed))
            .sorted()
            .toList();
    return keys.size() > MAX_KEYS
            || constants.stream().mapToLong(String::length).sum() > MAX_CHARACTERS
        ? Optional.empty()
        : Optional.of(constants);
  }

  private static String constant(Object key, String type, Prelude.Feed feed) {
    String base = Table.baseType(type);
    if (key instanceof String text) {
      return base.endsWith("CHAR")
          ? Names.literal(text, base.startsWith("N") || text.chars().anyMatch(c -> c > 127))
          : cast(Names.literal(text, false), type);
    } else if (key instanceof Boolean bit) {
      return cast(bit ? "1" : "0", "BIT");
    } else if (key instanceof Double || key instanceof Float) {
      String digits = Double.toString(((Number) key).doubleValue());
      return cast(digits.contains("E") ? digits : digits + "E0", base);
    } else if (key instanceof BigDecimal decimal) {
      return cast(decimal.toPlainString(), type);
    } else if (key instanceof Number) {
      boolean plain =
          base.equals("INT")
              || (WHOLE.contains(base) && WHOLE.contains(Table.baseType(feed.targetType())));
      return plain ? key.toString() : cast(key.toString(), type);
    } else if (key instanceof byte[] bytes) {
      return "0x" + HexFormat.of().formatHex(bytes);
    }
    return cast("'" + moment(key, base, feed) + "'", type);
  }

  /** Forms that mean the same under every language and DATEFORMAT. */
  private static String moment(Object key, String base, Prelude.Feed feed) {
    String fraction =
        base.equals("DATETIME") ? ".SSS" : base.equals("SMALLDATETIME") ? "" : ".SSSSSSS";
    String time = "HH:mm:ss" + fraction;
    if (key instanceof LocalDate date) {
      return date.toString();
    } else if (key instanceof LocalTime value) {
      return value.format(DateTimeFormatter.ofPattern(time, Locale.ROOT));
    } else if (key instanceof LocalDateTime value) {
      return value.format(DateTimeFormatter.ofPattern("uuuu-MM-dd'T'" + time, Locale.ROOT));
    } else if (key instanceof OffsetDateTime value) {
      return value.format(DateTimeFormatter.ofPattern("uuuu-MM-dd'T'" + time + "xxx", Locale.ROOT));
    }
    throw new RefusedException(
        feed.edit() + ": keys of type " + base + " cannot be written as constants.");
  }

  private static String cast(String constant, String type) {
    return "CAST(" + constant + " AS " + type + ")";
  }
}
