package io.millrace.job.dedup;

import io.millrace.connectors.row.Rows;

/** What a rule remembers of each key of a table. It stands at the key that was last looked for. */
interface Memory {
  /** Says that these rows' keys will be looked for next. It changes no answer. */
  default void expect(Rows rows) {}

  /** Moves to a row's key, and tells whether anything is remembered of it. */
  boolean find(Rows rows, int row);

  /** The array that holds what was found, until the next change. */
  byte[] data();

  int start();

  int end();

  void put(byte[] value, int from, int to);

  /** Forgets what was found. */
  void remove();
}
