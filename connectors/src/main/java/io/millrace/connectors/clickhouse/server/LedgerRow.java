package io.millrace.connectors.clickhouse.server;

import io.millrace.connectors.row.Version;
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

  /** The position that a table has only while it is loading. It holds the floor. */
  public static final String LOAD = "load";

  public static LedgerRow none(String pipeline, String table) {
    return new LedgerRow(pipeline, table, 0, NO_BATCH, 0, 0, 0, Map.of(), 0);
  }

  /** Unless the table is loading, no row up to this version will be written again. */
  public long settledUpTo() {
    return Version.of(epoch + 1, 0) - 1;
  }

  /** Not {@code isLoading}, which the JSON in a checkpoint would take for a field. */
  public boolean loading() {
    return positions.containsKey(LOAD);
  }

  /** The same row, for a table that has begun a load. */
  public LedgerRow withLoad(long newFloor) {
    Map<String, Long> more = new TreeMap<>(positions);
    more.put(LOAD, newFloor);
    return with(more);
  }

  /** The same progress, at another place in the ledger. */
  public LedgerRow at(long newSequence, UUID newBatch, long newBase) {
    return new LedgerRow(
        pipeline, table, newSequence, newBatch, newBase, epoch, floor, positions, rows);
  }

  /** The row that gives the table a new base, and forgets how far some of its sources had got. */
  public LedgerRow rebased(long newBase, Predicate<String> forgotten) {
    Map<String, Long> kept = new TreeMap<>(positions);
    kept.keySet().removeIf(forgotten);
    return with(kept).at(sequence + 1, batch, newBase);
  }

  private LedgerRow with(Map<String, Long> newPositions) {
    return new LedgerRow(pipeline, table, sequence, batch, base, epoch, floor, newPositions, rows);
  }

  public boolean hasReached(Map<String, Long> wanted) {
    return wanted.entrySet().stream()
        .allMatch(each -> positions.getOrDefault(each.getKey(), 0L) >= each.getValue());
  }
}
