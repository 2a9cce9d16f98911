package io.millrace.connectors.postgres.catalog;

import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds all that would keep a pipeline from reading PostgreSQL. It changes nothing. */
public final class PostgresCheck {
  private static final int OLDEST_VERSION = 140_000;
  private static final String TOO_MANY = "53300";

  private final PostgresServer server;
  private final Postgres postgres;
  private final String pipeline;
  private final String slot;
  private final PostgresGrants grants;
  private final Consumer<String> problems;

  private record Settings(int version, String walLevel, boolean standby, int freeSlots) {}

  /** Each problem is told with its remedy. */
  public PostgresCheck(
      PostgresServer server, Postgres postgres, String pipeline, Consumer<String> problems) {
    this.server = server;
    this.postgres = postgres;
    this.pipeline = pipeline;
    this.slot = Slot.nameFor(pipeline);
    this.grants = new PostgresGrants(server.user());
    this.problems = problems;
  }

  /** A version that is too old is thrown, as nothing else can be asked of it. */
  public void checkServer() throws SQLException {
    Settings settings =
        postgres.one(
            PostgresSql.SERVER,
            row -> new Settings(row.getInt(1), row.getString(2), row.getBoolean(3), row.getInt(4)));
    if (settings.version() < OLDEST_VERSION) {
      throw new Refusal(
          "PostgreSQL is version %s, which cannot send changes in binary. Upgrade it to 14 or later."
              .formatted(settings.version() / 10_000));
    }
    if (!settings.walLevel().equals("logical")) {
      problems.accept(
          "PostgreSQL has wal_level = %s, so its WAL does not hold the changes of rows. Run ALTER SYSTEM SET wal_level = logical; and restart it. On RDS, set rds.logical_replication = 1."
              .formatted(settings.walLevel()));
    }
    if (settings.standby()) {
      problems.accept(
          "PostgreSQL at %s is a standby, and Millrace writes messages to the WAL. Point postgres.url at the primary."
              .formatted(server.address()));
    }
    Optional<Slot> existing = postgres.slot(slot);
    if (existing.isEmpty() && settings.freeSlots() < 1) {
      problems.accept(
          "PostgreSQL has no free replication slot. Drop one that is not used, or "
              + raise("max_replication_slots"));
    }
    if (existing.isPresent() && !existing.get().ours()) {
      problems.accept(
          "The replication slot %s belongs to another database or program. Give this pipeline another name."
              .formatted(slot));
    }
    checkReplication();
    checkMessages();
  }

  private String raise(String setting) throws SQLException {
    int now = postgres.one(PostgresSql.SETTING, row -> row.getInt(1), setting);
    return "run ALTER SYSTEM SET %s = %d; and restart it.".formatted(setting, now + 10);
  }

  private void checkReplication() throws SQLException {
    try {
      server.connectForReplication().close();
    } catch (SQLException e) {
      if (Postgres.NOT_ALLOWED.equals(e.getSQLState())) {
        problems.accept(
            "The PostgreSQL user %s may not read the WAL. Run: %s; On RDS, grant it rds_replication."
                .formatted(server.user(), grants.replication()));
      } else if (TOO_MANY.equals(e.getSQLState())) {
        problems.accept(
            "PostgreSQL has no free WAL sender. Stop a client that holds one, or "
                + raise("max_wal_senders"));
      } else {
        problems.accept(server.explain(e).getMessage());
      }
    }
  }

  private void checkMessages() throws SQLException {
    postgres
        .one(
            PostgresSql.MAY_EMIT,
            row -> row.getBoolean(1) ? Optional.<String>empty() : Optional.of(row.getString(2)))
        .ifPresent(functions ->
            problems.accept(
                "The PostgreSQL user %s may not write the messages by which loads begin. Run: %s;"
                    .formatted(server.user(), grants.execute(functions))));
  }

  /** Checks that the user can read the tables, and that they are published or can be. */
  public void checkRights(Collection<SourceTable> tables) throws SQLException {
    new TableRights(postgres, pipeline, tables).problems(tables).forEach(problems);
  }

  /** What gives the user just enough, and what publishes the tables that are not published yet. */
  public List<String> statements(Collection<SourceTable> tables) throws SQLException {
    List<String> statements = new ArrayList<>(List.of(grants.replication()));
    statements.addAll(grants.reading(tables));
    int[] oids = tables.stream().mapToInt(SourceTable::oid).toArray();
    if (postgres.one(PostgresSql.ANY_ROW_SECURITY, row -> row.getBoolean(1), oids)) {
      statements.add(grants.bypassPolicies());
    }
    Publication publication = new Publication(postgres, slot);
    List<SourceTable> unpublished = publication.missing(tables);
    if (!unpublished.isEmpty()) {
      statements.add(publication.statementFor(unpublished));
    }
    return statements;
  }
}
