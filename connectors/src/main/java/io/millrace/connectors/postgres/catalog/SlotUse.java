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

  public static Optional<SlotUse> read(Postgres postgres, String pipeline) throws SQLException {
    String name = Slot.nameFor(pipeline);
    return postgres
        .query(
            PostgresSql.SLOT_USE,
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
