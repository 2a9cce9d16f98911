package io.millrace.job.state;

import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.Arrays;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;

/**
 * A bounded heap cache in front of a store, for keys that have no neighbours to share a page with.
 * It is a cursor: {@link #find} a key, then read, {@link #put} or {@link #remove} its value.
 *
 * <p>Entries live in a young and an old arena. When the young one is full, the old one is emptied
 * and they change roles. A filter of all keys spares the store's read for a new one. Changes reach
 * the store at a flush.
 */
public final class Entries {
  private static final long LARGEST_FILTER = 32 << 20;

  private final Store store;
  private final long arenaSize;
  private final int keyGroups;
  private final KeyFilter filter;

  /** A key group above the offset of an entry of the young arena. */
  private final LongArrayList dirty = new LongArrayList();

  private Arena young = new Arena();
  private Arena old = new Arena();
  private boolean filterIsComplete;

  private long table;
  private byte[] key = new byte[0];
  private int from;
  private int to;
  private int hash;
  private int entry;

  public Entries(Store store, long budget, int keyGroups) {
    this.store = store;
    this.arenaSize = budget * 3 / 8;
    this.keyGroups = keyGroups;
    this.filter = new KeyFilter(Math.min(LARGEST_FILTER, budget / 4));
  }

  /**
   * Moves to a key, and tells whether it has a value. The bytes must stay as they are meanwhile.
   */
  public boolean find(long table, byte[] key, int from, int to) {
    if (young.size() > arenaSize) {
      age();
    }
    this.table = table;
    this.key = key;
    this.from = from;
    this.to = to;
    hash = StateKey.hash(table, key, from, to);
    entry = Arena.NONE;
    if (filterIsComplete && !filter.mayHold(hash)) {
      return false;
    }
    entry = young.find(hash, table, key, from, to);
    if (entry == Arena.NONE) {
      load();
    }
    return entry != Arena.NONE && young.length(entry) != Arena.NONE;
  }

  private void age() {
    flush();
    Arena emptied = old;
    emptied.clear();
    old = young;
    young = emptied;
  }

  private void load() {
    int aged = old.find(hash, table, key, from, to);
    if (aged == Arena.NONE) {
      byte[] stored = store.get(StateKey.ofBytes(table, key, from, to));
      if (stored != null) {
        hold(stored, 0, stored.length);
      }
    } else {
      hold(old.data(), old.start(aged), old.length(aged));
    }
  }

  private void hold(byte[] value, int at, int length) {
    if (entry == Arena.NONE || young.length(entry) != length) {
      entry = young.add(hash, table, key, from, to, length);
    }
    System.arraycopy(value, at, young.data(), young.start(entry), Math.max(0, length));
  }

  /** The array that holds the value, which the next change may replace. */
  public byte[] data() {
    return young.data();
  }

  public int start() {
    return young.start(entry);
  }

  public int end() {
    return start() + young.length(entry);
  }

  public void put(byte[] value, int at, int end) {
    filter.add(hash);
    hold(value, at, end - at);
    noteChange();
  }

  public void remove() {
    hold(key, 0, Arena.NONE);
    noteChange();
  }

  private void noteChange() {
    if (!young.isDirty(entry)) {
      young.setDirty(entry);
      dirty.add(
          (long) KeyGroupRangeAssignment.computeKeyGroupForKeyHash(hash, keyGroups) << 32 | entry);
    }
  }

  /** Writes by key group, as RocksDB sorts, which keeps its search in the processor's cache. */
  public void flush() {
    Arrays.sort(dirty.elements(), 0, dirty.size());
    for (int i = 0; i < dirty.size(); i++) {
      int changed = (int) dirty.getLong(i);
      if (young.isDirty(changed)) {
        young.setClean(changed);
        write(changed);
      }
    }
    dirty.clear();
  }

  private void write(int changed) {
    if (young.length(changed) == Arena.NONE) {
      store.remove(young.key(changed));
    } else {
      int start = young.start(changed);
      store.put(
          young.key(changed),
          Arrays.copyOfRange(young.data(), start, start + young.length(changed)));
    }
  }

  KeyFilter filter() {
    return filter;
  }

  /** Empties the filter. Each key that the store then has must be added before it is trusted. */
  void distrustFilter() {
    flush();
    filter.clear();
    filterIsComplete = false;
  }

  void trustFilter() {
    filterIsComplete = true;
  }
}
