package io.millrace.connectors.clickhouse.server;

import com.clickhouse.jdbc.ConnectionImpl;
import io.millrace.connectors.row.Secret;
import java.io.Serializable;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.jspecify.annotations.Nullable;

/** Where ClickHouse is. The URL is that of its HTTP interface, and holds no password. */
public record ClickHouseServer(
    String url, String database, String user, Secret password, @Nullable String cluster)
    implements Serializable {
  private static final Duration LONGEST_ANSWER = Duration.ofMinutes(2);

  /**
   * A replica reads only what a quorum has, and fails if it lacks any of that. ClickHouse can tell
   * only while a table's quorum writes come one at a time. A replica that is down holds up no DDL.
   */
  private static final Map<String, String> QUORUM =
      Map.of(
          "insert_quorum",
          "auto",
          "insert_quorum_parallel",
          "0",
          "distributed_ddl_output_mode",
          "none_only_active");

  /** Finds something out on a connection, and may throw one more kind of exception. */
  public interface Question<T, X extends Exception> {
    T askOf(ClickHouse clickhouse) throws SQLException, X;
  }

  /** Does something on a connection, and may throw one more kind of exception. */
  public interface Errand<X extends Exception> {
    void runOn(ClickHouse clickhouse) throws SQLException, X;
  }

  public ClickHouse connect() throws SQLException {
    return connect(LONGEST_ANSWER);
  }

  /** A query fails once the server has been silent for this long. */
  public ClickHouse connect(Duration longestAnswer) throws SQLException {
    return new ClickHouse(this, longestAnswer);
  }

  /** Connects for one question. A failure becomes a refusal with its remedy. */
  public <T, X extends Exception> T ask(Question<T, X> question) throws X {
    try (ClickHouse clickhouse = connect()) {
      return question.askOf(clickhouse);
    } catch (SQLException e) {
      throw Failure.of(e).explain(this);
    }
  }

  /** The same for work that has no answer. */
  public <X extends Exception> void run(Errand<X> errand) throws X {
    try (ClickHouse clickhouse = connect()) {
      errand.runOn(clickhouse);
    } catch (SQLException e) {
      throw Failure.of(e).explain(this);
    }
  }

  /** A bare JDBC connection, with some more of ClickHouse's settings. */
  public ConnectionImpl open(Duration longestAnswer, Map<String, String> settings)
      throws SQLException {
    Properties properties = new Properties();
    properties.setProperty("user", user);
    properties.setProperty("password", password.reveal());
    properties.setProperty("client_name", "Millrace");
    properties.setProperty("connection_timeout", "10000");
    properties.setProperty("socket_timeout", Long.toString(longestAnswer.toMillis()));
    properties.setProperty("socket_keepalive", "true");
    properties.setProperty("socket_tcp_nodelay", "true");
    properties.setProperty("compress", "false");
    // Only the committer knows whether a statement may be sent again.
    properties.setProperty("retry", "0");
    Map<String, String> all = new HashMap<>(cluster == null ? Map.of() : QUORUM);
    all.put("async_insert", "0");
    all.put("select_sequential_consistency", "1");
    all.putAll(settings);
    all.forEach((name, value) -> properties.setProperty("clickhouse_setting_" + name, value));
    return new ConnectionImpl("jdbc:clickhouse:" + url, properties);
  }
}
