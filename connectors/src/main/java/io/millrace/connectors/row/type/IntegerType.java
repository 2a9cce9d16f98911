package io.millrace.connectors.row.type;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Int8 to Int64, and UInt8 to UInt64. */
public final class IntegerType extends FixedWidthType {
  private static final int MOST_DIGITS = 20;

  private final long min;
  private final long max;

  private IntegerType(String name, int bits, long min, long max) {
    super(name + bits, bits / 8);
    this.min = min;
    this.max = max;
  }

  static IntegerType signed(int bits) {
    return new IntegerType("Int", bits, -1L << (bits - 1), ~(-1L << (bits - 1)));
  }

  static IntegerType unsigned(int bits) {
    return new IntegerType("UInt", bits, 0, bits == 64 ? Long.MAX_VALUE : ~(-1L << bits));
  }

  private boolean isUnsigned64() {
    return min == 0 && width == 8;
  }

  @Override
  public ColumnVector newVector() {
    return width == Long.BYTES ? new LongVector() : super.newVector();
  }

  /** Most 64-bit columns hold small numbers, and LZ4 would spend a match on each one's zeros. */
  private static final class LongVector extends Vector {
    LongVector() {
      super(new byte[Long.BYTES]);
    }

    @Override
    public String narrow(String type) {
      byte[] data = values.array();
      int count = values.size() / Long.BYTES;
      long bits = 0;
      for (int i = 0; i < count; i++) {
        bits |= Bytes.getLong(data, i * Long.BYTES);
      }
      if (bits >>> Integer.SIZE != 0) {
        return type;
      }
      int width = bits >>> Short.SIZE == 0 ? Short.BYTES : Integer.BYTES;
      for (int i = 0; i < count; i++) {
        Bytes.setInt(data, i * width, Bytes.getInt(data, i * Long.BYTES));
      }
      values.truncate(count * width);
      return "UInt" + Byte.SIZE * width;
    }
  }

  /** Reads a value. A UInt64 past the range of a long comes out negative. */
  public long readLong(byte[] row, int at) {
    long signed =
        switch (width) {
          case 8 -> Bytes.getLong(row, at);
          case 4 -> Bytes.getInt(row, at);
          case 2 -> Bytes.getShort(row, at);
          default -> row[at];
        };
    return min == 0 && width < 8 ? signed & max : signed;
  }

  @Override
  public Object read(byte[] row, int at) {
    long value = readLong(row, at);
    return value < 0 && isUnsigned64() ? new BigDecimal(Long.toUnsignedString(value)) : value;
  }

  @Override
  public void writeLong(Bytes out, long value) {
    if (value < min || value > max) {
      throw BadValue.of(value, this);
    }
    out.putSized(value, width);
  }

  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    long value = PlainNumber.scaled(text, from, length, 0);
    if (value == PlainNumber.OTHER) {
      super.writeText(out, text, from, length);
    } else {
      writeLong(out, value);
    }
  }

  @Override
  public void writeBoolean(Bytes out, boolean value) {
    writeLong(out, value ? 1 : 0);
  }

  @Override
  public void writeDecimal(Bytes out, BigDecimal value) {
    BigInteger whole = DecimalType.unscale(value, MOST_DIGITS, 0, this);
    if (whole.bitLength() < 64) {
      writeLong(out, whole.longValue());
    } else if (isUnsigned64() && whole.signum() > 0 && whole.bitLength() == 64) {
      out.putLong(whole.longValue());
    } else {
      throw BadValue.of(value, this);
    }
  }
}
