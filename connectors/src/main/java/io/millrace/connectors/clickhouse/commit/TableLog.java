package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Table;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One table's batches that the ledger does not show yet, and the last one that it does. */
public final class TableLog {
  final String name;
  final List<Element> open = new ArrayList<>();
  final Deque<Batch> held = new ArrayDeque<>();
  @Nullable Table table;
  LedgerRow committed;
  boolean applying;

  /** Batches up to this epoch may have been applied in part, by an earlier run. */
  long uncertainUpTo;

  /**
   * The log in a checkpoint.
   *
   * @param table the definition of the last batch that was taken to be applied
   * @param committed the row of the ledger that was settled last
   */
  public record Snapshot(
      String name, @Nullable Table table, LedgerRow committed, List<Batch> held) {}

  TableLog(String pipeline, String name) {
    this.name = name;
    this.committed = LedgerRow.none(pipeline, name);
  }

  Snapshot snapshot() {
    return new Snapshot(name, table, committed, List.copyOf(held));
  }
}
