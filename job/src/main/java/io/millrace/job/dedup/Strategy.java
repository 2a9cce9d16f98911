package io.millrace.job.dedup;

import io.millrace.connectors.row.type.Bytes;

/** Writes what a column of a partial upsert becomes, from its stored value and a new one. */
interface Strategy {
  /** In place of {@code oldAt}: the key is new, or the column is. */
  int ABSENT = -1;

  void merge(byte[] old, int oldAt, byte[] row, int at, Bytes out);
}
