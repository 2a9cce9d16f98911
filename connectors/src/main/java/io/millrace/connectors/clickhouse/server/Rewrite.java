package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.list;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.name;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import io.millrace.connectors.row.Version;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * Carries out a change on work tables, and keeps a list of the rows that it touches.
 *
 * <p>Those are the rows that match and, in a replacing table, the <em>older</em> ones: the versions
 * of a key below its highest matching one. A delete removes them too, or one would come back. An
 * update blanks their columns, which no reader sees and which may hold the erased value.
 *
 * <p>Each entry names the version that matched, so {@code after} picks the entries of one round.
 */
public final class Rewrite {
  private static final String MATCH = "_millrace_match";

  private final WorkTables work;
  private final ClickHouseSql sql;
  private final Change change;
  private final String touched;
  private final String key;
  private final String identity;

  /**
   * The listed rows of one partition.
   *
   * @param rows those that match, without tombstones
   */
  public record Found(String partition, long rows, long older) {}

  /**
   * Names the list, which {@link #createList} makes.
   *
   * @param key what the versions of one row share; empty unless the table is a replacing one
   */
  public Rewrite(ClickHouse clickhouse, Change change, List<String> key, String list) {
    this.work = new WorkTables(clickhouse);
    this.sql = clickhouse.sql();
    this.change = change;
    this.touched = sql.table(list);
    this.key = list(key, ClickHouseSql::name);
    this.identity = key.isEmpty() ? "_version" : this.key + ", _version";
  }

  public void createList(String like) throws SQLException {
    work.run(
        "CREATE TABLE %s ENGINE = MergeTree ORDER BY (%s) SETTINGS %s EMPTY AS %s"
            .formatted(touched, identity, ClickHouseSql.DURABLE, matching(like)));
  }

  private String matching(String table) {
    return "SELECT %s, _deleted, _version AS %s, toString(_partition_id) AS _millrace_partition FROM %s WHERE %s"
        .formatted(identity, MATCH, sql.table(table), change.where());
  }

  /** Lists a table's rows that match. */
  public void listMatching(String table) throws SQLException {
    work.run("INSERT INTO " + touched + " " + matching(table));
  }

  /** Lists the older rows of a table that has not been changed yet. */
  public void listOlder(String table, long after) throws SQLException {
    listOlder(table, after, "NOT coalesce(" + change.where() + ", 0)");
  }

  /** Lists the older rows of a table that earlier rounds have changed, less what they touched. */
  public void listOlderUntouched(String table, long after) throws SQLException {
    String ofRound =
        "(%1$s) IN (SELECT %1$s FROM %2$s WHERE %3$s > %4$s)".formatted(key, touched, MATCH, after);
    listOlder(
        table,
        after,
        "%1$s AND (%2$s) NOT IN (SELECT %2$s FROM %3$s WHERE %1$s)"
            .formatted(ofRound, identity, touched));
  }

  private void listOlder(String table, long after, String candidates) throws SQLException {
    if (key.isEmpty() || change instanceof Change.DropColumn) {
      return;
    }
    work.run(
        """
        INSERT INTO %1$s SELECT %2$s, _deleted, _millrace_top, _millrace_partition
        FROM (SELECT %2$s, _deleted, _partition_id AS _millrace_partition FROM %3$s WHERE %4$s) AS stored
        JOIN (SELECT %5$s, max(%6$s) AS _millrace_top FROM %1$s WHERE %6$s > %7$s GROUP BY %5$s) AS tops USING (%5$s)
        WHERE _version < _millrace_top\
        """
            .formatted(touched, identity, sql.table(table), candidates, key, MATCH, after));
  }

  public List<Found> found(long after) throws SQLException {
    return work.query(
        """
        SELECT _millrace_partition, toInt64(countIf(_version = %1$s AND _deleted = 0)), toInt64(countIf(_version < %1$s))
        FROM %2$s WHERE %1$s > %3$s GROUP BY 1 ORDER BY 1\
        """
            .formatted(MATCH, touched, after),
        row -> new Found(row.getString(1), row.getLong(2), row.getLong(3)));
  }

  /**
   * The highest match whose change would be undone if its batch were applied again, or 0. A batch
   * brings its own rows anew, but its moves copy what the table then holds.
   */
  public long newestUndoable() throws SQLException {
    return change instanceof Change.DropColumn
        ? 0
        : number(
            "SELECT toInt64(max(%1$s)) FROM %2$s WHERE _version < %1$s OR toUInt32(_version) <= %3$s"
                .formatted(MATCH, touched, Version.LAST_POSITION));
  }

  private long number(String query) throws SQLException {
    return work.query(query, row -> row.getLong(1)).get(0);
  }

  /** Changes a table's matching rows and its older ones, in one pass. */
  public void apply(String table, long after) throws SQLException {
    if (change instanceof Change.DropColumn) {
      reshape(table);
      return;
    }
    String own =
        change instanceof Change.Update update
            ? "UPDATE "
                + list(
                    update.values().entrySet(), set -> name(set.getKey()) + " = " + set.getValue())
            : "DELETE";
    work.alter(
        table,
        "(%s WHERE %s)".formatted(own, change.where())
            + (key.isEmpty() ? "" : ", " + older(after)));
  }

  /** Changes the older rows in a table that earlier rounds have filled. */
  public void applyToOlder(String table, long after) throws SQLException {
    String count = "SELECT toInt64(count()) FROM %1$s WHERE %2$s > %3$s AND _version <= %3$s";
    if (number(count.formatted(touched, MATCH, after)) > 0) {
      work.alter(table, older(after));
    }
  }

  private String older(long after) {
    String action =
        change instanceof Change.Update update
            ? "UPDATE "
                + list(
                    update.values().keySet(),
                    column -> "%1$s = defaultValueOfArgumentType(%1$s)".formatted(name(column)))
            : "DELETE";
    return "(%1$s WHERE (%2$s) IN (SELECT %2$s FROM %3$s WHERE %4$s > %5$s AND _version < %4$s))"
        .formatted(action, identity, touched, MATCH, after);
  }

  /** Gives a table the columns that the change leaves. It leaves no value in a mutation's text. */
  public void reshape(String table) throws SQLException {
    if (!(change instanceof Change.DropColumn drop)) {
      return;
    }
    // After a rename in the source, the new column reads the old one wherever it is not stored.
    for (String heir :
        work.query(
            "SELECT name FROM system.columns WHERE database = %s AND table = %s AND default_kind = 'DEFAULT' AND default_expression IN (%s, %s)"
                .formatted(
                    text(sql.database()),
                    text(table),
                    text(drop.column()),
                    text(name(drop.column()))),
            row -> name(row.getString(1)))) {
      work.alter(table, "UPDATE %1$s = %1$s WHERE 1".formatted(heir));
      work.alter(table, "MODIFY COLUMN " + heir + " REMOVE DEFAULT");
    }
    work.alter(table, "DROP COLUMN " + name(drop.column()));
  }

  /**
   * What a table holds of the first matching rows of the list, in JSON, by what tells them apart.
   */
  public SortedMap<String, String> sample(String table, int rows) throws SQLException {
    String first =
        "FROM (SELECT %1$s FROM %2$s WHERE _version = %3$s AND _deleted = 0 ORDER BY %1$s LIMIT %4$s)"
            .formatted(identity, touched, MATCH, rows);
    SortedMap<String, String> sample = new TreeMap<>();
    work.query(
            """
            SELECT toString(tuple(%1$s)), formatRowNoNewline('JSONEachRow', * EXCEPT (_version, _deleted)) FROM %2$s
            WHERE _version IN (SELECT _version %3$s) AND (%1$s) IN (SELECT %1$s %3$s)\
            """
                .formatted(identity, sql.table(table), first),
            row -> Map.entry(row.getString(1), row.getString(2)))
        .forEach(row -> sample.put(row.getKey(), row.getValue()));
    return sample;
  }
}
