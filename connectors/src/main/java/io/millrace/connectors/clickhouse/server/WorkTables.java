package io.millrace.connectors.clickhouse.server;

import static io.millrace.connectors.clickhouse.server.ClickHouseSql.list;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.name;
import static io.millrace.connectors.clickhouse.server.ClickHouseSql.text;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;

/**
 * Makes, fills and drops the copies in which an alter is prepared. Parts pass from table to table
 * as hard links, and only active ones do. No statement here reaches ClickHouse's query log, since
 * an alter's text may hold the very value that it erases.
 */
public final class WorkTables {
  /** How the name of each such table begins. The alter's id follows. */
  public static final String PREFIX = "_millrace_alter_";

  private static final Map<String, String> SETTINGS =
      Map.of(
          "log_queries", "0",
          "mutations_sync", "1",
          "alter_sync", "1",
          "insert_deduplicate", "0",
          "max_execution_time", "0",
          "max_query_size", "10000000",
          "max_partitions_per_insert_block", "0",
          "max_table_size_to_drop", "0",
          "join_algorithm", "grace_hash",
          "max_bytes_in_join", "500000000");

  private final ClickHouse clickhouse;
  private final ClickHouseSql sql;

  public WorkTables(ClickHouse clickhouse) {
    this.clickhouse = clickhouse;
    this.sql = clickhouse.sql();
  }

  void run(String statement) throws SQLException {
    clickhouse.executeLong(statement, SETTINGS);
  }

  <T> List<T> query(String query, ClickHouse.RowReader<T> reader) throws SQLException {
    return clickhouse.query(query + " SETTINGS log_queries = 0", reader);
  }

  void alter(String table, String actions) throws SQLException {
    run("ALTER TABLE " + sql.table(table) + " " + actions);
  }

  /** Makes an empty table like another, without the constraints of alters. */
  public void create(String table, String like) throws SQLException {
    run("CREATE TABLE " + sql.table(table) + " AS " + sql.table(like));
    StoredTable made = StoredTable.read(clickhouse, table).orElse(null);
    List<String> constraints = new ArrayList<>();
    if (made != null) {
      made.fences().forEach(token -> constraints.add(StoredTable.FENCE + token));
      made.lastAlter().ifPresent(id -> constraints.add(StoredTable.ALTERED + id));
    }
    if (!constraints.isEmpty()) {
      alter(table, list(constraints, each -> "DROP CONSTRAINT " + name(each)));
    }
  }

  /** The same, for a table that never merges, and so goes on sharing its files. */
  public void createStill(String table, String like) throws SQLException {
    create(table, like);
    alter(table, "MODIFY SETTING max_bytes_to_merge_at_max_space_in_pool = 0");
  }

  /** Adds all the parts of another table. */
  public void attach(String table, String from) throws SQLException {
    alter(table, "ATTACH PARTITION ALL FROM " + sql.table(from));
  }

  /** Makes these partitions the same as another table's. */
  public void replace(String table, Collection<String> partitions, String from)
      throws SQLException {
    if (!partitions.isEmpty()) {
      alter(
          table,
          list(partitions, id -> "REPLACE PARTITION ID " + text(id) + " FROM " + sql.table(from)));
    }
  }

  /** Copies the rows and tombstones whose versions are above one and up to another. */
  public void copy(String table, String from, long after, long upTo) throws SQLException {
    run(
        "INSERT INTO %s SELECT * FROM %s WHERE _version > %s AND _version <= %s"
            .formatted(sql.table(table), sql.table(from), after, upTo));
  }

  /** Removes what is above a version. Only the parts that hold any are written again. */
  public void cut(String table, long upTo) throws SQLException {
    if (holdsAbove(table, upTo)) {
      alter(table, "DELETE WHERE _version > " + upTo);
    }
  }

  public boolean isEmpty(String table) throws SQLException {
    return !holdsAbove(table, -1);
  }

  /** The highest version in a table, or 0. */
  public long newest(String table) throws SQLException {
    return query("SELECT toInt64(max(_version)) FROM " + sql.table(table), row -> row.getLong(1))
        .get(0);
  }

  private boolean holdsAbove(String table, long version) throws SQLException {
    String any = "SELECT 1 FROM %s WHERE _version > %s LIMIT 1";
    return !query(any.formatted(sql.table(table), version), row -> true).isEmpty();
  }

  /**
   * Marks a table as an alter's result. The mark is a constraint, which also keeps out a stalled
   * insert of rows that the table has already had: the alter may have erased them, and a new table
   * remembers no deduplication token.
   */
  public void mark(String table, String alter, long settled) throws SQLException {
    alter(
        table,
        "ADD CONSTRAINT %s CHECK identity(_deleted = 1 OR _version > %s)"
            .formatted(name(StoredTable.ALTERED + alter), settled));
  }

  public static boolean markStopped(SQLException insert) {
    return StoredTable.violates(insert, StoredTable.ALTERED);
  }

  /** Returns whether the table had a mark. */
  public boolean unmark(String table) throws SQLException {
    Optional<String> alter = StoredTable.read(clickhouse, table).flatMap(StoredTable::lastAlter);
    if (alter.isPresent()) {
      alter(table, "DROP CONSTRAINT IF EXISTS " + name(StoredTable.ALTERED + alter.get()));
    }
    return alter.isPresent();
  }

  public void exchange(String table, String other) throws SQLException {
    run("EXCHANGE TABLES " + sql.table(table) + " AND " + sql.table(other));
  }

  /** Returns when the table's files are gone, and so only after its last reader has ended. */
  public void drop(String table) throws SQLException {
    run("DROP TABLE IF EXISTS " + sql.table(table) + " SYNC");
  }

  /**
   * Drops some of the tables whose names begin so, and any that are made meanwhile.
   *
   * @return whether there were any
   */
  public boolean dropAll(String prefix, Predicate<String> doomed) throws SQLException {
    String named =
        "SELECT name FROM system.tables WHERE database = %s AND startsWith(name, %s)"
            .formatted(text(sql.database()), text(prefix));
    for (boolean dropped = false; ; dropped = true) {
      List<String> tables = query(named, row -> row.getString(1)).stream().filter(doomed).toList();
      if (tables.isEmpty()) {
        return dropped;
      }
      for (String table : tables) {
        drop(table);
      }
    }
  }
}
