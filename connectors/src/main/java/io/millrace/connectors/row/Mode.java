package io.millrace.connectors.row;

/** What a table does with the rows of one key. */
public enum Mode {
  /** Holds the newest state of each key of its source. */
  MIRROR,
  /** Nodes or links of a hierarchy. They stay in Flink, and have no ClickHouse table. */
  HIERARCHY
}
