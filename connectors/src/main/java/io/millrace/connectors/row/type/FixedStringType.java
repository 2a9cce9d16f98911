package io.millrace.connectors.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

/** FixedString(N). A shorter value is filled up with zero bytes, as ClickHouse does. */
final class FixedStringType extends FixedWidthType {
  /** ClickHouse refuses a wider one unless it is told otherwise. */
  private static final int WIDEST = 256;

  FixedStringType(int width) {
    super("FixedString(" + width + ")", width);
    if (width < 1 || width > WIDEST) {
      throw new IllegalArgumentException("a FixedString has from 1 to " + WIDEST + " bytes");
    }
  }

  @Override
  public Object read(byte[] row, int at) {
    int length = width;
    while (length > 0 && row[at + length - 1] == 0) {
      length--;
    }
    return new String(row, at, length, UTF_8);
  }

  @Override
  public void writeLong(Bytes out, long value) {
    write(out, Long.toString(value));
  }

  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    if (length > width) {
      throw BadValue.of(new String(text, from, length, UTF_8), this);
    }
    out.put(text, from, length);
    out.putZeros(width - length);
  }
}
