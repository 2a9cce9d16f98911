package io.millrace.connectors.row;

/** What a table does with the rows of one key. */
public enum Mode {
  /** Holds the newest state of each key of its source. */
  MIRROR,
  /** Nodes or links of a hierarchy. They stay in Flink, and have no ClickHouse table. */
  HIERARCHY,
  /** Holds every record. It has no key. */
  APPEND,
  /** Holds the first record of each key. */
  DEDUP,
  /** Holds the last record of each key, or all of them merged. */
  UPSERT;

  /** Whether a row takes the place of its key's older row. If not, a stored row is final. */
  boolean replacesByKey() {
    return this != APPEND && this != DEDUP;
  }
}
