package io.millrace.connectors.postgres.wire;

import java.util.Arrays;

/** Where each value of one row lies in a message. It is reused, and copies nothing. */
public final class Tuple {
  private static final int NULL = -1;
  private static final int UNCHANGED = -2;

  private byte[] bytes = new byte[0];
  private int[] offsets = new int[0];
  private int[] lengths = new int[0];
  private int count;

  /** Reads a row of a binary COPY, or of a query's answer. */
  public void readRow(byte[] message, int from) {
    int at = begin(message, from);
    for (int i = 0; i < count; i++) {
      int length = BigEndian.getInt(message, at);
      offsets[i] = at + 4;
      lengths[i] = length;
      at += 4 + Math.max(length, 0);
    }
  }

  /** Reads a tuple of a pgoutput message, and returns where it ends. */
  public int readChange(byte[] message, int from) {
    int at = begin(message, from);
    for (int i = 0; i < count; i++) {
      byte kind = message[at++];
      if (kind == 'n' || kind == 'u') {
        lengths[i] = kind == 'n' ? NULL : UNCHANGED;
      } else {
        lengths[i] = BigEndian.getInt(message, at);
        offsets[i] = at + 4;
        at += 4 + lengths[i];
      }
    }
    return at;
  }

  private int begin(byte[] message, int from) {
    bytes = message;
    count = BigEndian.getShort(message, from);
    if (count > offsets.length) {
      offsets = new int[count];
      lengths = new int[count];
    }
    return from + 2;
  }

  /** Takes the large values that an update did not send from its old tuple, where that has them. */
  public void fillFrom(Tuple old) {
    for (int i = 0; i < count; i++) {
      if (lengths[i] == UNCHANGED && old.lengths[i] >= 0) {
        offsets[i] = old.offsets[i];
        lengths[i] = old.lengths[i];
      }
    }
  }

  public byte[] bytes() {
    return bytes;
  }

  public int offset(int column) {
    return offsets[column];
  }

  public int length(int column) {
    return lengths[column];
  }

  public boolean isNull(int column) {
    return lengths[column] == NULL;
  }

  public boolean lacksAny(int[] columns) {
    for (int column : columns) {
      if (lengths[column] == UNCHANGED) {
        return true;
      }
    }
    return false;
  }

  /** The bytes of a value that is there. */
  public byte[] copy(int column) {
    return Arrays.copyOfRange(bytes, offsets[column], offsets[column] + lengths[column]);
  }

  /** Whether values that are there have the same bytes as another tuple's. */
  public boolean same(int[] columns, Tuple other, int[] others) {
    for (int i = 0; i < columns.length; i++) {
      int at = offsets[columns[i]];
      int otherAt = other.offsets[others[i]];
      int otherEnd = otherAt + other.lengths[others[i]];
      if (!Arrays.equals(bytes, at, at + lengths[columns[i]], other.bytes, otherAt, otherEnd)) {
        return false;
      }
    }
    return true;
  }
}
