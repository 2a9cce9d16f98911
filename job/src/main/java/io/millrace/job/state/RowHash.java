package io.millrace.job.state;

import io.millrace.connectors.row.Rows;

/** Gives the hash of the {@link StateKey} under which a stage keeps a row's state. */
public interface RowHash {
  int of(Rows rows, int row);
}
