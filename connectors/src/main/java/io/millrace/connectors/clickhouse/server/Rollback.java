package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import io.millrace.connectors.row.Version;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Collection;
import java.util.Map;
import java.util.OptionalLong;

/** Finds and deletes what one pipeline has stored after an epoch. */
public final class Rollback {
  private static final Map<String, String> ON_EVERY_REPLICA =
      Map.of("mutations_sync", "2", "max_execution_time", "0");
  private static final Duration POLL = Duration.ofMillis(100);

  private final ClickHouse clickhouse;
  private final ClickHouseSql sql;
  private final String pipeline;

  public Rollback(ClickHouse clickhouse, String pipeline) {
    this.clickhouse = clickhouse;
    this.sql = clickhouse.sql();
    this.pipeline = pipeline;
  }

  /** The newest epoch of a table's rows, if that is after this one. The table must exist. */
  public OptionalLong newestAfter(String table, long epoch) throws SQLException {
    long version =
        clickhouse.number(
            "SELECT toInt64(max(_version)) FROM " + sql.table(table) + after(table, epoch));
    return version == 0 ? OptionalLong.empty() : OptionalLong.of(Version.epoch(version));
  }

  public boolean hasTombstonesAfter(String table, long epoch) throws SQLException {
    return clickhouse.number(
            "SELECT toInt64(countIf(_deleted = 1)) FROM " + sql.table(table) + after(table, epoch))
        > 0;
  }

  /** It rewrites only the parts that hold such rows. */
  public void deleteAfter(String table, long epoch) throws SQLException {
    if (newestAfter(table, epoch).isPresent()) {
      clickhouse.executeLong(
          "ALTER TABLE " + sql.table(table) + " DELETE" + after(table, epoch), ON_EVERY_REPLICA);
    }
  }

  private String after(String table, long epoch) {
    return " WHERE _version >= "
        + Version.of(epoch + 1, 0)
        + (ClickHouseSql.isShared(table) ? " AND pipeline = " + text(pipeline) : "");
  }

  /** Takes tables out of the ledger. Their rows are then no longer the pipeline's. */
  public void disown(Collection<String> tables) throws SQLException {
    if (!tables.isEmpty()) {
      clickhouse.executeLong(
          "ALTER TABLE %s DELETE WHERE pipeline = %s AND `table` IN (%s)"
              .formatted(
                  sql.table(ClickHouseSql.LEDGER),
                  text(pipeline),
                  ClickHouseSql.list(tables, ClickHouseSql::text)),
          ON_EVERY_REPLICA);
    }
  }

  /** An insert can outlive the job that sent it. */
  public void awaitInserts(Collection<String> tables) throws SQLException, InterruptedException {
    for (String table : tables) {
      while (new Fence(clickhouse, table).hasInserts()) {
        Thread.sleep(POLL.toMillis());
      }
    }
  }
}
