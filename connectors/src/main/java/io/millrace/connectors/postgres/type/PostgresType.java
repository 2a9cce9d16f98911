package io.millrace.connectors.postgres.type;

import io.millrace.connectors.postgres.catalog.Selected;
import io.millrace.connectors.postgres.catalog.SourceColumn;
import io.millrace.connectors.postgres.catalog.SourceType;
import io.millrace.connectors.postgres.wire.BigEndian;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.ColumnTypes;
import io.millrace.connectors.row.type.UuidType;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * How the values of one PostgreSQL type are read.
 *
 * @param nearest the ClickHouse type that holds them by default
 * @param form whether Millrace reads the binary form, or asks PostgreSQL for its text
 */
public record PostgresType(String nearest, Decoder decoder, Selected.Form form) {
  private static final Decoder TEXT =
      (bytes, at, length, to, out) -> to.writeText(out, bytes, at, length);
  private static final PostgresType AS_TEXT = new PostgresType("String", TEXT, Selected.Form.TEXT);
  private static final Map<String, PostgresType> BY_NAME = new HashMap<>();

  static {
    add(
        "Int16",
        (bytes, at, length, to, out) -> to.writeLong(out, BigEndian.getShort(bytes, at)),
        "int2");
    add(
        "Int32",
        (bytes, at, length, to, out) -> to.writeLong(out, BigEndian.getInt(bytes, at)),
        "int4");
    add(
        "Int64",
        (bytes, at, length, to, out) -> to.writeLong(out, BigEndian.getLong(bytes, at)),
        "int8");
    add(
        "UInt32",
        (bytes, at, length, to, out) ->
            to.writeLong(out, Integer.toUnsignedLong(BigEndian.getInt(bytes, at))),
        "oid");
    add(
        "Float32",
        (bytes, at, length, to, out) ->
            to.writeDouble(out, Float.intBitsToFloat(BigEndian.getInt(bytes, at))),
        "float4");
    add(
        "Float64",
        (bytes, at, length, to, out) ->
            to.writeDouble(out, Double.longBitsToDouble(BigEndian.getLong(bytes, at))),
        "float8");
    add("Bool", (bytes, at, length, to, out) -> to.writeBoolean(out, bytes[at] != 0), "bool");
    add("String", TEXT, "text", "varchar", "bpchar", "name", "json", "bytea", "enum", "+citext");
    // The binary form of these is a version byte, and then their text.
    add(
        "String",
        (bytes, at, length, to, out) -> to.writeText(out, bytes, at + 1, length - 1),
        "jsonb",
        "jsonpath",
        "+ltree");
    add("UUID", PostgresType::uuid, "uuid");
    add("Date32", Times::date, "date");
    add("DateTime64(6, 'UTC')", Times::timestamp, "timestamp", "timestamptz");
    add("String", Times::time, "time");
  }

  private static void add(String nearest, Decoder decoder, String... names) {
    for (String name : names) {
      BY_NAME.put(name, new PostgresType(nearest, decoder, Selected.Form.BINARY));
    }
  }

  /** How a column is read for its nearest type, which is Nullable if the column is. */
  public static PostgresType of(SourceColumn column) {
    SourceType element = column.type().element();
    // The text of an array of boxes has another delimiter, so it stays one text.
    if (element == null || element.name().equals("box")) {
      PostgresType type = scalar(column.type());
      return column.notNull() ? type : type.storedAs("Nullable(" + type.nearest + ")");
    }
    PostgresType inner = scalar(element);
    int depth = Math.max(1, column.dimensions());
    return new PostgresType(
        "Array(".repeat(depth) + "Nullable(" + inner.nearest + ")" + ")".repeat(depth),
        new ArrayDecoder(inner.decoder),
        inner.form == Selected.Form.BINARY ? Selected.Form.BINARY : Selected.Form.ARRAY_OF_TEXT);
  }

  /** How a column is read for a type that the user chose. A String gets PostgreSQL's own text. */
  public static PostgresType of(SourceColumn column, String chosen) {
    PostgresType own = of(column);
    boolean wantsText = isString(chosen) && !isString(own.nearest);
    boolean hasSameText = column.type().name().matches("int[248]|oid|numeric|uuid");
    return (wantsText && !hasSameText ? AS_TEXT : own).storedAs(chosen);
  }

  /** How a column is read for an expression, to which every numeric is a number. */
  public static PostgresType forExpression(SourceColumn column) {
    PostgresType own = of(column);
    return column.type().name().equals("numeric") && isString(own.nearest)
        ? own.storedAs("Nullable(Float64)")
        : own;
  }

  /** A value as text, whatever it is. */
  public String text(byte[] bytes, int at, int length) {
    int depth = decoder instanceof ArrayDecoder ? Math.max(1, BigEndian.getInt(bytes, at)) : 0;
    ColumnType type =
        ColumnTypes.parse("Array(".repeat(depth) + "Nullable(String)" + ")".repeat(depth));
    Bytes text = new Bytes(length);
    decoder.decode(bytes, at, length, type, text);
    return String.valueOf(type.read(text.array(), 0));
  }

  private static boolean isString(String type) {
    return ColumnTypes.parse(type).notNull().name().equals("String");
  }

  private PostgresType storedAs(String type) {
    return new PostgresType(type, decoder, form);
  }

  private static PostgresType scalar(SourceType type) {
    if (type.name().equals("numeric")) {
      return new PostgresType(
          Numerics.nearest(type.modifier()), Numerics::decode, Selected.Form.BINARY);
    }
    return BY_NAME.getOrDefault(type.name(), AS_TEXT);
  }

  private static void uuid(byte[] bytes, int at, int length, ColumnType to, Bytes out) {
    long high = BigEndian.getLong(bytes, at);
    long low = BigEndian.getLong(bytes, at + length / 2);
    if (to instanceof UuidType) {
      UuidType.writeHalves(out, high, low);
    } else {
      to.write(out, new UUID(high, low).toString());
    }
  }
}
