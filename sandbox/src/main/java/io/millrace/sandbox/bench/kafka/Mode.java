package io.millrace.sandbox.bench.kafka;

/** Which clicks a table keeps. */
enum Mode {
  /** All. */
  APPEND,
  /** The first of each key. */
  DEDUP,
  /** For each key, the one with the highest revision. */
  UPSERT;

  String sortKey() {
    return this == APPEND ? "clicked_at" : "uuid";
  }

  /** How a query names the table to see just the clicks that are kept. */
  String readable() {
    return this == UPSERT ? "clicks final" : "clicks";
  }
}
