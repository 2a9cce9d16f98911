package io.millrace.connectors.row.type;

import java.math.BigDecimal;
import java.math.BigInteger;

/** Int128, Int256, UInt128 and UInt256. */
final class WideIntegerType extends FixedWidthType {
  private static final int MOST_DIGITS = 78;

  private final BigInteger min;
  private final BigInteger count;

  private WideIntegerType(String name, int bits, BigInteger min) {
    super(name + bits, bits / 8);
    this.min = min;
    this.count = BigInteger.ONE.shiftLeft(bits);
  }

  static WideIntegerType signed(int bits) {
    return new WideIntegerType("Int", bits, BigInteger.ONE.shiftLeft(bits - 1).negate());
  }

  static WideIntegerType unsigned(int bits) {
    return new WideIntegerType("UInt", bits, BigInteger.ZERO);
  }

  @Override
  public Object read(byte[] row, int at) {
    BigInteger signed = readWide(row, at);
    return new BigDecimal(signed.compareTo(min) < 0 ? signed.add(count) : signed);
  }

  @Override
  public void writeDecimal(Bytes out, BigDecimal value) {
    BigInteger whole = DecimalType.unscale(value, MOST_DIGITS, 0, this);
    if (whole.compareTo(min) < 0 || whole.subtract(min).compareTo(count) >= 0) {
      throw BadValue.of(value, this);
    }
    putWide(out, whole);
  }
}
