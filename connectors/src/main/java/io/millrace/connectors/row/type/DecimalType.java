package io.millrace.connectors.row.type;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;

/** Decimal(precision, scale). A value is never rounded. */
public final class DecimalType extends FixedWidthType {
  static final int MOST_DIGITS = 76;

  private final int precision;
  private final int scale;

  DecimalType(int precision, int scale) {
    super("Decimal(" + precision + ", " + scale + ")", widthOf(precision));
    if (precision < 1 || precision > MOST_DIGITS || scale < 0 || scale > precision) {
      throw new IllegalArgumentException(
          "a Decimal has a precision from 1 to 76, and a scale from 0 to its precision");
    }
    this.precision = precision;
    this.scale = scale;
  }

  private static int widthOf(int precision) {
    return precision <= 9 ? 4 : precision <= 18 ? 8 : precision <= 38 ? 16 : 32;
  }

  /** The digits of a value at a scale. Sizes come first, so that 1e999999999 costs nothing. */
  static BigInteger unscale(BigDecimal value, int precision, int scale, ColumnType type) {
    if (value.signum() == 0) {
      return BigInteger.ZERO;
    }
    if ((long) value.precision() - value.scale() > precision - scale
        || (value.scale() > scale && value.stripTrailingZeros().scale() > scale)) {
      throw BadValue.of(value, type);
    }
    return value.setScale(scale, RoundingMode.UNNECESSARY).unscaledValue();
  }

  public int scale() {
    return scale;
  }

  @Override
  public Object read(byte[] row, int at) {
    return new BigDecimal(readWide(row, at), scale);
  }

  @Override
  public void writeDecimal(Bytes out, BigDecimal value) {
    putWide(out, unscale(value, precision, scale, this));
  }

  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    long digits = PlainNumber.scaled(text, from, length, scale);
    if (digits == PlainNumber.OTHER || !PlainNumber.fits(digits, precision)) {
      super.writeText(out, text, from, length);
      return;
    }
    out.putSized(digits, Math.min(width, 8));
    for (int filled = 8; filled < width; filled += 8) {
      out.putLong(digits >> 63);
    }
  }
}
