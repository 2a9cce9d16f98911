package io.millrace.job.dedup;

import io.millrace.connectors.row.Rows;
import io.millrace.connectors.row.RowsBuilder;

/** One table's rule for the rows of a key. */
interface Winners {
  /** Writes the rows that win, and a tombstone wherever an older row must go. */
  void accept(Rows rows, RowsBuilder out);
}
