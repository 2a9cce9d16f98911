package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.List;
import java.util.Map;

/** The table {@code _millrace_alters}: who altered what. A final state is never overwritten. */
public final class AlterHistory {
  private static final String NAME = "_millrace_alters";

  private final ClickHouse clickhouse;
  private final String pipeline;
  private final String table;

  public AlterHistory(ClickHouse clickhouse, String pipeline) {
    this.clickhouse = clickhouse;
    this.pipeline = pipeline;
    this.table = clickhouse.sql().table(NAME);
  }

  public void create() throws SQLException {
    clickhouse.execute(creation());
  }

  public String creation() {
    return """
    CREATE TABLE IF NOT EXISTS %s (
      pipeline String, id String, `table` String, statement String, state String,
      tasks Int32, tasks_done Int32, rows Int64, bytes Int64,
      submitted_by String, submitted_at DateTime('UTC'), changed_by String, changed_at DateTime('UTC'),
      is_final UInt8)
    ENGINE = ReplacingMergeTree(is_final) ORDER BY (pipeline, id) SETTINGS %s\
    """
        .formatted(table, ClickHouseSql.DURABLE);
  }

  public void write(AlterRow row) throws SQLException {
    clickhouse.executeLong(
        "INSERT INTO %s VALUES (%s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s, %s)"
            .formatted(
                table,
                text(pipeline),
                text(row.id()),
                text(row.table()),
                text(row.statement()),
                text(row.state().toString()),
                row.progress().tasks(),
                row.progress().tasksDone(),
                row.progress().rows(),
                row.progress().bytes(),
                values(row.submitted()),
                values(row.changed()),
                row.state().isFinal() ? 1 : 0),
        Map.of());
  }

  private static String values(AlterRow.Signature signature) {
    return text(signature.by()) + ", " + Instant.parse(signature.at()).getEpochSecond();
  }

  /** The pipeline's alters, the oldest first. */
  public List<AlterRow> list() throws SQLException {
    if (!clickhouse.hasTable(NAME)) {
      return List.of();
    }
    return clickhouse.query(
        """
        SELECT id, `table`, statement, upper(state), tasks, tasks_done, rows, bytes,
          submitted_by, toInt64(submitted_at), changed_by, toInt64(changed_at)
        FROM %s FINAL WHERE pipeline = %s ORDER BY submitted_at, id\
        """
            .formatted(table, text(pipeline)),
        row ->
            new AlterRow(
                row.getString(1),
                row.getString(2),
                row.getString(3),
                AlterRow.State.valueOf(row.getString(4)),
                new AlterRow.Progress(row.getInt(5), row.getInt(6), row.getLong(7), row.getLong(8)),
                signature(row, 9),
                signature(row, 11)));
  }

  private static AlterRow.Signature signature(ResultSet row, int column) throws SQLException {
    return new AlterRow.Signature(
        row.getString(column), Instant.ofEpochSecond(row.getLong(column + 1)).toString());
  }
}
