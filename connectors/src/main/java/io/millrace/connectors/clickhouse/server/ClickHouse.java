package io.millrace.connectors.clickhouse.server;

import com.clickhouse.client.api.Client;
import com.clickhouse.client.api.command.CommandSettings;
import com.clickhouse.client.api.insert.InsertSettings;
import com.clickhouse.data.ClickHouseFormat;
import com.clickhouse.jdbc.ConnectionImpl;
import io.millrace.connectors.row.Element;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Supplier;

/** A connection to ClickHouse, which several threads may share. */
public final class ClickHouse implements AutoCloseable {
  /** A sweep or a move of a large table answers only when it is done. */
  private static final Duration LONGEST_STATEMENT = Duration.ofHours(6);

  private final ConnectionImpl connection;
  private final Client client;
  private final ClickHouseSql sql;
  private final Map<String, String> typeSpellings = new ConcurrentHashMap<>();

  /** Reads one row of an answer. */
  public interface RowReader<T> {
    T read(ResultSet row) throws SQLException;
  }

  ClickHouse(ClickHouseServer server, Duration longestAnswer) throws SQLException {
    connection = server.open(longestAnswer, Map.of());
    client = connection.getClient();
    sql = new ClickHouseSql(server.database(), server.cluster());
  }

  public ClickHouseSql sql() {
    return sql;
  }

  /** How the server spells each type that it has been asked about. Whoever asks adds to it. */
  public Map<String, String> typeSpellings() {
    return typeSpellings;
  }

  public void execute(String statement) throws SQLException {
    try (Statement jdbc = statement()) {
      jdbc.execute(statement);
    }
  }

  public <T> List<T> query(String query, RowReader<T> reader) throws SQLException {
    List<T> rows = new ArrayList<>();
    try (Statement jdbc = statement();
        ResultSet row = jdbc.executeQuery(query)) {
      while (row.next()) {
        rows.add(reader.read(row));
      }
    }
    return rows;
  }

  /** The same for one of Millrace's own tables, which has no rows until it is created. */
  public <T> List<T> queryIfExists(String query, RowReader<T> reader) throws SQLException {
    try {
      return query(query, reader);
    } catch (SQLException e) {
      if (Failure.of(e).isNoSuchTable()) {
        return List.of();
      }
      throw e;
    }
  }

  public boolean hasTable(String table) throws SQLException {
    return !query(sql.existingTable(table), row -> true).isEmpty();
  }

  public Set<String> tableNames() throws SQLException {
    return Set.copyOf(query(sql.tableNames(), row -> row.getString(1)));
  }

  public long number(String query) throws SQLException {
    return query(query, row -> row.getLong(1)).get(0);
  }

  private Statement statement() throws SQLException {
    Statement jdbc = connection.createStatement();
    jdbc.setEscapeProcessing(false);
    return jdbc;
  }

  /** Runs a statement that may be too long for the JDBC driver to parse, or to wait for. */
  public void executeLong(String statement, Map<String, String> settings) throws SQLException {
    CommandSettings options = new CommandSettings();
    settings.forEach(options::serverSetting);
    options.setOption("socket_timeout", (int) LONGEST_STATEMENT.toMillis());
    await(() -> client.execute(statement, options));
  }

  /**
   * Sends compressed Native blocks in one insert.
   *
   * @param target what follows {@code INSERT INTO}
   */
  public void insert(
      String target, List<Element.Block> blocks, String queryId, Map<String, String> settings)
      throws SQLException {
    InsertSettings options =
        new InsertSettings().setQueryId(queryId).serverSetting("decompress", "1");
    settings.forEach(options::serverSetting);
    await(() ->
        client.insert(
            target,
            out -> {
              for (Element.Block block : blocks) {
                out.write(block.data());
              }
              out.close();
            },
            ClickHouseFormat.Native,
            options));
  }

  private static void await(Supplier<Future<? extends AutoCloseable>> request) throws SQLException {
    try {
      request.get().get().close();
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
      throw new SQLException("Interrupted", e);
    } catch (Exception e) {
      throw new SQLException(e.getMessage(), e);
    }
  }

  @Override
  public void close() throws SQLException {
    connection.close();
  }
}
