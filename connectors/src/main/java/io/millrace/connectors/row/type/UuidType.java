package io.millrace.connectors.row.type;

import java.util.UUID;

/** UUID, which ClickHouse stores as two little-endian halves. */
public final class UuidType extends FixedWidthType {
  private static final int TEXT_LENGTH = 36;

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
  void parse(Bytes out, String text) {
    if (text.length() != TEXT_LENGTH) {
      throw BadValue.of(text, this);
    }
    UUID value = UUID.fromString(text);
    writeHalves(out, value.getMostSignificantBits(), value.getLeastSignificantBits());
  }
}
