package io.millrace.job.dedup;

import io.millrace.connectors.row.Rows;
import io.millrace.job.state.Entries;

/** The memory of a table whose keys are each stored alone. */
record ScatteredMemory(RowKeys keys, Entries entries) implements Memory {
  @Override
  public void expect(Rows rows) {
    entries.warm(keys.ofAll(rows));
  }

  @Override
  public boolean find(Rows rows, int row) {
    return keys.find(entries, rows, row);
  }

  @Override
  public byte[] data() {
    return entries.data();
  }

  @Override
  public int start() {
    return entries.start();
  }

  @Override
  public int end() {
    return entries.end();
  }

  @Override
  public void put(byte[] value, int from, int to) {
    entries.put(value, from, to);
  }

  @Override
  public void remove() {
    entries.remove();
  }
}
