package io.millrace.connectors.postgres.catalog;

import java.sql.SQLException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What a pipeline's replication slot costs its server now.
 *
 * @param active whether a job is reading it
 * @param ready false while its creation waits for open transactions
 * @param retainedBytes the WAL that the server keeps for it
 * @param safeBytes how much more WAL may be written before it is invalidated, if there is a limit
 */
public record SlotUse(
    String name,
    boolean active,
    boolean ready,
    boolean lost,
    long retainedBytes,
    @Nullable Long safeBytes) {
  private static final String QUERY =
      """
      select active, confirmed_flush_lsn is not null, coalesce(wal_status = 'lost', false),
             coalesce(pg_current_wal_lsn() - restart_lsn, 0)::int8, safe_wal_size
      from pg_replication_slots where slot_name = ? and database = current_database()
      """;

  public static Optional<SlotUse> read(Postgres postgres, String pipeline) throws SQLException {
    String name = Slot.nameFor(pipeline);
    return postgres
        .query(
            QUERY,
            row ->
                new SlotUse(
                    name,
                    row.getBoolean(1),
                    row.getBoolean(2),
                    row.getBoolean(3),
                    row.getLong(4),
                    (Long) row.getObject(5)),
            name)
        .stream()
        .findAny();
  }
}
