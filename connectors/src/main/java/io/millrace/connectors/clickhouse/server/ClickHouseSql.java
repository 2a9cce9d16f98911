package io.millrace.connectors.clickhouse.server;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Column;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.PathColumn;
import io.millrace.connectors.row.Table;
import io.millrace.connectors.row.TableDefinition;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.StringJoiner;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The statements on a pipeline's tables and its ledger, for one database, and the quoting that all
 * other statements use too. Only types and key expressions pass as the pipeline file has them.
 */
public final class ClickHouseSql {
  /** The beginning of the comment on each table that Millrace made. */
  public static final String MADE_BY = "Millrace ";

  static final String LEDGER = "_millrace_commits";

  /** A row that ClickHouse has acknowledged survives a power cut, also after it is merged. */
  static final String DURABLE =
      "fsync_after_insert = 1, fsync_part_directory = 1, min_rows_to_fsync_after_merge = 1";

  /** The first arguments of a replicated engine, which say where its replicas meet. */
  private static final Pattern REPLICATION =
      Pattern.compile("^(?:Replicated|Shared)(\\w+)\\((?:'(?:[^'\\\\]|\\\\.)*+'(?:, )?){2}");

  private final String database;
  private final @Nullable String cluster;

  ClickHouseSql(String database, @Nullable String cluster) {
    this.database = database;
    this.cluster = cluster;
  }

  String database() {
    return database;
  }

  public boolean isReplicated() {
    return cluster != null;
  }

  /** What follows a name in a statement that every replica must run. */
  public String onCluster() {
    return cluster == null ? "" : " ON CLUSTER " + name(cluster);
  }

  /** An engine of the MergeTree family, replicated if there is a cluster. */
  public String engine(String plain) {
    return isReplicated() ? "Replicated" + plain : plain;
  }

  /** The engine as it would be spelt on one server. ClickHouse Cloud's begin with Shared. */
  public static String withoutReplication(String engine) {
    return REPLICATION.matcher(engine).replaceFirst("$1(").replace("()", "");
  }

  public static String name(String name) {
    return quoted(name, '`');
  }

  public static String text(String value) {
    return quoted(value, '\'');
  }

  private static String quoted(String value, char quote) {
    return quote + value.replace("\\", "\\\\").replace(String.valueOf(quote), "\\" + quote) + quote;
  }

  static <T> String list(Collection<T> values, Function<T, String> each) {
    return values.stream().map(each).collect(joining(", "));
  }

  public String table(String table) {
    return name(database) + "." + name(table);
  }

  public String createDatabase() {
    return "CREATE DATABASE IF NOT EXISTS " + name(database) + onCluster();
  }

  /** For each cluster, its name and how many shards it has. */
  String clusters() {
    return "SELECT cluster, toInt64(uniqExact(shard_num)) FROM system.clusters GROUP BY cluster";
  }

  /** Whether the database replicates its DDL, and the server leaves the data to the engines. */
  String isReplicatedDatabase() {
    return "SELECT toInt64(count()) FROM system.databases WHERE name = %s AND engine = 'Replicated' AND NOT getSetting('cloud_mode')"
        .formatted(text(database));
  }

  /** All columns of a table, Millrace's own included. */
  public static List<Column> allColumns(TableDefinition table) {
    return Stream.concat(
            table.visibleColumns().stream(),
            Stream.of(new Column(Column.VERSION, "UInt64"), new Column(Column.DELETED, "UInt8")))
        .toList();
  }

  private static String structure(TableDefinition table) {
    return list(allColumns(table), column -> name(column.name()) + " " + column.type());
  }

  private static String expression(TableDefinition table, String expression) {
    return table.visibleNames().contains(expression) ? name(expression) : expression;
  }

  public static String sortKey(TableDefinition table) {
    return list(table.sortKey(), each -> expression(table, each));
  }

  /** Whether a move finds its rows through the sort key. The table must have a path. */
  public static boolean isSortedByPath(TableDefinition table) {
    return table.sortKey().indexOf(requireNonNull(table.layout().path()).name()) == 0;
  }

  public static String partitionKey(TableDefinition table) {
    String given = table.layout().partitionBy();
    return given == null ? "" : expression(table, given);
  }

  public static String engine(TableDefinition table) {
    return table.replacing() ? "ReplacingMergeTree(_version, _deleted)" : "MergeTree";
  }

  /** What ClickHouse's own description cannot tell: which row wins. */
  public static String identity(TableDefinition table) {
    String mode = table.layout().mode().name().toLowerCase(Locale.ROOT);
    return MADE_BY + mode + " table with key " + table.key() + table.layout().stateFacts() + ".";
  }

  /** With the keys as the user spelt them, which ClickHouse may respell. */
  public static String comment(TableDefinition table) {
    return "%s Sorted by (%s), partitioned by (%s)."
        .formatted(identity(table), sortKey(table), partitionKey(table));
  }

  /** What the table's comment ends in, so that a change of its storage can be seen. */
  public static String storageComment(TableDefinition table) {
    StorageSql storage = new StorageSql(table);
    return table.layout().storage() == null
        ? ""
        : " Storage "
            + Long.toHexString(Table.hash(storage.alterations().toString().getBytes(UTF_8)))
            + ".";
  }

  /** Gives a table the storage that the user asks for now. It rewrites no part. */
  public List<String> alterStorage(TableDefinition table, String engine) {
    List<String> alterations = new ArrayList<>(new StorageSql(table).alterations());
    // A setting that cannot change, such as index_granularity, must not be named if it stays.
    alterations.removeIf(each ->
        each.startsWith(StorageSql.SETTING)
            && (engine + ",")
                .replace("'", "")
                .contains(
                    " " + each.substring(StorageSql.SETTING.length()).replace("'", "") + ","));
    if (table.layout().storageOrPlain().retention() == null && engine.contains(" TTL ")) {
      alterations.add("REMOVE TTL");
    }
    alterations.add("MODIFY COMMENT " + text(comment(table) + storageComment(table)));
    return alterations.stream()
        .map(each -> "ALTER TABLE " + table(table.name()) + onCluster() + " " + each)
        .toList();
  }

  public String createTable(TableDefinition table) {
    return "CREATE TABLE IF NOT EXISTS "
        + table(table.name())
        + onCluster()
        + definition(table, engine(engine(table)));
  }

  /** Fails if the table could not be created. It lasts only as long as its session. */
  public String rehearseTable(TableDefinition table) {
    return "CREATE TEMPORARY TABLE _millrace_rehearsal" + definition(table, engine(table));
  }

  private static String definition(TableDefinition table, String engine) {
    StorageSql storage = new StorageSql(table);
    StringJoiner parts = new StringJoiner(", ");
    allColumns(table)
        .forEach(column ->
            parts.add(name(column.name()) + " " + column.type() + storage.codec(column.name())));
    parts.add("INDEX _millrace_version _version TYPE minmax GRANULARITY 1");
    storage.indexes().forEach(index -> parts.add("INDEX " + index));
    PathColumn path = table.layout().path();
    if (path != null && !isSortedByPath(table)) {
      path.owners().stream()
          .map(PathColumn.Owner::column)
          .distinct()
          .forEach(owner ->
              parts.add(
                  "INDEX %s %s TYPE bloom_filter(0.01) GRANULARITY 1"
                      .formatted(name("_millrace_" + owner), name(owner))));
    }
    String partitionKey = partitionKey(table);
    return " (%s) ENGINE = %s%s ORDER BY (%s)%s SETTINGS %s COMMENT %s"
        .formatted(
            parts,
            engine,
            partitionKey.isEmpty() ? "" : " PARTITION BY " + partitionKey,
            sortKey(table),
            storage.timeToLive(),
            storage.settings(
                DURABLE
                    + ", allow_nullable_key = 1"
                    + (table.replacing() ? "" : ", non_replicated_deduplication_window = 1000")),
            text(comment(table) + storageComment(table)));
  }

  /** Stored rows read the default, and so do the blocks that were written without the column. */
  public String addColumn(String table, Column column, Element.Initial initial, String after) {
    String fill = "";
    if (initial.copyOf() != null) {
      fill = " DEFAULT " + name(initial.copyOf());
    } else if (initial.constant() != null) {
      fill = " DEFAULT CAST(%s, %s)".formatted(text(initial.constant()), text(column.type()));
    }
    return "ALTER TABLE %s ADD COLUMN IF NOT EXISTS %s %s%s AFTER %s"
        .formatted(table(table), name(column.name()), column.type(), fill, name(after));
  }

  public String modifyColumn(String table, Column column) {
    return "ALTER TABLE %s MODIFY COLUMN %s %s"
        .formatted(table(table), name(column.name()), column.type());
  }

  /**
   * Gives the types as ClickHouse spells them, with nothing created. Without the subquery, it takes
   * the right to read files.
   */
  public String describeColumns(TableDefinition table) {
    return describeExpressions(table, "*") + " SETTINGS print_pretty_type_names = 0";
  }

  /** Fails if an expression does not fit the columns. */
  public String describeExpressions(TableDefinition table, String expressions) {
    return "DESCRIBE (SELECT %s FROM null(%s))".formatted(expressions, text(structure(table)));
  }

  public String sameExpressions(String some, String others) {
    return "SELECT toUInt8(formatQuerySingleLine(%s) = formatQuerySingleLine(%s))"
        .formatted(text("SELECT (" + some + ")"), text("SELECT (" + others + ")"));
  }

  public String existingTable(String table) {
    return "SELECT engine_full, sorting_key, partition_key, comment, toInt64(ifNull(total_rows, 0)) FROM system.tables WHERE database = %s AND name = %s"
        .formatted(text(database), text(table));
  }

  String tableNames() {
    return "SELECT name FROM system.tables WHERE database = " + text(database);
  }

  public String existingColumns(String table) {
    return "SELECT name, type FROM system.columns WHERE database = %s AND table = %s"
        .formatted(text(database), text(table));
  }

  /** For each table, the active parts of its most crowded partition. */
  public String partCounts() {
    return "SELECT table, toInt64(max(parts)) FROM (SELECT table, count() AS parts FROM system.parts WHERE active AND database = %s GROUP BY table, partition_id) GROUP BY table"
        .formatted(text(database));
  }

  public String createLedger() {
    return """
    CREATE TABLE IF NOT EXISTS %s (
      pipeline String, `table` String, sequence Int64, batch UUID, base Int64, epoch Int64, floor Int64,
      positions Map(String, Int64), rows Int64, committed_at DateTime64(3, 'UTC') DEFAULT now64(3))
    ENGINE = %s ORDER BY (pipeline, `table`) SETTINGS %s\
    """
        .formatted(table(LEDGER) + onCluster(), engine("ReplacingMergeTree(sequence)"), DURABLE);
  }

  /** One of Millrace's own tables, in which the row that was written last counts. */
  public String createReplacing(String name, String columns, String key) {
    return "CREATE TABLE IF NOT EXISTS %s (%s) ENGINE = %s ORDER BY (%s) SETTINGS %s"
        .formatted(table(name) + onCluster(), columns, engine("ReplacingMergeTree"), key, DURABLE);
  }

  String readLedger() {
    return "SELECT pipeline, `table`, sequence, toString(batch), base, epoch, floor, positions, rows FROM %s FINAL"
        .formatted(table(LEDGER));
  }

  public String writeLedger(List<LedgerRow> rows) {
    return "INSERT INTO %s (pipeline, `table`, sequence, batch, base, epoch, floor, positions, rows) VALUES %s"
        .formatted(table(LEDGER), list(rows, ClickHouseSql::values));
  }

  private static String values(LedgerRow row) {
    return "(%s, %s, %s, '%s', %s, %s, %s, {%s}, %s)"
        .formatted(
            text(row.pipeline()),
            text(row.table()),
            row.sequence(),
            row.batch(),
            row.base(),
            row.epoch(),
            row.floor(),
            list(row.positions().entrySet(), each -> text(each.getKey()) + ": " + each.getValue()),
            row.rows());
  }

  /** What follows {@code INSERT INTO} for a table's blocks. */
  public String insertTarget(TableDefinition table) {
    return "%s (%s)"
        .formatted(table(table.name()), list(allColumns(table), column -> name(column.name())));
  }

  /** The same, for only those rows whose versions the table lacks. */
  public String insertMissingTarget(
      TableDefinition table, String pipeline, long lowest, long highest) {
    return "%s SELECT * FROM input(%s) WHERE _version NOT IN (SELECT _version %s)"
        .formatted(
            insertTarget(table),
            text(structure(table)),
            fromVersions(table, pipeline, lowest, highest));
  }

  public String countVersions(TableDefinition table, String pipeline, long lowest, long highest) {
    return "SELECT toInt64(count()) " + fromVersions(table, pipeline, lowest, highest);
  }

  private String fromVersions(TableDefinition table, String pipeline, long lowest, long highest) {
    return "FROM %s WHERE _version BETWEEN %s AND %s%s"
        .formatted(
            table(table.name()),
            lowest,
            highest,
            isShared(table.name()) ? " AND pipeline = " + text(pipeline) : "");
  }

  /** Millrace's own tables hold the rows of every pipeline in the database. */
  public static boolean isShared(String table) {
    return table.startsWith("_millrace_");
  }

  public String countRunning(String queryIdPrefix) {
    return "SELECT toInt64(count()) FROM system.processes WHERE startsWith(query_id, %s)"
        .formatted(text(queryIdPrefix));
  }

  public String anyBelow(String table, long floor) {
    return "SELECT toInt64(count()) FROM (SELECT 1 FROM %s WHERE _version < %s AND _deleted = 0 LIMIT 1)"
        .formatted(table(table), floor);
  }

  /** A tombstone just above each row, so that it loses to the same key's row in the new load. */
  public String sweep(String table, long floor) {
    return "INSERT INTO %1$s SELECT * REPLACE (_version + 1 AS _version, 1 AS _deleted) FROM (SELECT * FROM %1$s FINAL WHERE _version < %2$s AND _deleted = 0)"
        .formatted(table(table), floor);
  }

  /** The statements, in order, that carry out some moves of one epoch. */
  public List<String> move(TableDefinition table, Element.Moves moves, long floor) {
    return new MoveSql(table(table.name()), table, moves, floor).statements();
  }
}
