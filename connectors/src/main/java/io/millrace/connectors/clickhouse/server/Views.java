package io.millrace.connectors.clickhouse.server;

import io.millrace.connectors.row.TableDefinition;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;

/** Finds the materialized views that would count a row of Millrace's tables more than once. */
public final class Views {
  /** Each view that an insert into a table of the database triggers. A refreshable one is not. */
  private static final String QUERY =
      """
      SELECT source.name, view.database || '.' || view.name, view.as_select, target.engine_full, target.database, target.name
      FROM (SELECT name, view_database, view_name FROM system.tables
            ARRAY JOIN dependencies_database AS view_database, dependencies_table AS view_name
            WHERE database = %s) AS source
      JOIN (SELECT database, name, as_select,
                   if(match(create_table_query, %s), extract(create_table_query, %2$s),
                      database || '.' || '.inner_id.' || toString(uuid)) AS writes_to
            FROM system.tables WHERE engine = 'MaterializedView') AS view
        ON view.database = source.view_database AND view.name = source.view_name
      LEFT JOIN (SELECT database, name, engine_full FROM system.tables WHERE database != 'system') AS target
        ON replaceAll(view.writes_to, '`', '') = replaceAll(target.database || '.' || target.name, '`', '')
      ORDER BY 1, 2\
      """;

  private static final String TARGET =
      "^CREATE MATERIALIZED VIEW (?:`[^`]*`|[^ ])+ TO ((?:`[^`]*`|[^ ])+)";
  private static final Pattern AGGREGATES =
      Pattern.compile(
          "GROUP BY|\\b(count|sum|avg|uniq)\\w*\\(|SummingMergeTree|AggregatingMergeTree");
  private static final Pattern FORGETS_REPEATS =
      Pattern.compile("^(Replicated|Shared)|non_replicated_deduplication_window = [1-9]");

  private record View(String source, String name, String select, String engine, String target) {}

  private Views() {}

  /** A warning for each. A view that the user may not see is not found. */
  public static List<String> warnings(
      ClickHouse clickhouse, String database, Collection<TableDefinition> tables)
      throws SQLException {
    List<View> views =
        clickhouse.query(
            QUERY.formatted(ClickHouseSql.text(database), ClickHouseSql.text(TARGET)),
            row ->
                new View(
                    row.getString(1),
                    row.getString(2),
                    row.getString(3),
                    row.getString(4),
                    ClickHouseSql.name(row.getString(5))
                        + "."
                        + ClickHouseSql.name(row.getString(6))));
    List<String> warnings = new ArrayList<>();
    for (TableDefinition table : tables) {
      views.stream()
          .filter(view -> view.source().equals(table.name()))
          .flatMap(view ->
              flaw(view, table)
                  .map(flaw ->
                      "table \"%s\": the materialized view %s %s"
                          .formatted(table.name(), view.name(), flaw))
                  .stream())
          .forEach(warnings::add);
    }
    return warnings;
  }

  private static Optional<String> flaw(View view, TableDefinition table) {
    String rollup =
        " Use a refreshable view that reads the table with FINAL, as docs/querying.md shows.";
    if (table.replacing() && AGGREGATES.matcher(view.select() + " " + view.engine()).find()) {
      return Optional.of(
          "aggregates every insert, so it counts a row again each time that it is changed, moved or sent again."
              + rollup);
    }
    if (table.replacing()) {
      return view.engine().contains("ReplacingMergeTree")
          ? Optional.empty()
          : Optional.of(
              "gets every version of a row, and a retried insert twice, and its target keeps them all."
                  + rollup);
    }
    return FORGETS_REPEATS.matcher(view.engine()).find()
        ? Optional.empty()
        : Optional.of(
            "can count an insert twice that stalls and lands after its retry. "
                + (view.engine().isEmpty()
                    ? "Give its target the setting non_replicated_deduplication_window = 1000."
                    : "Run: ALTER TABLE %s MODIFY SETTING non_replicated_deduplication_window = 1000;"
                        .formatted(view.target())));
  }
}
