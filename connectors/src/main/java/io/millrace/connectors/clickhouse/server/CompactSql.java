package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

/** The statements that compact one partition. */
public final class CompactSql {
  private final String table;
  private final String partition;

  public CompactSql(ClickHouseSql sql, Catalog.Partition partition) {
    this.table = sql.table(partition.table());
    this.partition = text(partition.id());
  }

  public String merge() {
    return "OPTIMIZE TABLE %s PARTITION ID %s FINAL".formatted(table, partition);
  }

  public String countTombstones(long upTo) {
    return "SELECT toInt64(count()) FROM %s WHERE _partition_id = %s AND %s"
        .formatted(table, partition, tombstones(upTo));
  }

  /** Does nothing if the part has meanwhile been merged into another. */
  public String dropTombstones(String part, long upTo) {
    return "ALTER TABLE %s DELETE IN PARTITION ID %s WHERE _part = %s AND %s"
        .formatted(table, partition, text(part), tombstones(upTo));
  }

  private static String tombstones(long upTo) {
    return "_deleted = 1 AND _version <= " + upTo;
  }
}
