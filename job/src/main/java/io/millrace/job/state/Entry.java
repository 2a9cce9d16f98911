package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;

/**
 * The bytes of a key with its value: the table's id (8 bytes), the key's length (a varint), the
 * key, the value's length plus one (a varint; 0 if the key was removed), and the value. An entry is
 * named by its array and the offset at which it begins. Up to the value's length, it is a key.
 */
final class Entry {
  static final int NONE = -1;

  /** The length of a removed key's value. */
  static final int REMOVED = -1;

  private static final int KEY = 8;

  private Entry() {}

  static void putKey(Bytes out, long table, byte[] key, int from, int to) {
    out.putLong(table);
    out.putString(key, from, to - from);
  }

  /** Writes an entry up to its value. */
  static void begin(Bytes out, byte[] key, int at, int length) {
    out.put(key, at, keyEnd(key, at) - at);
    out.putVarint(length + 1L);
  }

  static void copy(Bytes out, byte[] data, int at) {
    out.put(data, at, end(data, at) - at);
  }

  static long table(byte[] data, int at) {
    return Bytes.getLong(data, at);
  }

  static long hash(byte[] data, int at) {
    return Keys.hash(table(data, at), data, Bytes.skipVarint(data, at + KEY), keyEnd(data, at));
  }

  private static int keyEnd(byte[] data, int at) {
    return Bytes.skipString(data, at + KEY);
  }

  static boolean hasKey(byte[] data, int at, byte[] key, int keyAt) {
    return Arrays.equals(data, at, keyEnd(data, at), key, keyAt, keyEnd(key, keyAt));
  }

  /** The length of the value, or REMOVED. */
  static int length(byte[] data, int at) {
    return (int) Bytes.getVarint(data, keyEnd(data, at)) - 1;
  }

  static int value(byte[] data, int at) {
    return Bytes.skipVarint(data, keyEnd(data, at));
  }

  static int end(byte[] data, int at) {
    int length = keyEnd(data, at);
    return data[length] == 0 ? length + 1 : Bytes.skipString(data, length) - 1;
  }

  /** Looks for a key among entries that lie end to end. */
  static int search(Bytes entries, byte[] key, int keyAt) {
    byte[] data = entries.array();
    for (int at = 0; at < entries.size(); at = end(data, at)) {
      if (hasKey(data, at, key, keyAt)) {
        return at;
      }
    }
    return NONE;
  }
}
