package io.millrace.connectors.clickhouse.server;

import io.millrace.connectors.row.Secret;
import java.io.Serializable;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** Where ClickHouse is. The URL is that of its HTTP interface, and holds no password. */
public record ClickHouseServer(
    String url, String database, String user, Secret password, @Nullable String cluster)
    implements Serializable {

  public ClickHouse connect() throws SQLException {
    return new ClickHouse(this);
  }
}
