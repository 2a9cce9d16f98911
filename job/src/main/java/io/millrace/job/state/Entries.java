package io.millrace.job.state;

import io.millrace.connectors.row.type.Bytes;
import it.unimi.dsi.fastutil.longs.Long2ObjectMap;
import it.unimi.dsi.fastutil.longs.Long2ObjectOpenHashMap;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.apache.flink.runtime.state.KeyGroupRange;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.jspecify.annotations.Nullable;

/**
 * State for keys that have no neighbours to share a page with, in any number and bounded heap.
 *
 * <p>RocksDB takes microseconds for each such key, and more as they grow. So it holds only each key
 * group's {@link Journal}, in large records. Keys are looked up in a {@link Group}, which is built
 * from that at a restore, and keeps most of them in a local file.
 */
public final class Entries implements Cursor {
  /** Few enough for the processor to keep the translations of their addresses. */
  private static final int WARMED_AT_ONCE = 128;

  private static final double GOLDEN_RATIO = 0.618_033_988_749_895;

  private final int keyGroups;
  private final int firstGroup;
  private final Group[] groups;
  private final Long2ObjectMap<Spent> spent = new Long2ObjectOpenHashMap<>();
  private final Bytes bucket = new Bytes(0);
  private final Prefetcher prefetcher;
  private int tidied;

  private Keys keys = new Keys(0, 0);
  private int index;
  private Group[] warmGroups = {};
  private int warmFrom;
  private Group group;
  private byte[] data = {};
  private int entry = Entry.NONE;

  /** Reads the journals of the key groups that it owns. The budget is for their buffers. */
  public Entries(Store journals, Spool spool, long budget, KeyGroupRange owned, int keyGroups) {

    this.keyGroups = keyGroups;
    this.prefetcher = new Prefetcher(spool);
    firstGroup = owned.getStartKeyGroup();
    groups = new Group[owned.getNumberOfKeyGroups()];
    for (int hash = 0, missing = groups.length; missing > 0; hash++) {
      int number = numberOf(hash);
      if (owned.contains(number) && groups[number - firstGroup] == null) {
        double pace = (1 + number * GOLDEN_RATIO % 1) / 2;
        groups[number - firstGroup] =
            new Group(new Journal(journals, hash), spool, spent, budget / groups.length, pace);
        missing--;
      }
    }
    group = groups[0];
  }

  private int numberOf(int groupHash) {
    return KeyGroupRangeAssignment.computeKeyGroupForKeyHash(groupHash, keyGroups);
  }

  /** Moves to one of some keys. It is fastest if they are asked for in their order. */
  public Entries moveTo(Keys some, int newIndex) {
    group.trim();
    if (some != keys || newIndex < warmFrom || newIndex >= warmFrom + warmGroups.length) {
      warm(some, newIndex);
    }
    index = newIndex;
    group = warmGroups[index - warmFrom];
    long hash = keys.hash(index);
    data = group.buffer().data();
    entry = group.buffer().find(hash, keys.data(), keys.start(index));
    Run[] runs = group.runs();
    for (int run = 0; entry == Entry.NONE && run < runs.length; run++) {
      if (runs[run].mayHold(hash)) {
        runs[run].readBucket(hash, bucket);
        data = bucket.array();
        entry = Entry.search(bucket, keys.data(), keys.start(index));
      }
    }
    return this;
  }

  private void warm(Keys some, int from) {
    keys = some;
    warmFrom = from;
    warmGroups = new Group[Math.min(WARMED_AT_ONCE, keys.count() - from)];
    long[] hashes = new long[warmGroups.length];
    for (int i = 0; i < hashes.length; i++) {
      hashes[i] = keys.hash(from + i);
      warmGroups[i] = groups[numberOf(Keys.high(hashes[i])) - firstGroup];
    }
    prefetcher.fetch(warmGroups, hashes);
  }

  @Override
  public boolean isFound() {
    return entry != Entry.NONE && Entry.length(data, entry) != Entry.REMOVED;
  }

  @Override
  public byte[] data() {
    return data;
  }

  @Override
  public int start() {
    return Entry.value(data, entry);
  }

  @Override
  public int end() {
    return Entry.end(data, entry);
  }

  @Override
  public void put(byte[] value, int from, int to) {
    group.buffer().put(keys.hash(index), keys.data(), keys.start(index), value, from, to - from);
  }

  @Override
  public void remove() {
    group.buffer().put(keys.hash(index), keys.data(), keys.start(index), data, 0, Entry.REMOVED);
  }

  /**
   * From now on, a table's values that pass this test may be forgotten. A restore can bring one
   * back, but never an older value of its key.
   */
  public void forget(long table, @Nullable Spent test) {
    if (test == null) {
      spent.remove(table);
    } else {
      spent.put(table, test);
    }
  }

  /** Frees all keys of some tables, at once and for good. It writes every journal anew. */
  public void drop(List<Long> tables) {
    if (tables.isEmpty()) {
      return;
    }
    tables.forEach(table -> forget(table, (value, at) -> true));
    for (Group each : groups) {
      each.rewrite();
    }
    tables.forEach(table -> forget(table, null));
  }

  /**
   * Frees what was replaced or may be forgotten, one key group after another. It returns once each
   * has had its turn, or there is no more time.
   */
  public void tidy(BooleanSupplier hasTime) {
    for (int left = groups.length; left > 0 && hasTime.getAsBoolean(); left--) {
      tidied = (tidied + 1) % groups.length;
      groups[tidied].tidy();
    }
  }

  /** Makes every change durable. */
  public void flush() {
    for (Group each : groups) {
      each.flush();
    }
  }
}
