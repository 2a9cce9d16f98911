package io.millrace.connectors.postgres.type;

import io.millrace.connectors.postgres.wire.BigEndian;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Map;

/** numeric: a count, a weight, a sign and a scale, then digits in base 10,000. */
final class Numerics {
  private static final int BASE = 10_000;
  private static final int DIGITS_IN_A_LONG = 4;
  private static final int MOST_PRECISION = 76;
  private static final int NEGATIVE = 0x4000;
  private static final Map<Integer, String> SPECIAL =
      Map.of(0xC000, "NaN", 0xD000, "Infinity", 0xF000, "-Infinity");

  private Numerics() {}

  /** A Decimal if one holds every value of the column, or else the exact text. */
  static String nearest(int modifier) {
    if (modifier < 0) {
      return "String";
    }
    int precision = (modifier - 4) >> 16;
    int scale = (modifier - 4) << 21 >> 21;
    int digits = scale < 0 ? precision - scale : Math.max(precision, scale);
    return digits > MOST_PRECISION
        ? "String"
        : "Decimal(" + digits + ", " + Math.max(scale, 0) + ")";
  }

  static void decode(byte[] bytes, int at, int length, ColumnType to, Bytes out) {
    int count = (length - 8) / 2;
    int weight = BigEndian.getShort(bytes, at + 2);
    int sign = BigEndian.getShort(bytes, at + 4) & 0xFFFF;
    if (sign > NEGATIVE) {
      to.write(out, SPECIAL.get(sign));
      return;
    }
    BigDecimal value =
        digits(bytes, at + 8, count)
            .scaleByPowerOfTen(4 * (weight + 1 - count))
            .setScale(BigEndian.getShort(bytes, at + 6), RoundingMode.DOWN);
    to.writeDecimal(out, sign == NEGATIVE ? value.negate() : value);
  }

  /** Splits in halves, so that a number with 100,000 digits does not take quadratic time. */
  private static BigDecimal digits(byte[] bytes, int at, int count) {
    if (count > DIGITS_IN_A_LONG) {
      int high = count / 2;
      return digits(bytes, at, high)
          .scaleByPowerOfTen(4 * (count - high))
          .add(digits(bytes, at + 2 * high, count - high));
    }
    long value = 0;
    for (int i = 0; i < count; i++) {
      value = value * BASE + BigEndian.getShort(bytes, at + 2 * i);
    }
    return BigDecimal.valueOf(value);
  }
}
