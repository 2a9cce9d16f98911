package io.millrace.connectors.postgres.stream;

import io.millrace.connectors.postgres.catalog.PostgresSql;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import org.postgresql.replication.LogSequenceNumber;

/** What is asked on the replication connection before the stream begins. */
final class ReplicationCommands {
  private final Connection replication;

  ReplicationCommands(Connection replication) {
    this.replication = replication;
  }

  /** The server as it is now, with nothing read from it. */
  Lineage identify() throws SQLException {
    List<String> server = firstRow(PostgresSql.IDENTIFY_SYSTEM);
    return new Lineage(Long.parseUnsignedLong(server.get(0)), Long.parseLong(server.get(1)), 0);
  }

  /** The position up to which the server's WAL is the one that was read; 0 if none of it is. */
  long sharedUpTo(Lineage read, Lineage now) throws SQLException {
    if (read.system() != now.system() || read.timeline() > now.timeline()) {
      return 0;
    }
    if (read.timeline() == now.timeline()) {
      return Long.MAX_VALUE;
    }
    // Each line has an earlier timeline, the position at which it was left, and a reason.
    return firstRow(PostgresSql.timelineHistory(now.timeline()))
        .get(1)
        .lines()
        .map(line -> line.split("\t", -1))
        .filter(line -> line[0].equals(Long.toString(read.timeline())))
        .mapToLong(line -> LogSequenceNumber.valueOf(line[1]).asLong())
        .findAny()
        .orElse(0);
  }

  /** Has the standbys that ask for it keep a copy of the slot. */
  void allowFailover(String slot) throws SQLException {
    try (Statement statement = replication.createStatement()) {
      statement.execute(PostgresSql.allowFailover(slot));
    }
  }

  private List<String> firstRow(String command) throws SQLException {
    try (Statement statement = replication.createStatement();
        ResultSet row = statement.executeQuery(command)) {
      row.next();
      return List.of(row.getString(1), row.getString(2));
    }
  }
}
