package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.list;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.name;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Asks ClickHouse what it makes of a user's statement, without running or logging it. */
public final class Parser {
  private static final Pattern FUNCTION =
      Pattern.compile("^ *FUNCTION id: \\d+, (?:alias: .*, )?function_name: (\\w+),");
  private static final Pattern TABLE = Pattern.compile("^ *TABLE(_FUNCTION)? id: ");

  private final WorkTables work;
  private final ClickHouseSql sql;

  /**
   * What some expressions depend on, besides their row.
   *
   * @param unsteady the functions that ClickHouse does not know to be deterministic
   */
  public record Inputs(List<String> unsteady, long otherTables) {}

  public Parser(ClickHouse clickhouse) {
    this.work = new WorkTables(clickhouse);
    this.sql = clickhouse.sql();
  }

  /** One statement on one line, without comments, in ClickHouse's own spelling. */
  public String spell(String statement) throws SQLException {
    return call("formatQuerySingleLine", statement);
  }

  /** The statement with a question mark for each literal. */
  public String mask(String statement) throws SQLException {
    return call("normalizeQueryKeepNames", statement);
  }

  private String call(String function, String statement) throws SQLException {
    return work.query(
            "SELECT " + function + "(" + text(statement) + ") AS answer", row -> row.getString(1))
        .get(0);
  }

  /** Fails unless the expressions fit the table's stored columns: a copy's virtual ones differ. */
  public Inputs inputs(String table, Change change) throws SQLException {
    Map<String, String> values =
        change instanceof Change.Update update ? update.values() : Map.of();
    String casts =
        list(
            values.entrySet(),
            set -> "CAST(%s, toTypeName(%s))".formatted(set.getValue(), name(set.getKey())));
    List<String> tree =
        work.query(
            "EXPLAIN QUERY TREE SELECT tuple(%s) FROM (SELECT * FROM %s) WHERE %s"
                .formatted(casts, sql.table(table), change.where()),
            row -> row.getString(1));
    List<String> functions =
        tree.stream()
            .flatMap(line -> FUNCTION.matcher(line).results())
            .map(it -> it.group(1))
            .distinct()
            .toList();
    return new Inputs(
        work.query(
            "SELECT name FROM system.functions WHERE has([%s], name) AND ifNull(deterministic, 0) = 0 ORDER BY name"
                .formatted(list(functions, ClickHouseSql::text)),
            row -> row.getString(1)),
        tree.stream().filter(TABLE.asPredicate()).count() - 1);
  }
}
