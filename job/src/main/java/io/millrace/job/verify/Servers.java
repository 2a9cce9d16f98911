package io.millrace.job.verify;

import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.PostgresServer;
import io.millrace.connectors.row.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.Optional;
import org.apache.flink.util.ExceptionUtils;
import org.postgresql.util.PSQLException;

/** Connections as verify needs them, and the words for their failures. */
record Servers(PostgresServer postgres, ClickHouseServer clickhouse) {
  static final String POSTGRES = "PostgreSQL";
  static final String CLICKHOUSE = "ClickHouse";

  /** The checksum of a large table comes only when it is done. */
  private static final Duration LONGEST_ANSWER = Duration.ofHours(6);

  Postgres openPostgres() throws SQLException {
    Postgres opened = postgres.connect();
    try (Statement statement = opened.connection().createStatement()) {
      statement.execute(SourceSql.SESSION);
    }
    return opened;
  }

  Connection openClickHouse() throws SQLException {
    return clickhouse.open(LONGEST_ANSWER, CopySql.SETTINGS);
  }

  /** Empty unless one of the servers is the cause. */
  Optional<Refusal> explain(Throwable failure) {
    return ExceptionUtils.findThrowable(failure, SQLException.class)
        .map(cause ->
            cause instanceof PSQLException
                ? postgres.explain(cause)
                : Failure.of(cause).explain(clickhouse));
  }
}
