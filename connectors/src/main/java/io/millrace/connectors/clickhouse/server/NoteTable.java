package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import java.sql.SQLException;
import java.util.Map;
import java.util.stream.Collectors;

/** Texts by name, which may hold a table's values. They go when the table is dropped. */
public final class NoteTable {
  private final WorkTables work;
  private final String table;

  public NoteTable(ClickHouse clickhouse, String name) {
    this.work = new WorkTables(clickhouse);
    this.table = clickhouse.sql().table(name);
  }

  public void create() throws SQLException {
    work.run(
        "CREATE TABLE %s (name String, note String) ENGINE = ReplacingMergeTree ORDER BY name SETTINGS %s"
            .formatted(table, ClickHouseSql.DURABLE));
  }

  public void put(String name, String note) throws SQLException {
    work.run("INSERT INTO %s VALUES (%s, %s)".formatted(table, text(name), text(note)));
  }

  /** All the notes. A table that is gone has none. */
  public Map<String, String> read() throws SQLException {
    try {
      return work
          .query(
              "SELECT name, note FROM " + table + " FINAL",
              row -> Map.entry(row.getString(1), row.getString(2)))
          .stream()
          .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    } catch (SQLException e) {
      if (Failure.of(e).isNoSuchTable()) {
        return Map.of();
      }
      throw e;
    }
  }
}
