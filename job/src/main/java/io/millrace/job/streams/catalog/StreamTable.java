package io.millrace.job.streams.catalog;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;
import static java.util.stream.Collectors.joining;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.Maps;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.row.Refusal;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The table {@code _millrace_streams}, through which commands learn what the job knows. */
public final class StreamTable {
  public static final String NAME = "_millrace_streams";

  private static final ObjectMapper JSON = new ObjectMapper();

  private final ClickHouse clickhouse;
  private final String pipeline;
  private final String table;

  public StreamTable(ClickHouse clickhouse, String pipeline) {
    this.clickhouse = clickhouse;
    this.pipeline = pipeline;
    this.table = clickhouse.sql().table(NAME);
  }

  public void create() throws SQLException {
    clickhouse.execute(clickhouse.sql().createDatabase());
    clickhouse.execute(creation());
  }

  public String creation() {
    return clickhouse
        .sql()
        .createReplacing(
            NAME,
            "pipeline String, `table` String, stream String, definition String, period Int64, first_period Int64, vouched Map(String, Int64)",
            "pipeline, `table`");
  }

  /** The pipeline's rows, by table. There are none before its job has run. */
  public Map<String, StreamRow> read() throws SQLException {
    if (!clickhouse.hasTable(NAME)) {
      return Map.of();
    }
    String query =
        "SELECT definition, period, vouched FROM %s FINAL WHERE pipeline = %s"
            .formatted(table, text(pipeline));
    return Maps.uniqueIndex(
        clickhouse.query(query, StreamTable::row), it -> it.stream().tableName());
  }

  /** The streams of those rows. */
  public Catalog catalog() throws SQLException {
    return new Catalog("", Maps.transformValues(read(), StreamRow::stream));
  }

  private static StreamRow row(ResultSet row) throws SQLException {
    Map<String, Long> vouched = new TreeMap<>();
    ((Map<?, ?>) row.getObject(3))
        .forEach((topic, time) -> vouched.put((String) topic, (Long) time));
    try {
      return new StreamRow(
          JSON.readValue(row.getString(1), EventStream.class), row.getLong(2), vouched);
    } catch (JsonProcessingException e) {
      throw new Refusal(
          NAME
              + " has a row that this release cannot read. Run the release that wrote it, or a later one.");
    }
  }

  /** For a rewind, after which the rows that canaries vouched for may be gone. */
  public void forgetCanaries() throws SQLException {
    write(read().values().stream().map(StreamRow::unvouched).toList());
  }

  /** For a rewind that disowns these tables: their streams must be admitted anew. */
  public void retire(List<String> tables) throws SQLException {
    write(
        read().values().stream()
            .filter(row -> tables.contains(row.stream().tableName()))
            .map(row -> row.redefined(row.stream().retired(), row.period()))
            .toList());
  }

  public void write(List<StreamRow> rows) throws SQLException {
    if (!rows.isEmpty()) {
      clickhouse.executeLong(
          "INSERT INTO %s VALUES %s"
              .formatted(table, rows.stream().map(this::values).collect(joining(", "))),
          Map.of("insert_deduplicate", "0"));
    }
  }

  private String values(StreamRow row) {
    return "(%s, %s, %s, %s, %s, %s, {%s})"
        .formatted(
            text(pipeline),
            text(row.stream().tableName()),
            text(row.stream().name()),
            text(JSON.valueToTree(row.stream()).toString()),
            row.period(),
            row.firstPeriod(),
            row.vouched().entrySet().stream()
                .map(it -> text(it.getKey()) + ": " + it.getValue())
                .collect(joining(", ")));
  }
}
