package io.millrace.job.state;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Bytes;
import it.unimi.dsi.fastutil.longs.LongArrayList;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The durable copy of changes that the store does not have yet. A record holds all of one flush for
 * one key group, so a checkpoint costs a write for each group instead of one for each key.
 */
final class Journal {
  private static final int FORMAT = 1;

  /** What a record counts for besides its bytes, so that a trickle does not pile up small ones. */
  private static final int RECORD = 512;

  private final Store records;
  private final int keyGroups;
  private List<StateKey> young = new ArrayList<>();
  private List<StateKey> old = new ArrayList<>();
  private long youngSize;
  private int sequence;

  /** Brings the store up to date with what an earlier run left, at whatever parallelism. */
  Journal(Store records, Store store, int keyGroups) {
    this.keyGroups = keyGroups;
    this.records = records;
    for (StateKey key :
        records.keys().stream().sorted(Comparator.comparingLong(StateKey::page)).toList()) {
      byte[] entries = requireNonNull(records.get(key));
      if (entries[0] != FORMAT) {
        throw Refusal.newerState("journal", entries[0]);
      }
      for (int at = 1; at < entries.length; at += Arena.sizeAt(entries, at)) {
        Arena.write(entries, at, store);
      }
      records.remove(key);
    }
  }

  /** Writes the entries of one flush, each given below its key group. */
  void write(Arena arena, LongArrayList changes) {
    int[] sizes = new int[keyGroups];
    for (int i = 0; i < changes.size(); i++) {
      int entry = (int) changes.getLong(i);
      if (arena.status(entry) == Arena.CHANGED) {
        sizes[(int) (changes.getLong(i) >> 32)] +=
            Arena.sizeAt(arena.data(entry), Arena.offset(entry));
      }
    }
    @Nullable Bytes[] groups = new Bytes[keyGroups];
    int[] hashes = new int[keyGroups];
    for (int i = 0; i < changes.size(); i++) {
      int entry = (int) changes.getLong(i);
      int group = (int) (changes.getLong(i) >> 32);
      if (arena.status(entry) == Arena.CHANGED) {
        arena.setStatus(entry, Arena.JOURNALED);
        Bytes record = groups[group];
        if (record == null) {
          record = new Bytes(1 + sizes[group]);
          record.putByte(FORMAT);
          groups[group] = record;
          hashes[group] = arena.hash(entry);
        }
        int at = Arena.offset(entry);
        record.put(arena.data(entry), at, Arena.sizeAt(arena.data(entry), at));
      }
    }
    for (int group = 0; group < keyGroups; group++) {
      Bytes record = groups[group];
      if (record != null) {
        StateKey key = StateKey.ofRecord(sequence, hashes[group]);
        records.put(key, record.array());
        young.add(key);
        youngSize += RECORD + record.size();
      }
    }
    sequence++;
  }

  /** How much was written since {@link #age}. */
  long youngSize() {
    return youngSize;
  }

  /** Removes what was written before the last call. The store must have all of that. */
  void age() {
    old.forEach(records::remove);
    old = young;
    young = new ArrayList<>();
    youngSize = 0;
  }
}
