package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;
import java.util.stream.LongStream;

/**
 * A hash table whose entries lie end to end in one array, with no object for any. An entry is its
 * table (8 bytes), its key's length (4), its value's (4; -1 once removed), a byte for its status,
 * the key and the value. It is named by the offset at which it begins. The journal stores entries
 * as they are.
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

  private final Bytes entries = new Bytes(0);

  /** A hash above an entry's offset plus one, or 0. At most three quarters are taken. */
  private long[] slots = new long[1024];

  private int count;

  /** The entry of a key, or NONE. */
  int find(int hash, long table, byte[] key, int from, int to) {
    return (int) slots[slotOf(hash, table, key, from, to)] - 1;
  }

  private int slotOf(int hash, long table, byte[] key, int from, int to) {
    for (int slot = hash & (slots.length - 1); ; slot = (slot + 1) & (slots.length - 1)) {
      int entry = (int) slots[slot] - 1;
      if (entry == NONE
          || ((int) (slots[slot] >> 32) == hash
              && table(entry) == table
              && Arrays.equals(data(), entry + KEY, start(entry), key, from, to))) {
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
    int entry = entries.extend(KEY + to - from + Math.max(0, length));
    Bytes.setLong(data(), entry, table);
    Bytes.setInt(data(), entry + KEY_LENGTH, to - from);
    Bytes.setInt(data(), entry + VALUE_LENGTH, length);
    setStatus(entry, SETTLED);
    System.arraycopy(key, from, data(), entry + KEY, to - from);
    slots[slot] = (long) hash << 32 | (entry + 1L);
    return entry;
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

  byte[] data() {
    return entries.array();
  }

  private long table(int entry) {
    return Bytes.getLong(data(), entry);
  }

  int hash(int entry) {
    return StateKey.hash(table(entry), data(), entry + KEY, start(entry));
  }

  /** The first two bytes of an entry's key, by which a store mostly sorts it. */
  int keyPrefix(int entry) {
    return start(entry) < entry + KEY + 2
        ? 0
        : Short.toUnsignedInt(Short.reverseBytes(Bytes.getShort(data(), entry + KEY)));
  }

  /** Its entry for the key of another arena's entry, or NONE. */
  int find(Arena other, int entry) {
    return find(
        other.hash(entry), other.table(entry), other.data(), entry + KEY, other.start(entry));
  }

  /** For each key, its hash above its newest entry. */
  LongStream keys() {
    return Arrays.stream(slots).filter(slot -> slot != 0).map(slot -> slot - 1);
  }

  /** Makes a store agree with an entry. */
  static void write(byte[] entries, int entry, Store store) {
    int start = entry + KEY + Bytes.getInt(entries, entry + KEY_LENGTH);
    StateKey key = StateKey.ofBytes(Bytes.getLong(entries, entry), entries, entry + KEY, start);
    if (Bytes.getInt(entries, entry + VALUE_LENGTH) == NONE) {
      store.remove(key);
    } else {
      store.put(key, Arrays.copyOfRange(entries, start, end(entries, entry)));
    }
  }

  static int end(byte[] entries, int entry) {
    return entry
        + KEY
        + Bytes.getInt(entries, entry + KEY_LENGTH)
        + Math.max(0, Bytes.getInt(entries, entry + VALUE_LENGTH));
  }

  /** Where an entry's value begins. */
  int start(int entry) {
    return entry + KEY + Bytes.getInt(data(), entry + KEY_LENGTH);
  }

  /** The length of an entry's value, or NONE if it was removed. */
  int length(int entry) {
    return Bytes.getInt(data(), entry + VALUE_LENGTH);
  }

  byte status(int entry) {
    return data()[entry + STATUS];
  }

  void setStatus(int entry, byte status) {
    data()[entry + STATUS] = status;
  }

  /** About how much heap its entries take. */
  long size() {
    return entries.size() + 16L * count;
  }

  void clear() {
    entries.truncate(0);
    Arrays.fill(slots, 0);
    count = 0;
  }
}
