package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Table;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** What one committer holds. The task thread adds and seals; the applier takes and settles. */
public final class Batches {
  private final String pipeline;
  private final Map<String, TableLog> logs = new HashMap<>();
  private long released;
  private long heldBytes;

  public Batches(String pipeline) {
    this.pipeline = pipeline;
  }

  private TableLog log(String table) {
    return logs.computeIfAbsent(table, name -> new TableLog(pipeline, name));
  }

  /** Restored batches are in a completed checkpoint, so they are due at once. */
  public synchronized void restore(TableLog.Snapshot snapshot) {
    TableLog log = log(snapshot.name());
    log.table = snapshot.table();
    log.committed = snapshot.committed();
    for (Batch batch : snapshot.held()) {
      log.held.add(batch);
      log.uncertainUpTo = batch.epoch();
      heldBytes += batch.bytes();
      release(batch.epoch());
    }
  }

  public synchronized void add(Element element) {
    log(element.tableName()).open.add(element);
    heldBytes += Batch.bytes(element);
  }

  /** Ends each table's open batch, and returns what the checkpoint must hold. */
  public synchronized List<TableLog.Snapshot> seal(long epoch) {
    for (TableLog log : logs.values()) {
      if (!log.open.isEmpty()) {
        log.held.add(new Batch(UUID.randomUUID(), epoch, List.copyOf(log.open)));
        log.open.clear();
      }
    }
    return logs.values().stream().map(TableLog::snapshot).toList();
  }

  /** The batches up to this epoch are in a completed checkpoint. */
  public synchronized void release(long epoch) {
    released = Math.max(released, epoch);
  }

  public synchronized long heldBytes() {
    return heldBytes;
  }

  /** The most batches with moves that any one table has waiting. */
  public synchronized long mostWithMoves() {
    return logs.values().stream()
        .mapToLong(log -> log.held.stream().filter(Batch::hasMoves).count())
        .max()
        .orElse(0);
  }

  private boolean hasDue(TableLog log) {
    return !log.held.isEmpty() && log.held.getFirst().epoch() <= released;
  }

  public synchronized boolean isDrained() {
    return logs.values().stream().noneMatch(this::hasDue);
  }

  /** The tables that have batches to apply, and none being applied. */
  public synchronized List<String> due() {
    return logs.values().stream()
        .filter(log -> !log.applying && hasDue(log))
        .map(log -> log.name)
        .toList();
  }

  /** Compares every table that this committer owns with the ledger. */
  synchronized void settleAll(Map<String, LedgerRow> ledger, Predicate<String> owned) {
    ledger.keySet().stream().filter(owned).forEach(this::log);
    logs.keySet().forEach(table -> settle(rowOf(table, ledger)));
  }

  private LedgerRow rowOf(String table, Map<String, LedgerRow> ledger) {
    return ledger.getOrDefault(table, LedgerRow.none(pipeline, table));
  }

  /**
   * Forgets the batches up to the ledger's, which must be the last committed or one that is held.
   */
  public synchronized void settle(LedgerRow row) {
    TableLog log = log(row.table());
    log.applying = false;
    UUID last = log.committed.batch();
    if (!last.equals(row.batch())
        && log.held.stream().noneMatch(batch -> batch.id().equals(row.batch()))) {
      throw notOurs(row);
    }
    while (!last.equals(row.batch())) {
      Batch batch = log.held.removeFirst();
      last = batch.id();
      log.table = newestDefinition(log.table, batch);
      heldBytes -= batch.bytes();
    }
    log.committed = row;
  }

  private Refusal notOurs(LedgerRow row) {
    if (row.batch().equals(LedgerRow.NO_BATCH)) {
      return new Refusal(
          "ClickHouse's ledger does not know the table \"%s\", which this job's state has written. The database was dropped, clickhouse.url names another server, or the pipeline was rewound to before this state. Correct the URL, or start without state."
              .formatted(row.table()));
    }
    return new Refusal(
        "The table \"%s\" in ClickHouse holds a batch of the pipeline \"%s\" that this job's state does not know. The job was started from an older savepoint or with none, or another job has the same name. Start it from its newest checkpoint or savepoint, or stop the other job. To go back on purpose, run `millrace rewind` first."
            .formatted(row.table(), pipeline));
  }

  /**
   * Takes a table's due batches, if the ledger leaves any. They stay held until they are settled.
   */
  public synchronized Optional<Commit> take(String name, Map<String, LedgerRow> ledger) {
    LedgerRow before = rowOf(name, ledger);
    settle(before);
    TableLog log = log(name);
    Table table = log.table;
    List<Batch> taken = new ArrayList<>();
    for (Batch batch : log.held) {
      // Where rows are not replaced, an insert must be the same each time that it is tried.
      if (batch.epoch() > released
          || (!taken.isEmpty() && table != null && !table.definition().replacing())) {
        break;
      }
      // Nor does a restored batch go with a new one, whose marks count.
      if (!taken.isEmpty()
          && taken.get(0).epoch() <= log.uncertainUpTo
          && batch.epoch() > log.uncertainUpTo) {
        break;
      }
      taken.add(batch);
      table = newestDefinition(table, batch);
    }
    if (taken.isEmpty()) {
      return Optional.empty();
    }
    log.applying = true;
    return Optional.of(new Commit(table, taken, before, taken.get(0).epoch() <= log.uncertainUpTo));
  }

  /**
   * A definition changes with a floor or an alter. A superseded load's blocks may still have the
   * old one.
   */
  private static @Nullable Table newestDefinition(@Nullable Table known, Batch batch) {
    Table table = known;
    for (Element element : batch.elements()) {
      if (element instanceof Element.Floor floor) {
        table = floor.table();
      } else if (element instanceof Element.Alter alter) {
        table = alter.table();
      } else if (table == null && element instanceof Element.Block block) {
        table = block.table();
      }
    }
    return table;
  }
}
