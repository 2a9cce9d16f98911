package io.millrace.job.state;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Bytes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * The durable copy of changes that the store does not have yet. A record holds all of one flush for
 * one key group, so a checkpoint costs a write for each group instead of one for each key.
 */
final class Journal {
  private static final int FORMAT = 1;

  /** What a record counts for besides its bytes, so that a trickle does not pile up small ones. */
  private static final int RECORD = 512;

  private final Store records;
  private final Bytes record = new Bytes(0);
  private List<StateKey> young = new ArrayList<>();
  private List<StateKey> old = new ArrayList<>();
  private long youngSize;
  private int sequence;

  /** Brings the store up to date with what an earlier run left, at whatever parallelism. */
  Journal(Store records, Store store) {
    this.records = records;
    for (StateKey key :
        records.keys().stream().sorted(Comparator.comparingLong(StateKey::page)).toList()) {
      byte[] entries = requireNonNull(records.get(key));
      if (entries[0] != FORMAT) {
        throw Refusal.newerState("journal", entries[0]);
      }
      for (int entry = 1; entry < entries.length; entry = Arena.end(entries, entry)) {
        Arena.write(entries, entry, store);
      }
      records.remove(key);
    }
  }

  void add(Arena arena, int entry) {
    if (record.size() == 0) {
      record.putByte(FORMAT);
    }
    record.put(arena.data(), entry, Arena.end(arena.data(), entry) - entry);
  }

  /** Writes the entries that were added, which share the key group of this hash. */
  void endRecord(int hash) {
    StateKey key = StateKey.ofRecord(sequence, hash);
    records.put(key, record.toArray());
    young.add(key);
    youngSize += RECORD + record.size();
    record.truncate(0);
  }

  void endFlush() {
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
