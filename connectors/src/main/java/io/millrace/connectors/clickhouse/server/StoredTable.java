package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import java.sql.SQLException;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * A table as ClickHouse describes it, with the constraints that alters put on it.
 *
 * @param uuid changes when an alter is committed
 * @param definition its {@code CREATE TABLE}
 */
public record StoredTable(String uuid, String engine, String definition) {
  static final String FENCE = "_millrace_fence_";
  static final String ALTERED = "_millrace_altered_";

  private static final int VIOLATED_CONSTRAINT = 469;

  static boolean violates(SQLException insert, String constraint) {
    Failure failure = Failure.of(insert);
    return failure.code() == VIOLATED_CONSTRAINT && failure.reason().contains(constraint);
  }

  public static Optional<StoredTable> read(ClickHouse clickhouse, String table)
      throws SQLException {
    return clickhouse
        .query(
            "SELECT toString(uuid), engine, create_table_query FROM system.tables WHERE database = %s AND name = %s"
                .formatted(text(clickhouse.sql().database()), text(table)),
            row -> new StoredTable(row.getString(1), row.getString(2), row.getString(3)))
        .stream()
        .findAny();
  }

  /** Whether it lives on one server alone. */
  public boolean isLocal() {
    return engine.equals("MergeTree") || engine.equals("ReplacingMergeTree");
  }

  /** The tokens of the {@linkplain Fence fences} that stand. */
  List<String> fences() {
    return constraints(FENCE);
  }

  /** The id of the alter whose commit made this table, if one did. */
  public Optional<String> lastAlter() {
    return constraints(ALTERED).stream().findAny();
  }

  private List<String> constraints(String prefix) {
    return Pattern.compile(", CONSTRAINT " + prefix + "(\\w+) CHECK ")
        .matcher(definition)
        .results()
        .map(found -> found.group(1))
        .toList();
  }

  /** The definition, less its fences. */
  public String shape() {
    return definition.replaceAll(", CONSTRAINT " + FENCE + "\\w+ CHECK ignore\\(_version\\)", "");
  }
}
