package io.millrace.connectors.row.type;

import java.math.BigDecimal;
import java.util.Locale;

/** Bool. It also takes 0 and 1. */
public final class BoolType extends FixedWidthType {
  BoolType() {
    super("Bool", 1);
  }

  @Override
  public Object read(byte[] row, int at) {
    return row[at] != 0;
  }

  @Override
  public void writeBoolean(Bytes out, boolean value) {
    out.putByte(value ? 1 : 0);
  }

  @Override
  public void writeDecimal(Bytes out, BigDecimal value) {
    if (value.signum() != 0 && value.compareTo(BigDecimal.ONE) != 0) {
      throw BadValue.of(value, this);
    }
    out.putByte(value.signum());
  }

  @Override
  void parse(Bytes out, String text) {
    switch (text.toLowerCase(Locale.ROOT)) {
      case "true" -> writeBoolean(out, true);
      case "false" -> writeBoolean(out, false);
      default -> super.parse(out, text);
    }
  }
}
