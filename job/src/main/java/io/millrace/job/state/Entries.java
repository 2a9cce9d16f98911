package io.millrace.job.state;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * A bounded heap cache in front of a store, for keys that have no neighbours to share a page with.
 * It is a cursor: {@link #find} a key, then read, {@link #put} or {@link #remove} its value.
 *
 * <p>Entries live in a young and an old arena. When the young one is full, the old one is emptied
 * and they change roles. A filter of the keys that have left the young arena spares the store's
 * read for a new one.
 *
 * <p>A flush writes the changes to a journal. They reach the store only once their arena is old, in
 * the store's own order and at the pace at which the young one fills. A key that changes often is
 * then written there seldom, and each of the store's new files overlaps few others.
 */
public final class Entries {
  private static final long LARGEST_FILTER = 64 << 20;
  private static final int WARMED_AT_ONCE = 256;

  private final Store store;
  private final Journal journal;
  private final long arenaSize;
  private final int keyGroups;
  private final KeyFilter filter;

  /** A key group above the offset of an entry of the young arena. */
  private final LongArrayList changed = new LongArrayList();

  /** The old arena's entries that the store lacked, each below its place in the store's order. */
  private long[] unstored = new long[0];

  private int stored;

  private Arena young = new Arena();
  private Arena old = new Arena();
  private boolean filterIsComplete;

  private long table;
  private byte[] key = new byte[0];
  private int from;
  private int to;
  private int hash;
  private int entry;

  /** Only so that the reads of {@link #warm} are not optimised away. */
  @SuppressWarnings("unused")
  private long warmth;

  public Entries(Store store, Store records, long budget, int keyGroups) {
    this.store = store;
    this.journal = new Journal(records, store, keyGroups);
    this.arenaSize = budget * 3 / 8;
    this.keyGroups = keyGroups;
    this.filter = new KeyFilter(Math.min(LARGEST_FILTER, budget / 4));
  }

  /**
   * Brings into the processor's cache what a {@link #find} of these hashes will read. It overlaps
   * the waits for memory here, which it cannot do between one key and the next there.
   */
  public void warm(int[] hashes) {
    long sum = young.warm(hashes) + old.warm(hashes);
    if (!filter.isEmpty()) {
      for (int each : hashes) {
        sum += filter.wordOf(each);
      }
    }
    warmth = sum;
  }

  /**
   * Moves to a key, and tells whether it has a value. The bytes must stay as they are meanwhile.
   */
  public boolean find(long table, byte[] key, int from, int to) {
    if (filled() > arenaSize) {
      age();
    }
    this.table = table;
    this.key = key;
    this.from = from;
    this.to = to;
    hash = StateKey.hash(table, key, from, to);
    entry = young.find(hash, table, key, from, to);
    if (entry == Arena.NONE && (!filterIsComplete || filter.mayHold(hash))) {
      load();
    }
    return entry != Arena.NONE && young.length(entry) != Arena.NONE;
  }

  /** The journal grows with every change, and all of it is read at a restore. */
  private long filled() {
    return Math.max(young.size(), journal.youngSize());
  }

  private void age() {
    flush();
    journal.age();
    Arena full = young;
    unstored =
        full.keys()
            .filter(each -> full.status((int) each) != Arena.SETTLED)
            .map(
                each ->
                    groupOf((int) (each >> 32)) << 48
                        | (long) full.keyPrefix((int) each) << 32
                        | (int) each)
            .sorted()
            .toArray();
    stored = 0;
    Arena emptied = old;
    emptied.clear();
    old = young;
    young = emptied;
    addOldToFilter();
  }

  private void addOldToFilter() {
    old.keys().forEach(each -> filter.add((int) (each >> 32)));
  }

  private void load() {
    int aged = old.find(hash, table, key, from, to);
    if (aged == Arena.NONE) {
      byte[] value = store.get(StateKey.ofBytes(table, key, from, to));
      if (value != null) {
        hold(value, 0, value.length);
      }
    } else {
      hold(old.data(aged), old.start(aged), old.length(aged));
    }
  }

  private void hold(byte[] value, int at, int length) {
    if (entry == Arena.NONE || young.length(entry) != length) {
      entry = young.add(hash, table, key, from, to, length);
    }
    System.arraycopy(value, at, young.data(entry), young.start(entry), Math.max(0, length));
  }

  /** The array that holds the value, which the next change may replace. */
  public byte[] data() {
    return young.data(entry);
  }

  public int start() {
    return young.start(entry);
  }

  public int end() {
    return start() + young.length(entry);
  }

  public void put(byte[] value, int at, int end) {
    hold(value, at, end - at);
    noteChange();
  }

  public void remove() {
    hold(key, 0, Arena.NONE);
    noteChange();
  }

  private void noteChange() {
    if (young.status(entry) != Arena.CHANGED) {
      young.setStatus(entry, Arena.CHANGED);
      changed.add(groupOf(hash) << 32 | entry);
    }
  }

  private long groupOf(int keyHash) {
    return KeyGroupRangeAssignment.computeKeyGroupForKeyHash(keyHash, keyGroups);
  }

  /** Makes every change durable. */
  public void flush() {
    journal.write(young, changed);
    changed.clear();
    storeOld(filled() >= arenaSize ? unstored.length : unstored.length * filled() / arenaSize);
  }

  private void storeOld(long count) {
    while (stored < count) {
      int[] hashes = new int[(int) Math.min(WARMED_AT_ONCE, count - stored)];
      Arrays.setAll(hashes, i -> old.hash((int) unstored[stored + i]));
      warmth = young.warm(hashes);
      for (int end = stored + hashes.length; stored < end; stored++) {
        int aged = (int) unstored[stored];
        int newer = young.find(old, aged);
        if (newer == Arena.NONE || young.status(newer) == Arena.SETTLED) {
          Arena.write(old.data(aged), Arena.offset(aged), store);
        }
      }
    }
  }

  KeyFilter filter() {
    return filter;
  }

  /** Leaves only the old arena's keys in the filter. It is trusted once it has the store's too. */
  void distrustFilter() {
    filter.clear();
    addOldToFilter();
    filterIsComplete = false;
  }

  void trustFilter() {
    filterIsComplete = true;
  }
}
