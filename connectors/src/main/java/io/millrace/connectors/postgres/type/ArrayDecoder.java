package io.millrace.connectors.postgres.type;

import io.millrace.connectors.postgres.wire.BigEndian;
import io.millrace.connectors.row.type.ArrayType;
import io.millrace.connectors.row.type.BadValue;
import io.millrace.connectors.row.type.Bytes;
import io.millrace.connectors.row.type.ColumnType;
import io.millrace.connectors.row.type.NullableType;

/** An array: its dimensions, each with a size and a first index, then all its elements. */
record ArrayDecoder(Decoder element) implements Decoder {
  private static final int HEADER = 12;
  private static final int DIMENSION = 8;

  @Override
  public void decode(byte[] bytes, int at, int length, ColumnType to, Bytes out) {
    int dimensions = BigEndian.getInt(bytes, at);
    int depth = 0;
    for (ColumnType type = to; type instanceof ArrayType array; type = array.element()) {
      depth++;
    }
    if (depth == 0 || (dimensions != 0 && dimensions != depth)) {
      throw new BadValue("an array of " + dimensions + " dimension(s) does not fit " + to);
    }
    if (dimensions == 0) {
      out.putVarint(0);
    } else {
      copy(bytes, at + HEADER, at + HEADER + dimensions * DIMENSION, to, out);
    }
  }

  /** Copies the element or the inner array at {@code at}, and returns where it ends. */
  private int copy(byte[] bytes, int dimension, int at, ColumnType to, Bytes out) {
    if (to instanceof ArrayType array) {
      int size = BigEndian.getInt(bytes, dimension);
      out.putVarint(size);
      int next = at;
      for (int i = 0; i < size; i++) {
        next = copy(bytes, dimension + DIMENSION, next, array.element(), out);
      }
      return next;
    }
    int length = BigEndian.getInt(bytes, at);
    if (length < 0) {
      to.writeNull(out);
      return at + 4;
    }
    element.decode(
        bytes,
        at + 4,
        length,
        to instanceof NullableType nullable ? nullable.present(out) : to,
        out);
    return at + 4 + length;
  }
}
