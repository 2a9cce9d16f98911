package io.millrace.connectors.row.type;

import java.util.stream.LongStream;

/** Reads the commonest numbers, such as {@code -12} and {@code 3.50}, without allocating. */
public final class PlainNumber {
  /** Stands for any text that needs a general parser, which may well accept it. */
  public static final long OTHER = Long.MIN_VALUE;

  private static final int LONG_DIGITS = 19;
  private static final long[] TENS =
      LongStream.iterate(1, ten -> ten * 10).limit(LONG_DIGITS).toArray();

  private PlainNumber() {}

  /** The number times ten to the power of {@code scale}, if that is a whole long. */
  public static long scaled(byte[] text, int from, int length, int scale) {
    int end = from + length;
    boolean negative = length > 0 && text[from] == '-';
    int point = -1;
    int digits = 0;
    long value = 0;
    for (int at = negative ? from + 1 : from; at < end; at++) {
      int digit = text[at] - '0';
      if (digit >= 0 && digit <= 9) {
        value = value * 10 + digit;
        digits++;
      } else if (text[at] == '.' && point < 0) {
        point = at;
      } else {
        return OTHER;
      }
    }
    int zeros = point < 0 ? scale : scale - (end - point - 1);
    if (digits == 0 || zeros < 0 || digits + zeros > LONG_DIGITS) {
      return OTHER;
    }
    // Nineteen digits fit 64 bits, so an overflow shows in the sign.
    value *= TENS[zeros];
    return value < 0 ? OTHER : negative ? -value : value;
  }

  static boolean fits(long value, int digits) {
    return digits >= LONG_DIGITS || Math.abs(value) < TENS[digits];
  }
}
