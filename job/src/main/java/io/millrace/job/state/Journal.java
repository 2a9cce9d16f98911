package io.millrace.job.state;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.type.Bytes;
import org.apache.flink.runtime.execution.CancelTaskException;

/**
 * The durable copy of one key group's entries: records with the numbers from 0 up, in which a later
 * entry replaces an earlier one. A checkpoint or a full buffer adds one record, however many keys
 * have changed.
 */
final class Journal {
  private static final int FORMAT = 1;

  /** What a record counts for besides its bytes, so that a trickle does not pile up small ones. */
  private static final int RECORD = 512;

  private final Store records;
  private final int groupHash;
  private int count;
  private long size;

  /** Takes the entries that lie end to end in a range. */
  interface Reader {
    void read(byte[] data, int from, int to);
  }

  /** The hash is any that picks the key group, but the same in every run of the job. */
  Journal(Store records, int groupHash) {
    this.records = records;
    this.groupHash = groupHash;
  }

  private StateKey keyOf(int record) {
    return StateKey.ofRecord(record, groupHash);
  }

  /** Reads what an earlier run left. It must come before all else. */
  void replay(Reader reader) {
    for (byte[] record; (record = records.get(keyOf(count))) != null; count++) {
      endIfCancelled();
      if (record[0] != FORMAT) {
        throw Refusal.newerState("journal", record[0]);
      }
      size += RECORD + record.length;
      reader.read(record, 1, record.length);
    }
  }

  /** Going through all journals can take minutes, and nothing else in that would notice. */
  private static void endIfCancelled() {
    if (Thread.currentThread().isInterrupted()) {
      throw new CancelTaskException();
    }
  }

  void append(byte[] entries, int from, int to) {
    if (from < to) {
      Bytes record = new Bytes(1 + to - from);
      record.putByte(FORMAT);
      record.put(entries, from, to - from);
      records.put(keyOf(count++), record.array());
      size += RECORD + record.size();
    }
  }

  /** Replaces all that it holds. */
  void rewrite(Merge.Source entries) {
    endIfCancelled();
    int before = count;
    count = 0;
    size = 0;
    for (Bytes some = entries.next(); some.size() > 0; some = entries.next()) {
      append(some.array(), 0, some.size());
    }
    for (int record = count; record < before; record++) {
      records.remove(keyOf(record));
    }
  }

  long size() {
    return size;
  }
}
