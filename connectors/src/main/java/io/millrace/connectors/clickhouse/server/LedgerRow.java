package io.millrace.connectors.clickhouse.server;

import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Predicate;

/**
 * A table's newest row in the ledger.
 *
 * @param sequence how many batches the table has had
 * @param batch the last of them
 * @param base what is added to a barrier's number to give an epoch
 * @param positions the table holds all that its source held up to these
 * @param rows how many rows and tombstones it has been sent
 */
public record LedgerRow(
    String pipeline,
    String table,
    long sequence,
    UUID batch,
    long base,
    long epoch,
    long floor,
    Map<String, Long> positions,
    long rows) {
  /** Stands for the batch of a table that has had none. */
  public static final UUID NO_BATCH = new UUID(0, 0);

  /** The position that counts the owners whose rows were moved. */
  public static final String MOVES = "moves";

  public static LedgerRow none(String pipeline, String table) {
    return new LedgerRow(pipeline, table, 0, NO_BATCH, 0, 0, 0, Map.of(), 0);
  }

  /** The row that gives the table a new base, and forgets how far some of its sources had got. */
  public LedgerRow rebased(long newBase, Predicate<String> forgotten) {
    Map<String, Long> kept = new TreeMap<>(positions);
    kept.keySet().removeIf(forgotten);
    return new LedgerRow(pipeline, table, sequence + 1, batch, newBase, epoch, floor, kept, rows);
  }

  public boolean hasReached(Map<String, Long> wanted) {
    return wanted.entrySet().stream()
        .allMatch(each -> positions.getOrDefault(each.getKey(), 0L) >= each.getValue());
  }
}
