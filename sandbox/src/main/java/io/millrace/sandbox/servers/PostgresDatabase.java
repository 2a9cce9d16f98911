package io.millrace.sandbox.servers;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.postgresql.ds.PGSimpleDataSource;

/** A database of the sandbox's PostgreSQL. */
public record PostgresDatabase(int port, String name, String user, String password)
    implements Database {
  public String url() {
    return "jdbc:postgresql://%s:%s/%s".formatted(Loopback.HOST, port, name);
  }

  public Map<String, String> env() {
    return Map.of(
        "POSTGRES_URL",
        url(),
        "PGHOST",
        Loopback.HOST,
        "PGPORT",
        Integer.toString(port),
        "PGUSER",
        user,
        "PGPASSWORD",
        password,
        "PGDATABASE",
        name);
  }

  public Connection connect() throws SQLException {
    var source = new PGSimpleDataSource();
    source.setUrl(url());
    return source.getConnection(user, password);
  }

  /** Runs statements in one transaction of a new connection, and returns the last query's rows. */
  @Override
  public List<List<String>> rows(String sql) {
    try (Connection connection = connect();
        Statement statement = connection.createStatement()) {
      statement.setEscapeProcessing(false);
      List<List<String>> rows = List.of();
      for (boolean isQuery = statement.execute(sql);
          isQuery || statement.getUpdateCount() != -1;
          isQuery = statement.getMoreResults()) {
        if (isQuery) {
          rows = read(statement.getResultSet());
        }
      }
      return rows;
    } catch (SQLException e) {
      throw new IllegalStateException("PostgreSQL: " + e.getMessage(), e);
    }
  }

  private static List<List<String>> read(ResultSet result) throws SQLException {
    int width = result.getMetaData().getColumnCount();
    List<List<String>> rows = new ArrayList<>();
    while (result.next()) {
      List<String> row = new ArrayList<>(width);
      for (int column = 1; column <= width; column++) {
        row.add(Objects.requireNonNullElse(result.getString(column), NULL));
      }
      rows.add(row);
    }
    return rows;
  }

  @Override
  public String toString() {
    return url();
  }
}
