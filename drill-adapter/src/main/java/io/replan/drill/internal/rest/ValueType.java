package io.replan.drill.internal.rest;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import io.replan.Interval;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Base64;
import java.util.Collections;
import java.util.LinkedHashMap;
import org.jspecify.annotations.Nullable;

/** Turns the JSON that Drill writes for a column's type into Java values. */
enum ValueType {
  INT,
  BIGINT,
  FLOAT4,
  FLOAT8,
  DECIMAL,
  BIT,
  VARCHAR,
  VARBINARY,
  DATE,
  TIME,
  TIMESTAMP,
  INTERVALYEAR,
  INTERVALDAY,
  INTERVAL,
  /** Maps, lists and unions, whose members' types Drill does not send. */
  UNTYPED;

  private static final long DAY = 86_400_000;

  /** A value that its column's type cannot have. */
  static final class Mismatch extends Exception {
    private static final long serialVersionUID = 1L;
  }

  /** For a type as the response names it, such as {@code VARDECIMAL(15, 2)}. */
  static ValueType of(String type) {
    String name = type.replaceFirst("\\(.*", "");
    return switch (name) {
      case "TINYINT", "SMALLINT", "INT", "UINT1", "UINT2" -> INT;
      case "BIGINT", "UINT4", "UINT8" -> BIGINT;
      case "VARCHAR", "VAR16CHAR" -> VARCHAR;
      case "FLOAT4", "FLOAT8", "BIT", "VARBINARY", "DATE", "TIME", "TIMESTAMP" -> valueOf(name);
      case "INTERVALYEAR", "INTERVALDAY", "INTERVAL" -> valueOf(name);
      default -> name.contains("DECIMAL") ? DECIMAL : UNTYPED;
    };
  }

  /** Reads the value at the parser's token. An array column has the type of its elements. */
  @Nullable Object read(JsonParser json) throws IOException, Mismatch {
    JsonToken token = json.currentToken();
    if (token == JsonToken.VALUE_NULL) {
      return null;
    }
    if (token == JsonToken.START_ARRAY) {
      var list = new ArrayList<@Nullable Object>();
      while (json.nextToken() != JsonToken.END_ARRAY) {
        list.add(read(json));
      }
      return Collections.unmodifiableList(list);
    }
    try {
      return scalar(json, token);
    } catch (DateTimeException | ArithmeticException | IllegalArgumentException e) {
      throw new Mismatch();
    }
  }

  private Object scalar(JsonParser json, JsonToken token) throws IOException, Mismatch {
    return switch (this) {
      case INT -> Integer.valueOf(Math.toIntExact(whole(json)));
      case BIGINT -> Long.valueOf(whole(json));
      case FLOAT4 -> Float.valueOf((float) floating(json));
      case FLOAT8 -> Double.valueOf(floating(json));
      case DECIMAL -> {
        require(token.isNumeric());
        yield json.getDecimalValue();
      }
      case BIT -> {
        require(token.isBoolean());
        yield json.getBooleanValue();
      }
      case VARCHAR -> text(json);
      case VARBINARY -> Base64.getDecoder().decode(text(json));
      case DATE -> LocalDate.ofEpochDay(Math.floorDiv(whole(json), DAY));
      case TIME -> LocalTime.ofNanoOfDay(Math.floorMod(whole(json), DAY) * 1_000_000);
      case TIMESTAMP -> LocalDateTime.ofInstant(Instant.ofEpochMilli(whole(json)), ZoneOffset.UTC);
      case INTERVALYEAR -> interval(text(json)).months();
      case INTERVALDAY -> interval(text(json)).time();
      case INTERVAL -> interval(text(json));
      case UNTYPED -> untyped(json, token);
    };
  }

  private static Object untyped(JsonParser json, JsonToken token) throws IOException, Mismatch {
    return switch (token) {
      case START_OBJECT -> {
        var map = new LinkedHashMap<String, @Nullable Object>();
        for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
          json.nextToken();
          map.put(name, UNTYPED.read(json));
        }
        yield Collections.unmodifiableMap(map);
      }
      case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> number(json);
      case VALUE_TRUE, VALUE_FALSE -> json.getBooleanValue();
      default -> text(json);
    };
  }

  /** A Long or a Double if one prints as exactly these digits, and otherwise a BigDecimal. */
  private static Number number(JsonParser json) throws IOException {
    String digits = json.getText();
    if (json.currentToken() == JsonToken.VALUE_NUMBER_FLOAT) {
      Double nearest = Double.valueOf(digits);
      if (nearest.toString().equals(digits)) {
        return nearest;
      }
    } else if (json.getNumberType() != JsonParser.NumberType.BIG_INTEGER) {
      return Long.valueOf(json.getLongValue());
    }
    return new BigDecimal(digits);
  }

  private static Interval interval(String iso) {
    int time = iso.indexOf('T');
    String date = time < 0 ? iso : iso.substring(0, time);
    Period period = date.equals("P") ? Period.ZERO : Period.parse(date);
    Duration rest = time < 0 ? Duration.ZERO : Duration.parse("P" + iso.substring(time));
    return new Interval(period.withDays(0).normalized(), rest.plusDays(period.getDays()));
  }

  private static long whole(JsonParser json) throws IOException, Mismatch {
    require(json.currentToken() == JsonToken.VALUE_NUMBER_INT);
    return json.getLongValue();
  }

  private static double floating(JsonParser json) throws IOException, Mismatch {
    if (json.currentToken().isNumeric()) {
      return json.getDoubleValue();
    }
    return switch (text(json)) {
      case "NaN" -> Double.NaN;
      case "Infinity" -> Double.POSITIVE_INFINITY;
      case "-Infinity" -> Double.NEGATIVE_INFINITY;
      default -> throw new Mismatch();
    };
  }

  private static String text(JsonParser json) throws IOException, Mismatch {
    require(json.currentToken() == JsonToken.VALUE_STRING);
    return json.getText();
  }

  private static void require(boolean fits) throws Mismatch {
    if (!fits) {
      throw new Mismatch();
    }
  }
}
