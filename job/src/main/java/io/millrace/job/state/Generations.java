package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;

/**
 * The values by which the newest change of a PostgreSQL key wins: a version, a byte that is 1 if
 * the key is gone, and a payload.
 *
 * <p>An equal version loses, since a chunk can be read twice. A key that is gone is remembered only
 * while its table is loading, which is when an older row can still come.
 */
public final class Generations {
  /** Where in a value the payload begins. It ends with the value. */
  public static final int PAYLOAD = 9;

  private static final int GONE = 8;

  private final Bytes value = new Bytes(0);

  public static boolean wins(Cursor key, long version) {
    return !key.isFound() || version > Bytes.getLong(key.data(), key.start());
  }

  public static boolean isLive(byte[] data, int start) {
    return data[start + GONE] == 0;
  }

  /** Whether a value stands for no row that outlives the sweep of this floor. */
  public static boolean isSpent(byte[] data, int start, long sweptFloor) {
    return !isLive(data, start) || Bytes.getLong(data, start) < sweptFloor;
  }

  public void putLive(Cursor key, long version, byte[] payload, int from, int to) {
    begin(version, 0);
    value.put(payload, from, to - from);
    key.put(value.array(), 0, value.size());
  }

  /** Records that a key is gone. The floor is 0 while the table is loading. */
  public void putGone(Cursor key, long version, long sweptFloor) {
    if (sweptFloor == 0) {
      begin(version, 1);
      key.put(value.array(), 0, value.size());
    } else if (key.isFound()) {
      key.remove();
    }
  }

  private void begin(long version, int gone) {
    value.truncate(0);
    value.putLong(version);
    value.putByte(gone);
  }
}
