package io.millrace.connectors.row.type;

import ch.randelshofer.fastdoubleparser.JsonDoubleParser;
import java.math.BigDecimal;

/** Float32 and Float64. A value is rounded to the nearest float, but never to infinity. */
public final class FloatType extends FixedWidthType {
  FloatType(int bits) {
    super("Float" + bits, bits / 8);
  }

  @Override
  public Object read(byte[] row, int at) {
    return width == 8
        ? Double.longBitsToDouble(Bytes.getLong(row, at))
        : (double) Float.intBitsToFloat(Bytes.getInt(row, at));
  }

  @Override
  public void writeDouble(Bytes out, double value) {
    if (width == 8) {
      out.putLong(Double.doubleToRawLongBits(value));
    } else if (Float.isInfinite((float) value) && Double.isFinite(value)) {
      throw BadValue.of(value, this);
    } else {
      out.putInt(Float.floatToRawIntBits((float) value));
    }
  }

  @Override
  public void writeLong(Bytes out, long value) {
    writeDouble(out, (double) value);
  }

  @Override
  public void writeDecimal(Bytes out, BigDecimal value) {
    double nearest = value.doubleValue();
    if (Double.isInfinite(nearest)) {
      throw BadValue.of(value, this);
    }
    writeDouble(out, nearest);
  }

  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    double nearest = nearest(text, from, length);
    if (Double.isFinite(nearest)) {
      writeDouble(out, nearest);
    } else {
      super.writeText(out, text, from, length);
    }
  }

  /** Returns NaN unless the text is a number as JSON writes it. */
  private static double nearest(byte[] text, int from, int length) {
    try {
      return JsonDoubleParser.parseDouble(text, from, length);
    } catch (NumberFormatException e) {
      return Double.NaN;
    }
  }

  @Override
  void parse(Bytes out, String text) {
    switch (text) {
      case "NaN", "Infinity", "-Infinity" -> writeDouble(out, Double.parseDouble(text));
      default -> super.parse(out, text);
    }
  }
}
