package io.millrace.connectors.postgres.catalog;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Secret;
import java.io.Serializable;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Properties;
import java.util.stream.Stream;
import org.postgresql.Driver;

/** Where PostgreSQL is. The URL is a JDBC one, and holds no password. */
public record PostgresServer(String url, String user, Secret password) implements Serializable {
  /** Fixes the text of values, and makes a row policy an error instead of a silent filter. */
  private static final String SESSION =
      Stream.of(
              "row_security=off",
              "statement_timeout=0",
              "idle_in_transaction_session_timeout=0",
              "default_transaction_isolation=read\\ committed",
              "IntervalStyle=postgres",
              "bytea_output=hex",
              "jit=off",
              "max_parallel_workers_per_gather=0")
          .map(setting -> "-c " + setting)
          .collect(joining(" "));

  public Postgres connect() throws SQLException {
    Connection connection = open(new Properties());
    return new Postgres(connection);
  }

  public Connection connectForReplication() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("replication", "database");
    properties.setProperty("preferQueryMode", "simple");
    return open(properties);
  }

  private Connection open(Properties properties) throws SQLException {
    properties.setProperty("user", user);
    properties.setProperty("password", password.reveal());
    properties.setProperty("ApplicationName", "millrace");
    properties.setProperty("assumeMinServerVersion", "10");
    properties.setProperty("loginTimeout", "20");
    properties.setProperty("tcpKeepAlive", "true");
    properties.setProperty("options", SESSION);
    Connection connection = new Driver().connect(url, properties);
    if (connection == null) {
      throw new Refusal(
          "postgres.url is not a JDBC URL. Write it as jdbc:postgresql://host:5432/database.");
    }
    return connection;
  }

  /** The URL without its parameters, for messages. */
  public String address() {
    return url.replaceFirst("\\?.*", "");
  }
}
