package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.servers.SideBySide;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.Properties;
import org.postgresql.PGConnection;
import org.postgresql.PGProperty;
import org.postgresql.replication.PGReplicationStream;

/** The limit of a catch-up: the WAL streamed into nothing, beside an insert of ready blocks. */
final class WalLimit extends Follower {
  private final long changes;

  /** A run ends when the stream has given this many changes. */
  WalLimit(Bench bench, Source source, Layout layout, long changes) {
    super("limit", bench, source, layout);
    this.changes = changes;
  }

  @Override
  void stopAtEndOfWal() {
    source.database().execute("create publication " + target.name() + " for table events");
    source
        .database()
        .execute(
            "select pg_create_logical_replication_slot('%s', 'pgoutput')".formatted(target.name()));
  }

  @Override
  protected void prepare() {
    createEvents();
    source.readyBlocks(layout);
  }

  @Override
  protected void run() {
    SideBySide.run(List.of(this::discardWal, () -> source.readyBlocks(layout).insertInto(target)));
  }

  private void discardWal() {
    try (Connection connection = DriverManager.getConnection(source.database().url(), settings())) {
      PGReplicationStream stream =
          connection
              .unwrap(PGConnection.class)
              .getReplicationAPI()
              .replicationStream()
              .logical()
              .withSlotName(target.name())
              .withSlotOption("proto_version", 1)
              .withSlotOption("publication_names", target.name())
              .withSlotOption("binary", true)
              .start();
      for (long seen = 0; seen < changes; ) {
        byte kind = stream.read().get();
        if (kind == 'I' || kind == 'U' || kind == 'D') {
          seen++;
        }
      }
    } catch (SQLException e) {
      throw new IllegalStateException("PostgreSQL: " + e.getMessage(), e);
    }
  }

  private Properties settings() {
    var settings = new Properties();
    PGProperty.USER.set(settings, source.database().user());
    PGProperty.PASSWORD.set(settings, source.database().password());
    PGProperty.REPLICATION.set(settings, "database");
    PGProperty.ASSUME_MIN_SERVER_VERSION.set(settings, "14");
    PGProperty.PREFER_QUERY_MODE.set(settings, "simple");
    PGProperty.SOCKET_FACTORY.set(settings, NappingSockets.class.getName());
    return settings;
  }
}
