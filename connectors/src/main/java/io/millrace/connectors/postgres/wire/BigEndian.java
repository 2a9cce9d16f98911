package io.millrace.connectors.postgres.wire;

import io.millrace.connectors.row.type.Bytes;

/** Reads numbers in the order of PostgreSQL's protocol. */
public final class BigEndian {
  private BigEndian() {}

  public static short getShort(byte[] bytes, int at) {
    return Short.reverseBytes(Bytes.getShort(bytes, at));
  }

  public static int getInt(byte[] bytes, int at) {
    return Integer.reverseBytes(Bytes.getInt(bytes, at));
  }

  public static long getLong(byte[] bytes, int at) {
    return Long.reverseBytes(Bytes.getLong(bytes, at));
  }

  /** Where the zero byte is that ends a string. */
  public static int endOfString(byte[] bytes, int at) {
    int end = at;
    while (bytes[end] != 0) {
      end++;
    }
    return end;
  }
}
