package io.millrace.connectors.row.type;

import java.math.BigDecimal;
import org.jspecify.annotations.Nullable;

/** Nullable(T): a byte that is 1 for NULL, or 0 and then the value. */
public final class NullableType extends ColumnType {
  private final ColumnType inner;

  NullableType(ColumnType inner) {
    super("Nullable(" + inner.name() + ")");
    if (!(inner instanceof FixedWidthType || inner instanceof StringType)) {
      throw new IllegalArgumentException(inner.name() + " cannot be inside Nullable");
    }
    this.inner = inner;
  }

  @Override
  public ColumnType notNull() {
    return inner;
  }

  @Override
  public int skip(byte[] row, int at) {
    return row[at] == 0 ? inner.skip(row, at + 1) : at + 1;
  }

  @Override
  public @Nullable Object read(byte[] row, int at) {
    return row[at] == 0 ? inner.read(row, at + 1) : null;
  }

  @Override
  public void writeNull(Bytes out) {
    out.putByte(1);
  }

  /** Writes the mark of a value that is not NULL, and returns the type that takes the value. */
  public ColumnType present(Bytes out) {
    out.putByte(0);
    return inner;
  }

  @Override
  public void writeBoolean(Bytes out, boolean value) {
    present(out).writeBoolean(out, value);
  }

  @Override
  public void writeLong(Bytes out, long value) {
    present(out).writeLong(out, value);
  }

  @Override
  public void writeDouble(Bytes out, double value) {
    present(out).writeDouble(out, value);
  }

  @Override
  public void writeDecimal(Bytes out, BigDecimal value) {
    present(out).writeDecimal(out, value);
  }

  @Override
  public void writeInstant(Bytes out, long epochSecond, int nanos) {
    present(out).writeInstant(out, epochSecond, nanos);
  }

  @Override
  public void writeText(Bytes out, byte[] text, int from, int length) {
    present(out).writeText(out, text, from, length);
  }

  @Override
  public ColumnVector newVector() {
    return new ColumnVector() {
      private final Bytes nulls = new Bytes(0);
      private final ColumnVector values = inner.newVector();
      private byte[] isNull = new byte[0];

      @Override
      public void append(byte[] rows, int[] cursors, byte[] absent, int count) {
        if (isNull.length < count) {
          isNull = new byte[count];
        }
        for (int i = 0; i < count; i++) {
          isNull[i] = absent[i] == 0 ? rows[cursors[i]++] : 1;
        }
        nulls.put(isNull, 0, count);
        values.append(rows, cursors, isNull, count);
      }

      @Override
      public String narrow(String type) {
        return "Nullable(" + values.narrow(inner.name()) + ")";
      }

      @Override
      public void drainTo(Bytes block) {
        ColumnVector.drain(nulls, block);
        values.drainTo(block);
      }
    };
  }
}
