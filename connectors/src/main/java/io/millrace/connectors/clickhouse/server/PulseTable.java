package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import java.sql.SQLException;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The table {@code _millrace_pulses}: a week of each table's figures. Nothing depends on it but
 * reports.
 */
public final class PulseTable {
  public static final Duration KEPT = Duration.ofDays(7);

  private static final DateTimeFormatter TIME =
      DateTimeFormatter.ofPattern("yyyy-MM-dd HH:mm:ss.SSS", Locale.ROOT).withZone(ZoneOffset.UTC);

  private final ClickHouse clickhouse;
  private final String pipeline;
  private final String table;

  /** The figures of some tables together, in a span of time that ends {@code at}. */
  public record Point(
      long at,
      @Nullable Double lag,
      @Nullable Double rate,
      long deadLetters,
      long parts,
      long retainedBytes) {}

  public PulseTable(ClickHouse clickhouse, String pipeline) {
    this.clickhouse = clickhouse;
    this.pipeline = text(pipeline);
    this.table = clickhouse.sql().table("_millrace_pulses");
  }

  public String creation() {
    return """
    CREATE TABLE IF NOT EXISTS %s (
      at DateTime64(3, 'UTC'), pipeline LowCardinality(String), `table` LowCardinality(String),
      lag Nullable(Float64), rows Int64, moves Int64, dead_letters Int64, parts Int64,
      floor Int64, loaded Nullable(Float64), retained_bytes Int64, trouble String)
    ENGINE = %s PARTITION BY toDate(at) ORDER BY (pipeline, at)
    TTL toDateTime(at) + INTERVAL %s DAY SETTINGS ttl_only_drop_parts = 1\
    """
        .formatted(
            table + clickhouse.sql().onCluster(),
            clickhouse.sql().engine("MergeTree"),
            KEPT.toDays());
  }

  public void write(List<Pulse> pulses) throws SQLException {

    clickhouse.executeLong(
        "INSERT INTO %s VALUES %s"
            .formatted(
                table,
                ClickHouseSql.list(
                    pulses,
                    pulse ->
                        "('%s', %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"
                            .formatted(
                                TIME.format(Instant.ofEpochMilli(pulse.at())),
                                pipeline,
                                text(pulse.table()),
                                pulse.lag(),
                                pulse.rows(),
                                pulse.moves(),
                                pulse.deadLetters(),
                                pulse.parts(),
                                pulse.floor(),
                                pulse.loaded(),
                                pulse.retainedBytes(),
                                text(pulse.trouble())))),
        Map.of());
  }

  /** The time by the clock of the pulses. */
  public long now() throws SQLException {
    return clickhouse.number("SELECT toUnixTimestamp64Milli(now64(3))");
  }

  /** The newest pulses and those of the minute before them, the oldest first. */
  public List<Pulse> lastMinute() throws SQLException {
    return clickhouse.queryIfExists(
        """
        SELECT toUnixTimestamp64Milli(at), `table`, lag, rows, moves, dead_letters, parts, floor, loaded, retained_bytes, trouble
        FROM %1$s WHERE pipeline = %2$s
          AND at >= (SELECT at FROM %1$s WHERE pipeline = %2$s ORDER BY at DESC LIMIT 1) - INTERVAL 1 MINUTE
        ORDER BY at\
        """
            .formatted(table, pipeline),
        row ->
            new Pulse(
                row.getLong(1),
                row.getString(2),
                (Double) row.getObject(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6),
                row.getLong(7),
                row.getLong(8),
                (Double) row.getObject(9),
                row.getLong(10),
                row.getString(11)));
  }

  /**
   * The past of one table, or with null of all, with a point for each step in which there was a
   * pulse. It has the worst lag and the most parts, and the rate since the step before.
   */
  public List<Point> history(@Nullable String about, Duration span, Duration step)
      throws SQLException {
    return clickhouse.queryIfExists(
        """
        SELECT max(ended), max(worst), sumOrNull(rate), sum(letters), max(most_parts), max(wal)
        FROM (SELECT *, greatest(0, sent - lagInFrame(sent) OVER earlier) * 1000 / (ended - lagInFrame(toNullable(ended)) OVER earlier) AS rate
              FROM (SELECT `table`, intDiv(toUnixTimestamp(at), %s) AS step, toUnixTimestamp64Milli(max(at)) AS ended, max(lag) AS worst,
                           argMax(rows, at) AS sent, argMax(dead_letters, at) AS letters, max(parts) AS most_parts, max(retained_bytes) AS wal
                    FROM %s WHERE pipeline = %s AND at > now() - %s%s GROUP BY `table`, step)
              WINDOW earlier AS (PARTITION BY `table` ORDER BY step ROWS 1 PRECEDING))
        GROUP BY step ORDER BY step\
        """
            .formatted(
                step.toSeconds(),
                table,
                pipeline,
                span.toSeconds(),
                about == null ? "" : " AND `table` = " + text(about)),
        row ->
            new Point(
                row.getLong(1),
                (Double) row.getObject(2),
                (Double) row.getObject(3),
                row.getLong(4),
                row.getLong(5),
                row.getLong(6)));
  }
}
