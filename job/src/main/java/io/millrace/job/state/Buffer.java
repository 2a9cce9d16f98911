package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import java.util.Arrays;
import java.util.Iterator;
import java.util.List;

/**
 * A key group's newest entries: a hash table with no object for any of them. They lie end to end in
 * the order in which they came, so what the journal lacks is always a tail.
 */
final class Buffer {
  private static final int FEWEST_SLOTS = 16;

  private Bytes entries = new Bytes(0);

  /** The high half of a hash above its entry plus one, or 0. At most three quarters are taken. */
  private long[] slots = new long[FEWEST_SLOTS];

  private int count;
  private int tail;

  /** The array that holds the entries, which the next change may replace. */
  byte[] data() {
    return entries.array();
  }

  int count() {
    return count;
  }

  /** How many bytes its entries have, replaced ones included. */
  int size() {
    return entries.size();
  }

  /** About how much heap its entries take. */
  long weight() {
    return entries.size() + 16L * count;
  }

  /** The entry of a key, or NONE. */
  int find(long hash, byte[] key, int at) {
    return (int) slots[slotOf(hash, key, at)] - 1;
  }

  /** The first slot that a key can have. */
  long firstSlot(long hash) {
    return slots[Keys.high(hash) & (slots.length - 1)];
  }

  /** The first entry with this hash, or NONE. It reads no entry to find it. */
  int likelyEntry(long hash) {
    return (int) slots[nextSlot(hash, Keys.high(hash))] - 1;
  }

  /** From a slot on, the first that is free or has this hash. */
  private int nextSlot(long hash, int from) {
    int mask = slots.length - 1;
    int slot = from & mask;
    while (slots[slot] != 0 && Keys.high(slots[slot]) != Keys.high(hash)) {
      slot = (slot + 1) & mask;
    }
    return slot;
  }

  private int slotOf(long hash, byte[] key, int at) {
    int slot = nextSlot(hash, Keys.high(hash));
    while (slots[slot] != 0 && !Entry.hasKey(data(), (int) slots[slot] - 1, key, at)) {
      slot = nextSlot(hash, slot + 1);
    }
    return slot;
  }

  /** Gives a key a value, or with the length REMOVED none. */
  void put(long hash, byte[] key, int at, byte[] value, int from, int length) {
    if (count >= slots.length / 4 * 3) {
      grow();
    }
    int slot = slotOf(hash, key, at);
    int entry = (int) slots[slot] - 1;
    if (entry >= tail && Entry.length(data(), entry) == length) {
      System.arraycopy(value, from, data(), Entry.value(data(), entry), Math.max(0, length));
      return;
    }
    count += entry == Entry.NONE ? 1 : 0;
    slots[slot] = (long) Keys.high(hash) << 32 | (entries.size() + 1L);
    Entry.begin(entries, key, at, length);
    entries.put(value, from, Math.max(0, length));
  }

  private void grow() {
    long[] old = slots;
    slots = new long[2 * old.length];
    for (long taken : old) {
      if (taken != 0) {
        int slot = Keys.high(taken) & (slots.length - 1);
        while (slots[slot] != 0) {
          slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = taken;
      }
    }
  }

  /** About this many bytes of its keys' newest entries, picked by their hashes. */
  Bytes sample(int size) {
    Bytes sample = new Bytes(0);
    for (int slot = 0; slot < slots.length && count > 0 && sample.size() < size; slot++) {
      if (slots[slot] != 0) {
        Entry.copy(sample, data(), (int) slots[slot] - 1);
      }
    }
    return sample;
  }

  /** Returns where the entries begin that have come since the last call. */
  int takeTail() {
    int from = tail;
    tail = entries.size();
    return from;
  }

  /** Empties it, and gives each key's newest entry. An array larger than the limit is not kept. */
  Merge.Source drain(long limit) {
    int taken = 0;
    for (long slot : slots) {
      slots[taken] = slot;
      taken += slot == 0 ? 0 : 1;
    }
    Arrays.sort(slots, 0, count);
    Bytes sorted = new Bytes(entries.size());
    for (int i = 0; i < count; i++) {
      Entry.copy(sorted, data(), (int) slots[i] - 1);
    }
    Arrays.fill(slots, 0);
    count = 0;
    tail = 0;
    entries.truncate(0);
    if (data().length > 2 * limit) {
      entries = new Bytes(0);
    }
    Iterator<Bytes> once = List.of(sorted).iterator();
    return () -> once.hasNext() ? once.next() : new Bytes(0);
  }
}
