package io.millrace.job.verify;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceType;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.NullableType;
import io.millrace.connectors.row.type.StringType;
import io.millrace.connectors.row.type.TimeType;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** From PostgreSQL's text of a value to what ClickHouse should hold, and back for a key. */
final class SourceValues {
  private static final Pattern TIME =
      Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)(?: ([\\d:.]+)(?:\\+00)?)?");
  private static final Pattern LONG_AGO = Pattern.compile("-infinity|.* BC|[01]\\d{3}-.*");

  private SourceValues() {}

  /** The text of an array of boxes has another delimiter, so it stays one text. */
  static boolean isArray(SourceColumn column) {
    SourceType element = column.type().element();
    return element != null && !element.name().equals("box");
  }

  /**
   * A column's value in one row.
   *
   * @param elements for an array, the texts of its elements in nested Java arrays
   */
  record Value(SourceColumn column, @Nullable String text, @Nullable Object elements) {
    /** Writes it in a type, or else its substitute. */
    void write(ColumnType type, @Nullable Object fallback, Bytes out) {
      Object substitute = fallback;
      if (text != null && isTime(column.type()) && type.notNull() instanceof TimeType time) {
        substitute = LONG_AGO.matcher(text).matches() ? time.earliest() : time.latest();
      }
      Object value = text == null ? fallback : natural(text, type);
      if (!tryWrite(type, value, out)) {
        writeSubstitute(type, substitute, out);
      }
    }

    private Object natural(String whole, ColumnType to) {
      if (to.notNull() instanceof StringType && !column.type().name().equals("bytea")) {
        return whole;
      }
      return elements == null
          ? parse(column.type(), whole)
          : list(requireNonNull(column.type().element()), (Object[]) elements);
    }
  }

  /** Writes nothing, and returns false, if the value does not fit. */
  static boolean tryWrite(ColumnType type, @Nullable Object value, Bytes out) {
    int start = out.size();
    try {
      type.write(out, value);
      return true;
    } catch (BadValue e) {
      out.truncate(start);
      return false;
    }
  }

  static void writeSubstitute(ColumnType type, @Nullable Object substitute, Bytes out) {
    if (substitute == null) {
      type.writeBlank(out);
    } else {
      type.write(out, substitute);
    }
  }

  private static boolean isTime(SourceType type) {
    return type.name().equals("date") || type.name().startsWith("timestamp");
  }

  private static List<@Nullable Object> list(SourceType type, @Nullable Object[] elements) {
    List<@Nullable Object> values = new ArrayList<>();
    for (Object element : elements) {
      if (element instanceof Object[] inner) {
        values.add(list(type, inner));
      } else {
        values.add(element == null ? null : parse(type, (String) element));
      }
    }
    return values;
  }

  private static Object parse(SourceType type, String text) {
    return switch (type.name()) {
      case "int2", "int4", "int8", "oid" -> Long.valueOf(text);
      case "float4" -> Float.valueOf(text);
      case "float8" -> Double.valueOf(text);
      case "bool" -> text.equals("t");
      case "bytea" -> HexFormat.of().parseHex(text, 2, text.length());
      case "numeric" ->
          Character.isDigit(text.charAt(text.length() - 1)) ? new BigDecimal(text) : text;
      case "date", "timestamp", "timestamptz" -> time(text);
      default -> text;
    };
  }

  /** A time that is infinite, before Christ or after 9999 stays text, which no time type takes. */
  private static Object time(String text) {
    Matcher parts = TIME.matcher(text);
    if (!parts.matches()) {
      return text;
    }
    LocalTime time = parts.group(2) == null ? LocalTime.MIDNIGHT : LocalTime.parse(parts.group(2));
    return LocalDate.parse(parts.group(1)).atTime(time).toInstant(ZoneOffset.UTC);
  }

  /** Text that PostgreSQL reads as the value of a key's field that ClickHouse holds. */
  static String keyText(Field field, byte[] row, int at) {
    String from = field.inputs().get(0).type().name();
    if (from.equals("bytea") && field.type().notNull() instanceof StringType) {
      int start = Bytes.skipVarint(row, field.type() instanceof NullableType ? at + 1 : at);
      return "\\x" + HexFormat.of().formatHex(row, start, field.type().skip(row, at));
    }
    Object value = field.type().read(row, at);
    return value instanceof Instant time && from.equals("date")
        ? LocalDate.ofInstant(time, ZoneOffset.UTC).toString()
        : text(value);
  }

  private static String text(@Nullable Object value) {
    if (value instanceof List<?> list) {
      return list.stream().map(SourceValues::element).collect(joining(",", "{", "}"));
    }
    // PostgreSQL's text cannot hold the character 0.
    return String.valueOf(value).replace('\0', '\uFFFD');
  }

  private static String element(@Nullable Object value) {
    return value == null || value instanceof List
        ? text(value)
        : '"' + text(value).replace("\\", "\\\\").replace("\"", "\\\"") + '"';
  }
}
