package io.millrace.connectors.row.type;

/** Gathers one column of many rows, in the layout of ClickHouse's Native format. */
public interface ColumnVector {
  /**
   * Takes the value at each row's cursor, and moves the cursor past it. A row whose {@code absent}
   * byte is 1 has no value here: it gets a blank, and its cursor stays.
   */
  void append(byte[] rows, int[] cursors, byte[] absent, int count);

  /**
   * May repack what was gathered as a smaller type, which ClickHouse casts back, and which costs
   * less to compress. Takes the column's type, and returns the one that a block must declare. Only
   * {@link #drainTo} may follow.
   */
  default String narrow(String type) {
    return type;
  }

  /** Writes what was gathered, and forgets it. */
  void drainTo(Bytes block);

  static void drain(Bytes gathered, Bytes block) {
    block.put(gathered.array(), 0, gathered.size());
    gathered.truncate(0);
  }
}
