package io.millrace.connectors.clickhouse.server;

import io.millrace.connectors.row.Epochs;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;

/** The ledger as it stood when it was read: the newest row of each table of each pipeline. */
public record Ledger(List<LedgerRow> rows) {
  /** Reads it. One that was never created is empty. */
  public static Ledger read(ClickHouse clickhouse) throws SQLException {
    return new Ledger(clickhouse.queryIfExists(clickhouse.sql().readLedger(), Ledger::row));
  }

  private static LedgerRow row(ResultSet row) throws SQLException {
    Map<String, Long> positions = new HashMap<>();
    ((Map<?, ?>) row.getObject(8))
        .forEach((source, position) -> positions.put((String) source, (Long) position));
    return new LedgerRow(
        row.getString(1),
        row.getString(2),
        row.getLong(3),
        UUID.fromString(row.getString(4)),
        row.getLong(5),
        row.getLong(6),
        row.getLong(7),
        positions,
        row.getLong(9));
  }

  /** A pipeline's rows, by table. */
  public Map<String, LedgerRow> of(String pipeline) {
    return rows.stream()
        .filter(row -> row.pipeline().equals(pipeline))
        .collect(Collectors.toMap(LedgerRow::table, row -> row));
  }

  /** Whether a job of this pipeline needs state to start. A rewind to the start undoes that. */
  public boolean hasBatchesOf(String pipeline) {
    return of(pipeline).values().stream().anyMatch(row -> !row.batch().equals(LedgerRow.NO_BATCH));
  }

  public Epochs epochs(String pipeline) {
    Collection<LedgerRow> own = of(pipeline).values();
    return new Epochs(
        own.stream().mapToLong(LedgerRow::base).max().orElse(0),
        own.stream().mapToLong(LedgerRow::epoch).max().orElse(0));
  }
}
