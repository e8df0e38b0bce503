package io.replan.pdw.internal.jdbc;

import io.replan.Field;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Reads a result set's rows, with dates and times as {@code java.time} values. */
final class Values {
  /** mssql-jdbc's own code for DATETIMEOFFSET. */
  private static final int DATETIMEOFFSET = -155;

  private final ResultSet result;
  private final List<Field> fields = new ArrayList<>();
  private final int[] types;

  Values(ResultSet result) throws SQLException {
    this.result = result;
    ResultSetMetaData columns = result.getMetaData();
    types = new int[columns.getColumnCount()];
    for (int i = 1; i <= types.length; i++) {
      types[i - 1] = columns.getColumnType(i);
      String type = columns.getColumnTypeName(i).toUpperCase(Locale.ROOT).replace(" IDENTITY", "");
      if (type.equals("DECIMAL") || type.equals("NUMERIC")) {
        type = "DECIMAL(" + columns.getPrecision(i) + "," + columns.getScale(i) + ")";
      }
      fields.add(new Field(columns.getColumnLabel(i), type));
    }
  }

  List<Field> fields() {
    return fields;
  }

  @Nullable Object @Nullable [] next() throws SQLException {
    if (!result.next()) {
      return null;
    }
    @Nullable Object[] row = new Object[types.length];
    for (int i = 0; i < types.length; i++) {
      row[i] =
          switch (types[i]) {
            case Types.DATE -> result.getObject(i + 1, LocalDate.class);
            case Types.TIME -> result.getObject(i + 1, LocalTime.class);
            case Types.TIMESTAMP -> result.getObject(i + 1, LocalDateTime.class);
            case Types.TIMESTAMP_WITH_TIMEZONE, DATETIMEOFFSET ->
                result.getObject(i + 1, OffsetDateTime.class);
            default -> result.getObject(i + 1);
          };
    }
    return row;
  }
}
