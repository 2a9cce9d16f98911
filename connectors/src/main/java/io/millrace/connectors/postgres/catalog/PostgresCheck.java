package io.millrace.connectors.postgres.catalog;

import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.Optional;

/** Finds what would keep a pipeline from reading PostgreSQL. It changes nothing. */
public final class PostgresCheck {
  private static final int OLDEST_VERSION = 140_000;

  private final PostgresServer server;
  private final Postgres postgres;
  private final String slot;

  private record Settings(
      int version,
      String walLevel,
      boolean standby,
      int freeSlots,
      boolean mayCreate,
      String database) {}

  private record Rights(boolean reads, boolean owns, boolean hasPolicy) {}

  public PostgresCheck(PostgresServer server, Postgres postgres, String pipeline) {
    this.server = server;
    this.postgres = postgres;
    this.slot = Slot.nameFor(pipeline);
  }

  /** Words a failure to connect or to ask. */
  public static Refusal explain(PostgresServer server, SQLException failure) {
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
            .formatted(server.address(), said.replaceFirst("\\.( Check that .*)?$", ""), remedy));
  }

  private Settings settings() throws SQLException {
    return postgres.one(
        PostgresSql.SERVER,
        row ->
            new Settings(
                row.getInt(1),
                row.getString(2),
                row.getBoolean(3),
                row.getInt(4),
                row.getBoolean(5),
                row.getString(6)));
  }

  public void checkServer() throws SQLException {
    Settings settings = settings();
    if (settings.version() < OLDEST_VERSION) {
      throw new Refusal(
          "PostgreSQL is version %s, which cannot send changes in binary. Upgrade it to 14 or later."
              .formatted(settings.version() / 10_000));
    }
    if (!settings.walLevel().equals("logical")) {
      throw new Refusal(
          "PostgreSQL has wal_level = %s, so its WAL does not hold the changes of rows. Run ALTER SYSTEM SET wal_level = logical; and restart it. On RDS, set rds.logical_replication = 1."
              .formatted(settings.walLevel()));
    }
    if (settings.standby()) {
      throw new Refusal(
          "PostgreSQL at %s is a standby, and Millrace writes messages to the WAL. Point postgres.url at the primary."
              .formatted(server.address()));
    }
    Optional<Slot> existing = postgres.slot(slot);
    if (existing.isEmpty() && settings.freeSlots() < 1) {
      throw new Refusal(
          "PostgreSQL has no free replication slot. Drop one that is not used, or raise max_replication_slots and restart it.");
    }
    if (existing.isPresent() && !existing.get().ours()) {
      throw new Refusal(
          "The replication slot %s belongs to another database or program. Give this pipeline another name."
              .formatted(slot));
    }
    checkReplication();
  }

  private void checkReplication() throws SQLException {
    try {
      server.connectForReplication().close();
    } catch (SQLException e) {
      if (!"42501".equals(e.getSQLState())) {
        throw e;
      }
      throw new Refusal(
          "The PostgreSQL user %s may not read the WAL. Run: ALTER ROLE %s REPLICATION; On RDS, grant it rds_replication."
              .formatted(server.user(), PostgresSql.quote(server.user())));
    }
  }

  /** Checks that the user can read the tables, and that they are published or can be. */
  public void checkRights(Collection<SourceTable> tables) throws SQLException {
    Publication publication = new Publication(postgres, slot);
    List<SourceTable> unpublished = publication.missing(tables);
    boolean mayPublish = publication.exists() || settings().mayCreate();
    String user = PostgresSql.quote(server.user());
    for (SourceTable table : tables) {
      Rights rights =
          postgres.one(
              PostgresSql.RIGHTS,
              row -> new Rights(row.getBoolean(1), row.getBoolean(2), row.getBoolean(3)),
              table.oid());
      if (!rights.reads()) {
        throw new Refusal(
            "The PostgreSQL user %s may not read %s. Run: GRANT USAGE ON SCHEMA %s TO %s; GRANT SELECT ON %s TO %s;"
                .formatted(
                    server.user(),
                    table.name(),
                    PostgresSql.quote(table.name().schema()),
                    user,
                    PostgresSql.quote(table.name()),
                    user));
      }
      if (rights.hasPolicy()) {
        throw new Refusal(
            "Row security on %s would hide rows from a load, but not from the WAL. Run: ALTER ROLE %s BYPASSRLS;"
                .formatted(table.name(), user));
      }
      mayPublish &= rights.owns() || !unpublished.contains(table);
    }
    if (!unpublished.isEmpty() && !mayPublish) {
      throw new Refusal(
          "The PostgreSQL user %s may not publish the pipeline's tables. Have their owner run: %s;"
              .formatted(server.user(), publication.statementFor(unpublished)));
    }
  }
}
