package io.millrace.connectors.row.type;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.math.BigDecimal;
import java.time.Instant;

/** String: any bytes. Other values are stored as their text. */
public final class StringType extends ColumnType {
  /** Past this, a number's plain text is mostly zeros that its exponent made up. */
  private static final int MOST_PLAIN_SCALE = 200_000;

  StringType() {
    super("String");
  }

  @Override
  public int skip(byte[] row, int at) {
    return Bytes.skipString(row, at);
  }

  @Override
  public Object read(byte[] row, int at) {
    int from = Bytes.skipVarint(row, at);
    return new String(row, from, skip(row, at) - from, UTF_8);
  }

  @Override
  public void writeBlank(Bytes out) {
    out.putByte(0);
  }

  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    out.putString(text, from, length);
  }

  @Override
  public void writeBoolean(Bytes out, boolean value) {
    out.putString(Boolean.toString(value));
  }

  @Override
  public void writeDouble(Bytes out, double value) {
    out.putString(Double.toString(value));
  }

  @Override
  public void writeDecimal(Bytes out, BigDecimal value) {
    boolean plain = Math.abs((long) value.scale()) <= MOST_PLAIN_SCALE;
    out.putString(plain ? value.toPlainString() : value.toString());
  }

  @Override
  public void writeInstant(Bytes out, long epochSecond, int nanos) {
    out.putString(Instant.ofEpochSecond(epochSecond, nanos).toString());
  }

  @Override
  public ColumnVector newVector() {
    return new ColumnVector() {
      private final Bytes values = new Bytes(0);

      @Override
      public void append(byte[] rows, int[] cursors, byte[] absent, int count) {
        for (int i = 0; i < count; i++) {
          if (absent[i] == 0) {
            int from = cursors[i];
            cursors[i] = Bytes.skipString(rows, from);
            values.put(rows, from, cursors[i] - from);
          } else {
            values.putByte(0);
          }
        }
      }

      @Override
      public void drainTo(Bytes block) {
        ColumnVector.drain(values, block);
      }
    };
  }
}
