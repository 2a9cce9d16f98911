package io.millrace.connectors.row;

import io.millrace.connectors.row.type.Bytes;

/**
 * Some rows of one table, end to end in one array, so that Flink's cost for a record is shared.
 *
 * <p>A row is its length (4 bytes, all included), its version (8), a byte that is 1 for a
 * tombstone, and its values in RowBinary form. A tombstone may end after any column of its table,
 * but not within the key. A row is named by the offset at which it begins.
 *
 * @param sweptFloor the table's floor if no load is under way, or else 0
 */
public record Rows(Table table, byte[] data, int count, long sweptFloor) implements Element {
  static final int VERSION = 4;
  static final int TOMBSTONE = 12;
  static final int VALUES = 13;

  @Override
  public String tableName() {
    return table.name();
  }

  /** Where the last row ends. */
  public int size() {
    return data.length;
  }

  /** Where a row ends, and the next begins. */
  public int end(int row) {
    return row + Bytes.getInt(data, row);
  }

  /** Where each row begins. */
  public int[] starts() {
    int[] starts = new int[count];
    for (int i = 1; i < count; i++) {
      starts[i] = end(starts[i - 1]);
    }
    return starts;
  }

  public long version(int row) {
    return Bytes.getLong(data, row + VERSION);
  }

  /** For the operator that counts positions, before it passes the rows on. */
  public void stamp(int row, long version) {
    Bytes.setLong(data, row + VERSION, version);
  }

  public boolean isTombstone(int row) {
    return data[row + TOMBSTONE] != 0;
  }

  /** Where a row's first value begins. */
  public int values(int row) {
    return row + VALUES;
  }

  public int keyEnd(int row) {
    return table.skip(data, values(row), 0, table.keyCount());
  }
}
