package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.List;

/** What ClickHouse's system tables say of the parts, mutations and surroundings of tables. */
public final class Catalog {
  private final ClickHouse clickhouse;
  private final String database;

  /**
   * The active parts of one partition.
   *
   * @param firstPart the name of the part with the oldest rows
   * @param firstIsMerged whether that part holds each sort key once
   * @param firstEnd the number of the last insert in that part
   * @param end the number of the last insert in any part
   * @param age the time since a part was written
   */
  public record Partition(
      String table,
      String id,
      long parts,
      long bytes,
      String firstPart,
      boolean firstIsMerged,
      long firstEnd,
      long end,
      Duration age) {}

  /**
   * A table's mutations.
   *
   * @param last the number of the newest, or 0
   */
  public record Mutations(long last, long unfinished) {}

  public Catalog(ClickHouse clickhouse) {
    this.clickhouse = clickhouse;
    this.database = text(clickhouse.sql().database());
  }

  public List<Partition> partitions(Collection<String> tables) throws SQLException {
    return clickhouse.query(
        """
        SELECT table, partition_id, toInt64(count()), toInt64(sum(bytes_on_disk)), argMin(name, min_block_number),
          argMin(level, min_block_number) > 0, argMin(max_block_number, min_block_number), max(max_block_number),
          toInt64(now() - max(modification_time))
        FROM system.parts WHERE active AND rows > 0 AND database = %s AND has([%s], table) GROUP BY 1, 2 ORDER BY 1, 2\
        """
            .formatted(database, ClickHouseSql.list(tables, ClickHouseSql::text)),
        row ->
            new Partition(
                row.getString(1),
                row.getString(2),
                row.getLong(3),
                row.getLong(4),
                row.getString(5),
                row.getInt(6) == 1,
                row.getLong(7),
                row.getLong(8),
                Duration.ofSeconds(row.getLong(9))));
  }

  public Mutations mutations(String table) throws SQLException {
    return clickhouse
        .query(
            "SELECT max(toInt64(extract(mutation_id, '[0-9]+'))), toInt64(countIf(NOT is_done)) FROM system.mutations WHERE database = %s AND table = %s"
                .formatted(database, text(table)),
            row -> new Mutations(row.getLong(1), row.getLong(2)))
        .get(0);
  }

  /** The free bytes of the fullest disk that holds a part of the table. */
  public long freeBytes(String table) throws SQLException {
    return clickhouse.number(
        "SELECT toInt64(least(min(unreserved_space), %s)) FROM system.disks WHERE name IN (SELECT disk_name FROM system.parts WHERE active AND database = %s AND table = %s)"
            .formatted(Long.MAX_VALUE, database, text(table)));
  }

  public List<String> columns(String table) throws SQLException {
    return clickhouse.query(clickhouse.sql().existingColumns(table), row -> row.getString(1));
  }

  /** The materialized views that read the table, each with its database. */
  public List<String> views(String table) throws SQLException {
    return clickhouse.query(
        "SELECT in_database || '.' || view FROM system.tables ARRAY JOIN dependencies_database AS in_database, dependencies_table AS view WHERE database = %s AND name = %s"
            .formatted(database, text(table)),
        row -> row.getString(1));
  }

  public boolean canExchangeTables() throws SQLException {
    return clickhouse.number(
            "SELECT toInt64(count()) FROM system.databases WHERE engine = 'Atomic' AND name = "
                + database)
        > 0;
  }
}
