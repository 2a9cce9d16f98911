package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;

/**
 * The entries by which the newest change of a PostgreSQL key wins: a version, a byte that is 1 if
 * the key is gone, and a payload.
 *
 * <p>An equal version loses, since a chunk can be read twice. A key that is gone is remembered only
 * while its table is loading, which is when an older row can still come.
 */
public final class Generations {
  private static final int GONE = 8;
  private static final int PAYLOAD = 9;

  private Generations() {}

  /** Whether a change beats the entry at an index, which is negative if there is none. */
  public static boolean wins(Page page, int index, long version) {
    return index < 0 || version > version(page, index);
  }

  public static boolean isLive(Page page, int index) {
    return index >= 0 && page.data()[page.start(index) + GONE] == 0;
  }

  public static long version(Page page, int index) {
    return Bytes.getLong(page.data(), page.start(index));
  }

  /** Where an entry's payload begins. It ends with the entry. */
  public static int payload(Page page, int index) {
    return page.start(index) + PAYLOAD;
  }

  public static void putLive(Page page, int slot, long version, byte[] payload, int from, int to) {
    int at = put(page, slot, version, to - from);
    page.data()[at + GONE] = 0;
    System.arraycopy(payload, from, page.data(), at + PAYLOAD, to - from);
  }

  /** Records that a key is gone. The floor is 0 while the table is loading. */
  public static void putGone(Page page, int slot, long version, long sweptFloor) {
    if (sweptFloor == 0) {
      int at = put(page, slot, version, 0);
      page.data()[at + GONE] = 1;
    } else if (page.find(slot) >= 0) {
      page.remove(page.find(slot));
    }
  }

  private static int put(Page page, int slot, long version, int payload) {
    int at = page.allot(slot, PAYLOAD + payload);
    Bytes.setLong(page.data(), at, version);
    return at;
  }

  /** Whether a load that has ended leaves no use for an entry. */
  public static boolean isSpent(Page page, int index, long sweptFloor) {
    return !isLive(page, index) || version(page, index) < sweptFloor;
  }
}
