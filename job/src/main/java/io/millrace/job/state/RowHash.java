package io.millrace.job.state;

import io.millrace.connectors.row.Rows;

/** Gives the hash that picks the key group in which a stage keeps a row's state. */
public interface RowHash {
  int of(Rows rows, int row);

  default int[] ofAll(Rows rows) {
    int[] hashes = new int[rows.count()];
    for (int i = 0, row = 0; i < hashes.length; i++, row = rows.end(row)) {
      hashes[i] = of(rows, row);
    }
    return hashes;
  }
}
