package io.millrace.connectors.clickhouse.server;

import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * The table {@code _millrace_requests}: what commands ask of the job, if PostgreSQL has no part in
 * it. A request only raises positions, so making it twice changes nothing.
 */
public final class RequestTable {
  private static final String NAME = "_millrace_requests";

  private final ClickHouse clickhouse;
  private final String pipeline;
  private final String table;

  /** What is asked. */
  public enum Kind {
    /** Go on at these offsets, if Kafka no longer holds older ones. */
    ACCEPT_GAP,
    /** Decode the dead letters up to a version again. */
    REPLAY,
    /** Not a request, but a record of the epochs that a rewind gave up. */
    REWIND
  }

  public RequestTable(ClickHouse clickhouse, String pipeline) {
    this.clickhouse = clickhouse;
    this.pipeline = pipeline;
    this.table = clickhouse.sql().table(NAME);
  }

  public String creation() {
    return """
    CREATE TABLE IF NOT EXISTS %s (
      pipeline String, kind String, `table` String, positions Map(String, Int64),
      asked_at DateTime64(3, 'UTC') DEFAULT now64(3))
    ENGINE = %s ORDER BY (pipeline, kind, `table`) SETTINGS %s\
    """
        .formatted(
            table + clickhouse.sql().onCluster(),
            clickhouse.sql().engine("MergeTree"),
            ClickHouseSql.DURABLE);
  }

  public void add(Kind kind, String about, Map<String, Long> positions) throws SQLException {
    clickhouse.execute(clickhouse.sql().createDatabase());
    clickhouse.execute(creation());
    clickhouse.execute(
        "INSERT INTO %s (pipeline, kind, `table`, positions) VALUES (%s, %s, %s, {%s})"
            .formatted(
                table,
                ClickHouseSql.text(pipeline),
                ClickHouseSql.text(kind.name()),
                ClickHouseSql.text(about),
                ClickHouseSql.list(
                    positions.entrySet(),
                    it -> ClickHouseSql.text(it.getKey()) + ": " + it.getValue())));
  }

  /** For each table, the highest of each position that was ever asked for. */
  public Map<String, Map<String, Long>> read(Kind kind) throws SQLException {
    record Asked(String table, String position, long value) {}
    if (!clickhouse.hasTable(NAME)) {
      return Map.of();
    }
    String query =
        "SELECT `table`, name, max(value) FROM %s ARRAY JOIN mapKeys(positions) AS name, mapValues(positions) AS value WHERE pipeline = %s AND kind = %s GROUP BY `table`, name"
            .formatted(table, ClickHouseSql.text(pipeline), ClickHouseSql.text(kind.name()));
    return clickhouse
        .query(query, row -> new Asked(row.getString(1), row.getString(2), row.getLong(3)))
        .stream()
        .collect(
            Collectors.groupingBy(Asked::table, Collectors.toMap(Asked::position, Asked::value)));
  }
}
