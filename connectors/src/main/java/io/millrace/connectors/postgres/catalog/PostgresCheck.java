package io.millrace.connectors.postgres.catalog;

import static java.util.stream.Collectors.joining;

import com.google.common.collect.Maps;
import io.millrace.connectors.row.Refusal;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;

/** Finds all that would keep a pipeline from reading PostgreSQL. It changes nothing. */
public final class PostgresCheck {
  private static final int OLDEST_VERSION = 140_000;
  private static final String NOT_ALLOWED = "42501";
  private static final String TOO_MANY = "53300";

  private static final String MAY_EMIT =
      """
      select bool_and(has_function_privilege(oid, 'execute')),
             string_agg(oid::regprocedure::text, ', ')
      from pg_proc where proname = 'pg_logical_emit_message' and pronamespace = 'pg_catalog'::regnamespace
      """;

  private final PostgresServer server;
  private final Postgres postgres;
  private final String slot;
  private final PostgresGrants grants;
  private final Consumer<String> problems;

  private record Settings(
      int version,
      String walLevel,
      boolean standby,
      int freeSlots,
      boolean mayCreate,
      String database) {}

  private record Rights(int table, boolean reads, boolean owns, boolean hasPolicy) {}

  /** Each problem is told with its remedy. */
  public PostgresCheck(
      PostgresServer server, Postgres postgres, String pipeline, Consumer<String> problems) {
    this.server = server;
    this.postgres = postgres;
    this.slot = Slot.nameFor(pipeline);
    this.grants = new PostgresGrants(server.user());
    this.problems = problems;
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

  /** A version that is too old is thrown, as nothing else can be asked of it. */
  public void checkServer() throws SQLException {
    Settings settings = settings();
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
    int now = postgres.one("select current_setting(?)::int", row -> row.getInt(1), setting);
    return "run ALTER SYSTEM SET %s = %d; and restart it.".formatted(setting, now + 10);
  }

  private void checkReplication() throws SQLException {
    try {
      server.connectForReplication().close();
    } catch (SQLException e) {
      if (NOT_ALLOWED.equals(e.getSQLState())) {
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
            MAY_EMIT,
            row -> row.getBoolean(1) ? Optional.<String>empty() : Optional.of(row.getString(2)))
        .ifPresent(
            functions ->
                problems.accept(
                    "The PostgreSQL user %s may not write the messages by which loads begin. Run: %s;"
                        .formatted(server.user(), grants.execute(functions))));
  }

  /** Checks that the user can read the tables, and that they are published or can be. */
  public void checkRights(Collection<SourceTable> tables) throws SQLException {
    Publication publication = new Publication(postgres, slot);
    List<SourceTable> unpublished = publication.missing(tables);
    boolean mayPublish = publication.exists() ? ownsPublication() : settings().mayCreate();
    List<SourceTable> unread = new ArrayList<>();
    Map<Integer, Rights> all =
        Maps.uniqueIndex(
            postgres.query(
                PostgresSql.RIGHTS,
                row ->
                    new Rights(
                        row.getInt(1), row.getBoolean(2), row.getBoolean(3), row.getBoolean(4)),
                tables.stream().mapToInt(SourceTable::oid).toArray()),
            Rights::table);
    for (SourceTable table : tables) {
      Rights rights = all.get(table.oid());
      if (rights == null) {
        continue;
      }
      if (!rights.reads()) {
        unread.add(table);
      }
      if (rights.hasPolicy()) {
        problems.accept(
            "Row security on %s would hide rows from a load, but not from the WAL. Run: %s;"
                .formatted(table.name(), grants.bypassPolicies()));
      }
      mayPublish &= rights.owns() || !unpublished.contains(table);
    }
    if (!unread.isEmpty()) {
      problems.accept(
          "The PostgreSQL user %s may not read %s. Run: %s;"
              .formatted(
                  server.user(),
                  unread.stream().map(table -> table.name().toString()).collect(joining(", ")),
                  String.join("; ", grants.reading(unread))));
    }
    if (!unpublished.isEmpty() && !mayPublish) {
      problems.accept(
          "The PostgreSQL user %s may not publish the pipeline's tables. Have their owner run: %s;"
              .formatted(server.user(), publication.statementFor(unpublished)));
    }
  }

  private boolean ownsPublication() throws SQLException {
    return postgres.one(
        "select pg_has_role(pubowner, 'usage') from pg_publication where pubname = ?",
        row -> row.getBoolean(1),
        slot);
  }

  /** What gives the user just enough, and what publishes the tables that are not published yet. */
  public List<String> statements(Collection<SourceTable> tables) throws SQLException {
    List<String> statements = new ArrayList<>(List.of(grants.replication()));
    statements.addAll(grants.reading(tables));
    int[] oids = tables.stream().mapToInt(SourceTable::oid).toArray();
    if (postgres.one(
        "select bool_or(relrowsecurity) from pg_class where oid = any (?::int4[]::oid[])",
        row -> row.getBoolean(1),
        oids)) {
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
