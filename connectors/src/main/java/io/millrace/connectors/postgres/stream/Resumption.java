package io.millrace.connectors.postgres.stream;

import io.millrace.connectors.postgres.catalog.Postgres;
import io.millrace.connectors.postgres.catalog.Slot;
import io.millrace.connectors.row.Refusal;
import java.sql.Connection;
import java.sql.SQLException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Where the stream goes on, once the slot and the server have been compared with the state.
 *
 * @param intact false if rows that were read from the tables may show commits that a failover lost
 */
record Resumption(WalPosition start, Lineage lineage, boolean intact) {
  private static final Logger LOG = LoggerFactory.getLogger(Resumption.class);
  private static final String WAY_ON = "`millrace resync --new-slot` to load the tables again.";

  /** Makes the slot, if nothing has been read yet. */
  static Resumption of(
      Postgres postgres, Connection replication, String name, WalReader.Restored restored)
      throws SQLException {
    ReplicationCommands commands = new ReplicationCommands(replication);
    WalPosition position = restored.position();
    Lineage read = restored.lineage();
    Lineage now = commands.identify();
    if (position.lsn() == 0) {
      if (postgres.slot(name).isEmpty()) {
        LOG.info(
            "Creating the replication slot {}, which waits for open transactions to end", name);
        postgres.createSlot(name);
      }
      return new Resumption(
          new WalPosition(open(postgres, commands, name).confirmed(), 0, 0), now, true);
    }
    long shared = commands.sharedUpTo(read, now);
    if (shared < position.lsn() || shared <= position.transaction()) {
      throw new Refusal(
          "PostgreSQL lacks changes that the job has read, up to %s. It is another server, or a standby that was promoted while it was behind. Run %s"
              .formatted(Slot.format(Math.max(position.lsn(), position.transaction())), WAY_ON));
    }
    Slot slot = open(postgres, commands, name);
    if (slot.confirmed() > position.lsn()) {
      throw new Refusal(
          "The replication slot %s is at %s, ahead of the restored state at %s, so the changes between are gone. Start from the newest checkpoint or savepoint. To go back on purpose, run `millrace rewind`; or run %s"
              .formatted(name, Slot.format(slot.confirmed()), Slot.format(position.lsn()), WAY_ON));
    }
    boolean intact = read.readAhead() <= shared;
    if (!intact) {
      LOG.warn(
          "Rows were read from a primary that was ahead of this one, so every table is loaded again");
    }
    return new Resumption(position, intact ? now.readUpTo(read.readAhead()) : now, intact);
  }

  private static Slot open(Postgres postgres, ReplicationCommands commands, String name)
      throws SQLException {
    Slot slot = postgres.slot(name).orElse(null);
    if (slot == null || slot.lost()) {
      throw new Refusal(
          "The replication slot %s was %s, so changes have been missed. Run %s"
              .formatted(
                  name,
                  slot == null ? "dropped, or not kept by a standby that took over" : "invalidated",
                  WAY_ON));
    }
    if (slot.lacksFailover()) {
      commands.allowFailover(name);
    }
    return slot;
  }
}
