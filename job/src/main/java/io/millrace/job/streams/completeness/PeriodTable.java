package io.millrace.job.streams.completeness;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;
import static java.util.stream.Collectors.joining;

import com.google.common.base.Splitter;
import com.google.common.collect.Lists;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseSql;
import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.job.streams.catalog.StreamRow;
import io.millrace.job.streams.catalog.StreamTable;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/**
 * The view {@code _millrace_completeness}, and the counts behind it. The view makes its periods
 * from ClickHouse's clock, so those of a dead job turn late by themselves.
 */
public final class PeriodTable {
  /** How many of each stream's newest periods the view has. */
  private static final int MOST_PERIODS = 1000;

  private static final String VIEW = "_millrace_completeness";
  private static final String COUNTS = "_millrace_period_counts";
  private static final int TABLES_PER_STATEMENT = 25;

  private final ClickHouse clickhouse;
  private final ClickHouseSql sql;
  private final String pipeline;

  public PeriodTable(ClickHouse clickhouse, String pipeline) {
    this.clickhouse = clickhouse;
    this.sql = clickhouse.sql();
    this.pipeline = pipeline;
  }

  void create() throws SQLException {
    for (String statement : creation()) {
      clickhouse.execute(statement);
    }
  }

  /** The view reads the {@link StreamTable}, which must exist first. */
  public List<String> creation() {
    return List.of(
        sql.createReplacing(
            COUNTS,
            "pipeline String, `table` String, period Int64, begins Int64, rows Int64, dead_letters Int64",
            "pipeline, `table`, period, begins"),
        """
        CREATE VIEW IF NOT EXISTS %s AS
        SELECT pipeline, stream, `table`, toDateTime(begins, 'UTC') AS start, toDateTime(begins + period, 'UTC') AS `end`,
          multiIf(empty(waiting_for), '%s', toInt64(now()) < begins + 2 * period, '%s', '%s') AS state,
          ifNull(counts.rows, 0) AS rows, ifNull(counts.dead_letters, 0) AS dead_letters,
          arraySort(mapKeys(mapFilter((topic, time) -> time < begins + period, vouched))) AS waiting_for
        FROM (
          SELECT pipeline, stream, `table`, period, vouched,
            period * arrayJoin(range(
              greatest(intDiv(first_period, period), intDiv(toInt64(now()), period) + 1 - %s),
              intDiv(toInt64(now()), period) + 1)) AS begins
          FROM %s FINAL WHERE first_period > 0) AS periods
        LEFT JOIN (SELECT * FROM %s FINAL) AS counts USING (pipeline, `table`, period, begins)\
        """
            .formatted(
                sql.table(VIEW) + sql.onCluster(),
                Period.COMPLETE,
                Period.PENDING,
                Period.LATE,
                MOST_PERIODS,
                sql.table(StreamTable.NAME),
                sql.table(COUNTS)));
  }

  /** Counts again what these streams hold in the periods that are not complete. */
  void count(List<StreamRow> streams) throws SQLException {
    for (List<StreamRow> some : Lists.partition(streams, TABLES_PER_STATEMENT)) {
      clickhouse.executeLong(
          "INSERT INTO %s SELECT %s, name, period, intDiv(time, period) * period AS begins, sum(stored), sum(1 - stored) FROM (%s) WHERE time <= toInt64(now()) + period GROUP BY name, period, begins"
              .formatted(
                  sql.table(COUNTS),
                  text(pipeline),
                  some.stream().map(this::times).collect(joining(" UNION ALL "))),
          Map.of("insert_deduplicate", "0"));
    }
  }

  /** A dead letter may tell no time, so it has that of its record. */
  private String times(StreamRow stream) {
    return """
    SELECT %1$s AS name, toInt64(%2$s) AS period, toInt64(%3$s) AS time, 1 AS stored FROM %4$s WHERE %3$s >= toDateTime(%5$s)
    UNION ALL SELECT %1$s, toInt64(%2$s), intDiv(timestamp_ms, 1000), 0 FROM %6$s
    WHERE pipeline = %7$s AND `table` = %1$s AND timestamp_ms >= %5$s * 1000\
    """
        .formatted(
            text(stream.stream().tableName()),
            stream.period(),
            EventTable.TIME,
            sql.table(stream.stream().tableName()),
            stream.completeUntil(),
            sql.table(DeadLetters.NAME),
            text(pipeline));
  }

  /** The pipeline's periods, by stream and then oldest first. */
  public List<Period> read() throws SQLException {
    return newest(MOST_PERIODS);
  }

  /** The same for so many periods up to now. */
  public List<Period> newest(int periods) throws SQLException {
    if (!clickhouse.hasTable(VIEW)) {
      return List.of();
    }
    return clickhouse.query(
        "SELECT stream, `table`, toInt64(start), toInt64(`end`), state, rows, dead_letters, arrayStringConcat(waiting_for, ' ') FROM %s WHERE pipeline = %s AND now() - start < %s * (`end` - start) ORDER BY stream, start"
            .formatted(sql.table(VIEW), text(pipeline), periods),
        row ->
            new Period(
                row.getString(1),
                row.getString(2),
                Instant.ofEpochSecond(row.getLong(3)).toString(),
                Instant.ofEpochSecond(row.getLong(4)).toString(),
                row.getString(5),
                row.getLong(6),
                row.getLong(7),
                Splitter.on(' ').omitEmptyStrings().splitToList(row.getString(8))));
  }
}
