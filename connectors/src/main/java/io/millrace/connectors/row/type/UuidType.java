package io.millrace.connectors.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.UUID;
import java.util.stream.IntStream;

/** UUID, which ClickHouse stores as two little-endian halves. */
public final class UuidType extends FixedWidthType {
  private static final int TEXT_LENGTH = 36;
  private static final int[] DIGITS =
      IntStream.range(0, 256).map(c -> Character.digit(c, 16)).toArray();

  UuidType() {
    super("UUID", 16);
  }

  public static void writeHalves(Bytes out, long high, long low) {
    out.putLong(high);
    out.putLong(low);
  }

  @Override
  public Object read(byte[] row, int at) {
    return new UUID(Bytes.getLong(row, at), Bytes.getLong(row, at + 8)).toString();
  }

  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    if (length == TEXT_LENGTH
        && text[from + 8] == '-'
        && text[from + 13] == '-'
        && text[from + 18] == '-'
        && text[from + 23] == '-') {
      long a = hex(text, from) << 16 | hex(text, from + 4);
      long b = hex(text, from + 9) << 16 | hex(text, from + 14);
      long c = hex(text, from + 19) << 16 | hex(text, from + 24);
      long d = hex(text, from + 28) << 16 | hex(text, from + 32);
      if ((a | b | c | d) >= 0) {
        writeHalves(out, a << 32 | b, c << 32 | d);
        return;
      }
    }
    throw BadValue.of(new String(text, from, length, UTF_8), this);
  }

  /** The value of four hexadecimal digits, or a negative number if one is not a digit. */
  private static long hex(byte[] text, int at) {
    return (long) DIGITS[text[at] & 0xFF] << 12
        | DIGITS[text[at + 1] & 0xFF] << 8
        | DIGITS[text[at + 2] & 0xFF] << 4
        | DIGITS[text[at + 3] & 0xFF];
  }
}
