package io.millrace.connectors.row.type;

import java.math.BigInteger;

/** A type whose values all take the same number of bytes. */
abstract class FixedWidthType extends ColumnType {
  final int width;

  FixedWidthType(String name, int width) {
    super(name);
    this.width = width;
  }

  @Override
  public final int skip(byte[] row, int at) {
    return at + width;
  }

  @Override
  public void writeBlank(Bytes out) {
    out.putZeros(width);
  }

  /** Reads a value as a signed number of any width. */
  final BigInteger readWide(byte[] row, int at) {
    byte[] bigEndian = new byte[width];
    for (int i = 0; i < width; i++) {
      bigEndian[i] = row[at + width - 1 - i];
    }
    return new BigInteger(bigEndian);
  }

  final void putWide(Bytes out, BigInteger value) {
    for (int bit = 0; bit < width * 8; bit += 64) {
      out.putSized(value.shiftRight(bit).longValue(), Math.min(width, 8));
    }
  }

  @Override
  public ColumnVector newVector() {
    Bytes blank = new Bytes(width);
    writeBlank(blank);
    return new Vector(blank.toArray());
  }

  /** Values end to end. */
  static class Vector implements ColumnVector {
    final Bytes values = new Bytes(0);
    private final byte[] blank;

    Vector(byte[] blank) {
      this.blank = blank;
    }

    @Override
    public void append(byte[] rows, int[] cursors, byte[] absent, int count) {
      int width = blank.length;
      int to = values.extend(count * width);
      byte[] target = values.array();
      for (int i = 0; i < count; i++, to += width) {
        byte[] source = blank;
        int from = 0;
        if (absent[i] == 0) {
          source = rows;
          from = cursors[i];
          cursors[i] = from + width;
        }
        switch (width) {
          case 8 -> Bytes.setLong(target, to, Bytes.getLong(source, from));
          case 4 -> Bytes.setInt(target, to, Bytes.getInt(source, from));
          case 1 -> target[to] = source[from];
          default -> System.arraycopy(source, from, target, to, width);
        }
      }
    }

    @Override
    public void drainTo(Bytes block) {
      ColumnVector.drain(values, block);
    }
  }
}
