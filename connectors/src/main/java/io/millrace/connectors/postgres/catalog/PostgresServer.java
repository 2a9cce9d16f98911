package io.millrace.connectors.postgres.catalog;

import static java.util.stream.Collectors.joining;

import io.millrace.connectors.postgres.wire.BufferedSockets;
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

  /** Finds something out on a connection. */
  public interface Question<T> {
    T askOf(Postgres postgres) throws SQLException;
  }

  /** Does something on a connection. */
  public interface Errand {
    void runOn(Postgres postgres) throws SQLException;
  }

  public Postgres connect() throws SQLException {
    return new Postgres(open(new Properties()));
  }

  /** Connects for one question. A failure becomes a {@link Refusal} with its remedy. */
  public <T> T ask(Question<T> question) {
    try (Postgres postgres = connect()) {
      return question.askOf(postgres);
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** The same for work that has no answer. */
  public void run(Errand errand) {
    try (Postgres postgres = connect()) {
      errand.runOn(postgres);
    } catch (SQLException e) {
      throw explain(e);
    }
  }

  /** Words a failure to connect or to ask. */
  public Refusal explain(SQLException failure) {
    String state = String.valueOf(failure.getSQLState());
    String remedy =
        switch (state) {
          case "28P01", "08004" -> "Correct postgres.user and postgres.password.";
          case "28000" -> "Correct postgres.user, or let it in through pg_hba.conf.";
          case "3D000" -> "Correct the database at the end of postgres.url.";
          default ->
              state.startsWith("08") || state.startsWith("57")
                  ? "Start the server, or correct postgres.url."
                  : "Mend that on the server, and try again.";
        };
    String said = String.valueOf(failure.getMessage()).lines().findFirst().orElse("");
    return new Refusal(
        "Cannot use PostgreSQL at %s: %s. %s"
            .formatted(address(), said.replaceFirst("\\.( Check that .*)?$", ""), remedy));
  }

  public Connection connectForReplication() throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("replication", "database");
    properties.setProperty("preferQueryMode", "simple");
    properties.setProperty("socketFactory", BufferedSockets.class.getName());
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
