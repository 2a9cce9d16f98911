package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * A hash table whose entries lie end to end in a few arrays, with no object for any. An entry is
 * its table (8 bytes), its key's length (4), its value's (4; -1 once removed), a byte for its
 * status, the key and the value. It is named by its array's index above the offset at which it
 * begins. The journal stores entries as they are.
 */
final class Arena {
  static final int NONE = -1;

  /** An entry's status: the store has it, or a newer entry has replaced it. */
  static final byte SETTLED = 0;

  /** Only the journal has it. */
  static final byte JOURNALED = 1;

  /** Neither has it. */
  static final byte CHANGED = 2;

  private static final int KEY_LENGTH = 8;
  private static final int VALUE_LENGTH = 12;
  private static final int STATUS = 16;
  private static final int KEY = 17;
  private static final int OFFSET_BITS = 18;
  private static final int ARRAY = 1 << OFFSET_BITS;

  /** Growing copies none of them. A larger entry has one to itself. */
  private byte[][] arrays = {new byte[ARRAY]};

  private int lastArray;
  private int filled;
  private long filledBefore;

  /** A hash above an entry plus one, or 0. At most three quarters are taken. */
  private long[] slots = new long[1024];

  private int count;

  /** The entry of a key, or NONE. */
  int find(int hash, long table, byte[] key, int from, int to) {
    return (int) slots[slotOf(hash, table, key, from, to)] - 1;
  }

  /** Reads each hash's first slot, and the entry that it leads to. The result means nothing. */
  long warm(int[] hashes) {
    int[] found = new int[count == 0 ? 0 : hashes.length];
    for (int i = 0; i < found.length; i++) {
      long slot = slots[hashes[i] & (slots.length - 1)];
      // 0 unless the hashes are equal, and with no branch, which would wait for the read.
      found[i] = (int) (slot & (((slot >>> 32 ^ Integer.toUnsignedLong(hashes[i])) - 1) >> 63));
    }
    long sum = 0;
    for (int taken : found) {
      int entry = Math.max(0, taken - 1);
      sum += data(entry)[offset(entry)] + data(entry)[offset(entry + 2 * KEY)];
    }
    return sum;
  }

  private int slotOf(int hash, long table, byte[] key, int from, int to) {
    for (int slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      int entry = (int) slots[slot] - 1;
      if (entry == NONE
          || ((int) (slots[slot] >> 32) == hash
              && table(entry) == table
              && Arrays.equals(data(entry), key(entry), start(entry), key, from, to))) {
        return slot;
      }
    }
  }

  /** Gives a key a new entry, with room for a value of this length, in place of any that it had. */
  int add(int hash, long table, byte[] key, int from, int to, int length) {
    if (count > slots.length / 4 * 3) {
      grow();
    }
    int slot = slotOf(hash, table, key, from, to);
    if (slots[slot] == 0) {
      count++;
    } else {
      setStatus((int) slots[slot] - 1, SETTLED);
    }
    int entry = allot(KEY + to - from + Math.max(0, length));
    byte[] data = data(entry);
    Bytes.setLong(data, offset(entry), table);
    Bytes.setInt(data, offset(entry) + KEY_LENGTH, to - from);
    Bytes.setInt(data, offset(entry) + VALUE_LENGTH, length);
    setStatus(entry, SETTLED);
    System.arraycopy(key, from, data, key(entry), to - from);
    slots[slot] = (long) hash << 32 | (entry + 1L);
    return entry;
  }

  private int allot(int size) {
    if (size > ARRAY - filled) {
      filledBefore += Math.max(ARRAY, filled);
      filled = 0;
      if (++lastArray == arrays.length) {
        arrays = Arrays.copyOf(arrays, lastArray + 1);
        arrays[lastArray] = new byte[Math.max(ARRAY, size)];
      } else if (size > ARRAY) {
        arrays[lastArray] = new byte[size];
      }
    }
    filled += size;
    return lastArray << OFFSET_BITS | (filled - size);
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long taken : old) {
      if (taken != 0) {
        int slot = (int) (taken >> 32) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = taken;
      }
    }
  }

  /** The array that holds an entry. */
  byte[] data(int entry) {
    return arrays[entry >>> OFFSET_BITS];
  }

  /** Where in its array an entry begins. */
  static int offset(int entry) {
    return entry & (ARRAY - 1);
  }

  private static int key(int entry) {
    return offset(entry) + KEY;
  }

  private long table(int entry) {
    return Bytes.getLong(data(entry), offset(entry));
  }

  int hash(int entry) {
    return StateKey.hash(table(entry), data(entry), key(entry), start(entry));
  }

  /** The first two bytes of an entry's key, by which a store mostly sorts it. */
  int keyPrefix(int entry) {
    return start(entry) < key(entry) + 2
        ? 0
        : Short.toUnsignedInt(Short.reverseBytes(Bytes.getShort(data(entry), key(entry))));
  }

  /** Its entry for the key of another arena's entry, or NONE. */
  int find(Arena other, int entry) {
    return find(
        other.hash(entry), other.table(entry), other.data(entry), key(entry), other.start(entry));
  }

  /** For each key, its hash above its newest entry. */
  LongStream keys() {
    return Arrays.stream(slots).filter(slot -> slot != 0).map(slot -> slot - 1);
  }

  /** Makes a store agree with the entry at an offset. */
  static void write(byte[] entries, int at, Store store) {
    int start = at + KEY + Bytes.getInt(entries, at + KEY_LENGTH);
    StateKey key = StateKey.ofBytes(Bytes.getLong(entries, at), entries, at + KEY, start);
    if (Bytes.getInt(entries, at + VALUE_LENGTH) == NONE) {
      store.remove(key);
    } else {
      store.put(key, Arrays.copyOfRange(entries, start, at + sizeAt(entries, at)));
    }
  }

  /** How many bytes the entry at an offset has. */
  static int sizeAt(byte[] entries, int at) {
    return KEY
        + Bytes.getInt(entries, at + KEY_LENGTH)
        + Math.max(0, Bytes.getInt(entries, at + VALUE_LENGTH));
  }

  /** Where an entry's value begins. */
  int start(int entry) {
    return key(entry) + Bytes.getInt(data(entry), offset(entry) + KEY_LENGTH);
  }

  /** The length of an entry's value, or NONE if it was removed. */
  int length(int entry) {
    return Bytes.getInt(data(entry), offset(entry) + VALUE_LENGTH);
  }

  byte status(int entry) {
    return data(entry)[offset(entry) + STATUS];
  }

  void setStatus(int entry, byte status) {
    data(entry)[offset(entry) + STATUS] = status;
  }

  /** About how much heap its entries take. */
  long size() {
    return filledBefore + filled + 16L * count;
  }

  /** Keeps the arrays of the usual size for the entries to come. */
  void clear() {
    arrays = Arrays.stream(arrays).filter(array -> array.length == ARRAY).toArray(byte[][]::new);
    lastArray = 0;
    filled = 0;
    filledBefore = 0;
    Arrays.fill(slots, 0);
    count = 0;
  }
}
