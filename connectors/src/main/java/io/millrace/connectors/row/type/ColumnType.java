package io.millrace.connectors.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The codec of one ClickHouse type.
 *
 * <p>A source offers a value through the {@code write} method of its kind. The type stores it
 * exactly, or throws {@link BadValue}: whatever a codec wrote, ClickHouse accepts.
 */
public abstract class ColumnType {
  /** Reading a longer number takes time that grows with the square of its length. */
  private static final int LONGEST_NUMBER = 1000;

  private final String name;

  ColumnType(String name) {
    this.name = name;
  }

  /** The type as a Native block declares it, which is without {@code LowCardinality}. */
  public final String name() {
    return name;
  }

  /** Returns where the value that begins at {@code at} ends. */
  public abstract int skip(byte[] row, int at);

  /** Reads a value as one of the classes that {@link #write} takes. */
  public abstract @Nullable Object read(byte[] row, int at);

  public abstract ColumnVector newVector();

  /** Writes a value that only fills a place, as in a tombstone: zero, empty or NULL. */
  public void writeBlank(Bytes out) {
    writeNull(out);
  }

  public void writeNull(Bytes out) {
    throw new BadValue("NULL does not fit " + name);
  }

  public void writeBoolean(Bytes out, boolean value) {
    throw BadValue.of(value, this);
  }

  public void writeLong(Bytes out, long value) {
    writeDecimal(out, BigDecimal.valueOf(value));
  }

  public void writeDouble(Bytes out, double value) {
    if (!Double.isFinite(value)) {
      throw BadValue.of(value, this);
    }
    writeDecimal(out, BigDecimal.valueOf(value));
  }

  public void writeDecimal(Bytes out, BigDecimal value) {
    throw BadValue.of(value, this);
  }

  public void writeInstant(Bytes out, long epochSecond, int nanos) {
    throw BadValue.of(Instant.ofEpochSecond(epochSecond, nanos), this);
  }

  /** Writes UTF-8 text, or for a string any bytes. */
  public void writeText(Bytes out, byte[] text, int from, int length) {
    String value = new String(text, from, length, UTF_8);
    try {
      parse(out, value);
    } catch (IllegalArgumentException | DateTimeException e) {
      throw BadValue.of(value, this);
    }
  }

  /** Writes the value that a text spells. Unless a type knows better, that is a number. */
  void parse(Bytes out, String text) {
    writeDecimal(out, number(text));
  }

  /** The number that a text spells, on its way to this type. */
  public final BigDecimal number(String text) {
    if (text.length() > LONGEST_NUMBER) {
      throw BadValue.of(text, this);
    }
    try {
      return new BigDecimal(text);
    } catch (NumberFormatException e) {
      throw BadValue.of(text, this);
    }
  }

  void writeMap(Bytes out, Map<?, ?> values) {
    throw BadValue.of(values, this);
  }

  void writeList(Bytes out, List<?> values) {
    throw BadValue.of(values, this);
  }

  /** Writes null, a Boolean, a Number, a String, a byte[], an Instant or a List or Map of them. */
  public void write(Bytes out, @Nullable Object value) {
    if (value == null) {
      writeNull(out);
    } else if (value instanceof String text) {
      write(out, text.getBytes(UTF_8));
    } else if (value instanceof byte[] bytes) {
      writeText(out, bytes, 0, bytes.length);
    } else if (value instanceof Long || value instanceof Integer) {
      writeLong(out, ((Number) value).longValue());
    } else if (value instanceof Double || value instanceof Float) {
      writeDouble(out, ((Number) value).doubleValue());
    } else if (value instanceof Number number) {
      writeDecimal(out, new BigDecimal(number.toString()));
    } else if (value instanceof Boolean truth) {
      writeBoolean(out, truth);
    } else if (value instanceof Instant time) {
      writeInstant(out, time.getEpochSecond(), time.getNano());
    } else if (value instanceof List<?> values) {
      writeList(out, values);
    } else if (value instanceof Map<?, ?> values) {
      writeMap(out, values);
    } else {
      throw BadValue.of(value, this);
    }
  }

  /** This type, less {@code Nullable}. */
  public ColumnType notNull() {
    return this;
  }

  @Override
  public final String toString() {
    return name;
  }
}
