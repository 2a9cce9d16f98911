package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Version;
import java.util.Map;
import java.util.TreeMap;

/** What a table's row in the ledger says of the rows that may still come. */
public final class Settled {
  /** The position that a table has only while it is loading. It holds the floor. */
  public static final String LOAD = "load";

  private Settled() {}

  /** Unless the table is loading, no row up to this version will be written again. */
  public static long upTo(LedgerRow row) {
    return Version.of(row.epoch() + 1, 0) - 1;
  }

  public static boolean isLoading(LedgerRow row) {
    return row.positions().containsKey(LOAD);
  }

  /** The same row, for a table that has begun a load. */
  static LedgerRow loading(LedgerRow row, long floor) {
    Map<String, Long> positions = new TreeMap<>(row.positions());
    positions.put(LOAD, floor);
    return new LedgerRow(
        row.pipeline(),
        row.table(),
        row.sequence(),
        row.batch(),
        row.base(),
        row.epoch(),
        row.floor(),
        positions,
        row.rows());
  }
}
