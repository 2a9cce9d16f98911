package io.millrace.connectors.postgres.catalog;

import io.millrace.connectors.row.Refusal;
import java.sql.Array;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** One connection to PostgreSQL, and the questions that Millrace asks on it. */
public final class Postgres implements AutoCloseable {
  /** The prefix of the logical messages by which commands reach the job. */
  public static final String MESSAGE_PREFIX = "millrace";

  /** The SQL state of a statement that the user has no right to. */
  static final String NOT_ALLOWED = "42501";

  private static final String IN_USE = "55006";

  private final Connection connection;
  private final Map<Integer, TypeRow> types = new HashMap<>();

  private record TypeRow(String name, int base, int modifier, int element) {}

  /** The blocks of a table's largest partition, and of all of them. */
  public record Blocks(long most, long total) {}

  interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  Postgres(Connection connection) {
    this.connection = connection;
  }

  public Connection connection() {
    return connection;
  }

  /** Describes those of the tables that exist. */
  public Map<TableName, SourceTable> describe(List<TableName> names, String publication)
      throws SQLException {
    List<SourceTable> bare =
        query(
            PostgresSql.TABLES,
            row -> bareTable(names.get(row.getInt(1) - 1), row),
            publication,
            names.stream().map(TableName::schema).toArray(String[]::new),
            names.stream().map(TableName::name).toArray(String[]::new));
    Map<Integer, List<SourceColumn>> columns = new HashMap<>();
    int[] oids = bare.stream().mapToInt(SourceTable::oid).toArray();
    query(
        PostgresSql.COLUMNS,
        row -> columns.computeIfAbsent(row.getInt(1), oid -> new ArrayList<>()).add(column(row)),
        oids);
    Map<Integer, Map<Long, Long>> labels = new HashMap<>();
    query(
        PostgresSql.LABELS,
        row ->
            labels
                    .computeIfAbsent(row.getInt(1), oid -> new HashMap<>())
                    .put(row.getLong(2), row.getLong(3))
                == null,
        oids);
    Map<TableName, SourceTable> tables = new HashMap<>();
    for (SourceTable table : bare) {
      tables.put(
          table.name(),
          table.with(
              columns.getOrDefault(table.oid(), List.of()),
              labels.getOrDefault(table.oid(), Map.of())));
    }
    return tables;
  }

  private static SourceTable bareTable(TableName name, ResultSet row) throws SQLException {
    SourceTable.Kind logged =
        row.getBoolean(3) ? SourceTable.Kind.PARTITIONED : SourceTable.Kind.PLAIN;
    Array key = row.getArray(5);
    Long[] partitions = (Long[]) row.getArray(7).getArray();
    Long[] files = (Long[]) row.getArray(8).getArray();
    return new SourceTable(
        name,
        row.getInt(2),
        row.getBoolean(4) ? logged : SourceTable.Kind.NOT_LOGGED,
        List.of(),
        key == null ? List.of() : List.of((String[]) key.getArray()),
        row.getString(6),
        IntStream.range(0, files.length)
            .mapToObj(i -> new SourceTable.Partition(partitions[i], files[i]))
            .toList(),
        row.getBoolean(9),
        Map.of());
  }

  private SourceColumn column(ResultSet row) throws SQLException {
    return new SourceColumn(
        row.getString(2),
        row.getInt(3),
        row.getInt(4),
        type(row.getInt(4), row.getInt(5)),
        row.getInt(6),
        row.getBoolean(7),
        row.getBoolean(8));
  }

  private SourceType type(int oid, int modifier) throws SQLException {
    TypeRow type = types.get(oid);
    if (type == null) {
      type =
          one(
              PostgresSql.TYPE,
              row -> new TypeRow(row.getString(1), row.getInt(2), row.getInt(3), row.getInt(4)),
              oid);
      types.put(oid, type);
    }
    if (type.base() != 0) {
      return type(type.base(), type.modifier());
    }
    return new SourceType(
        type.name(), modifier, type.element() == 0 ? null : type(type.element(), modifier));
  }

  /** Begins a transaction in which the table's shape cannot change, and describes it. */
  public @Nullable SourceTable beginReading(TableName table, String publication)
      throws SQLException {
    execute(PostgresSql.BEGIN + "; " + PostgresSql.lock(table));
    return describe(List.of(table), publication).get(table);
  }

  public void endReading() throws SQLException {
    execute(PostgresSql.COMMIT);
  }

  /** Whether these partitions have never held a row. */
  public boolean areEmpty(long[] partitions) throws SQLException {
    return one(PostgresSql.ARE_EMPTY, row -> row.getBoolean(1), partitions);
  }

  /**
   * What a column holds in the rows that are older than it: each distinct value as an array of one,
   * in binary, or none for NULL.
   */
  public List<byte[]> valuesOfOlderRows(SourceTable table, SourceColumn column)
      throws SQLException {
    long[] relations =
        LongStream.concat(
                LongStream.of(Integer.toUnsignedLong(table.oid())),
                table.partitions().stream().mapToLong(SourceTable.Partition::oid))
            .toArray();
    return query(
        PostgresSql.VALUES_OF_OLDER_ROWS, row -> row.getBytes(1), relations, column.name());
  }

  /** Drops a slot, if it exists. One that is being read is refused. */
  public void dropSlot(String name) throws SQLException {
    try {
      if (slot(name).filter(Slot::ours).isPresent()) {
        one(PostgresSql.DROP_SLOT, row -> true, name);
      }
    } catch (SQLException e) {
      if (!IN_USE.equals(e.getSQLState())) {
        throw e;
      }
      throw new Refusal("The replication slot " + name + " is being read. Stop the job first.");
    }
  }

  /** Every table that is not a partition or the system's own. */
  public List<TableName> tableNames() throws SQLException {
    return query(PostgresSql.TABLE_NAMES, row -> new TableName(row.getString(1), row.getString(2)));
  }

  /** Each key as a binary record. The JSON is an array of objects, with each value as its text. */
  public List<byte[]> encodeKeys(SourceTable table, String json) throws SQLException {
    return query(PostgresSql.encodeKeys(table), row -> row.getBytes(1), json);
  }

  public Optional<Slot> slot(String name) throws SQLException {
    return query(
            PostgresSql.SLOT,
            row ->
                new Slot(row.getLong(1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4)),
            name)
        .stream()
        .findAny();
  }

  /** Returns once every transaction that was open has ended. */
  public void createSlot(String name) throws SQLException {
    one(PostgresSql.CREATE_SLOT, row -> true, name);
  }

  /** A position that no commit so far lies beyond. */
  public long endOfWal() throws SQLException {
    return one(PostgresSql.END_OF_WAL, row -> row.getLong(1));
  }

  /** Writes a logical message for a pipeline's job, and returns its position in the WAL. */
  public long emit(String pipeline, String text) throws SQLException {
    return one(PostgresSql.EMIT, row -> row.getLong(1), MESSAGE_PREFIX, pipeline + " " + text);
  }

  /** Takes a transaction id, which is higher than that of every transaction so far. */
  public long newTransactionId() throws SQLException {
    return one(PostgresSql.NEW_TRANSACTION_ID, row -> row.getLong(1));
  }

  public Snapshot snapshot() throws SQLException {
    return one(PostgresSql.SNAPSHOT, row -> Snapshot.parse(row.getString(1)));
  }

  /** The process of the oldest open transaction that has written. */
  public Optional<Integer> oldestWriter() throws SQLException {
    return query(PostgresSql.OLDEST_WRITER, row -> row.getInt(1)).stream().findAny();
  }

  public Blocks blocks(TableName table) throws SQLException {
    return one(
        PostgresSql.BLOCKS,
        row -> new Blocks(row.getLong(1), row.getLong(2)),
        PostgresSql.quote(table));
  }

  void execute(String sql) throws SQLException {
    try (Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      statement.execute(sql);
    }
  }

  <T> T one(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
    return query(sql, reader, parameters).get(0);
  }

  <T> List<T> query(String sql, RowReader<T> reader, Object... parameters) throws SQLException {
    try (PreparedStatement statement = connection.prepareStatement(sql)) {
      for (int i = 0; i < parameters.length; i++) {
        statement.setObject(i + 1, parameters[i]);
      }
      List<T> rows = new ArrayList<>();
      try (ResultSet row = statement.executeQuery()) {
        while (row.next()) {
          rows.add(reader.read(row));
        }
      }
      return rows;
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
