package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Refusal;
import io.millrace.connectors.row.Workers;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies due batches off the task thread, in rounds: one read of the ledger, each table's commit
 * on a worker, one write of the ledger. A slow table joins a later round's write, and holds up no
 * other.
 */
public final class Applier {
  private static final Logger LOG = LoggerFactory.getLogger(Applier.class);
  private static final int WORKERS = 4;
  private static final Duration ROUND = Duration.ofMillis(200);
  private static final Duration IDLE = Duration.ofSeconds(1);

  private final String pipeline;
  private final long base;
  private final Batches batches;
  private final ClickHouse clickhouse;
  private final Steps steps;
  private final Crowding crowding = new Crowding();
  private final Semaphore wakeUps = new Semaphore(0);
  private final Queue<LedgerRow> applied = new ConcurrentLinkedQueue<>();
  private final Workers workers =
      new Workers("millrace-commit", 1 + WORKERS, "Committing to ClickHouse");

  public Applier(ClickHouseServer server, String pipeline, long base, Batches batches)
      throws SQLException {
    this.pipeline = pipeline;
    this.base = base;
    this.batches = batches;
    this.clickhouse = server.connect();
    this.steps = new Steps(clickhouse);
  }

  /** Compares the restored state with the ledger, and begins if they agree. */
  public void start(Predicate<String> owned)
      throws SQLException, IOException, InterruptedException {
    Ledger ledger = Retries.run("read the ledger", failed -> Ledger.read(clickhouse));
    batches.settleAll(ownRows(ledger), owned);
    if (ledger.rows().isEmpty()) {
      clickhouse.execute(clickhouse.sql().createDatabase());
      clickhouse.execute(clickhouse.sql().createLedger());
    }
    workers.start(() -> {
      while (true) {
        round();
        var unused = wakeUps.tryAcquire(IDLE.toMillis(), TimeUnit.MILLISECONDS);
        wakeUps.drainPermits();
      }
    });
  }

  private Map<String, LedgerRow> ownRows(Ledger ledger) {
    if (ledger.epochs(pipeline).base() > base) {
      throw new Refusal(
          "The pipeline \"%s\" was rewound or given a new slot after this job was submitted. Submit it again."
              .formatted(pipeline));
    }
    return ledger.of(pipeline);
  }

  public void wake() {
    wakeUps.release();
  }

  private void round() throws IOException, InterruptedException {
    List<Commit> commits = takeDue();
    CountDownLatch running = new CountDownLatch(commits.size());
    for (Commit commit : commits) {
      workers.start(() -> {
        apply(commit);
        running.countDown();
        wake();
      });
    }
    var unused = running.await(ROUND.toMillis(), TimeUnit.MILLISECONDS);
    List<LedgerRow> rows = Stream.generate(applied::poll).takeWhile(Objects::nonNull).toList();
    if (!rows.isEmpty()) {
      Retries.run(
          "write the ledger",
          failed -> {
            clickhouse.execute(clickhouse.sql().writeLedger(rows));
            return true;
          });
      rows.forEach(batches::settle);
      wake();
    }
  }

  private List<Commit> takeDue() throws IOException, InterruptedException {
    List<String> due = batches.due();
    if (due.isEmpty()) {
      return List.of();
    }
    Map<String, LedgerRow> ledger =
        Retries.run(
            "read the ledger",
            failed -> {
              crowding.lookIfDue(clickhouse);
              return ownRows(Ledger.read(clickhouse));
            });
    return due.stream()
        .filter(crowding::admit)
        .flatMap(table -> batches.take(table, ledger).stream())
        .toList();
  }

  private void apply(Commit commit) throws IOException, InterruptedException {
    long began = System.nanoTime();
    Retries.run(
        "take a batch of " + commit.before().table(),
        failed -> {
          steps.apply(failed == 0 ? commit : commit.asUncertain());
          return true;
        });
    LedgerRow after = commit.after(base);
    LOG.debug(
        "Applied {} rows to {} in {} ms",
        after.rows() - commit.before().rows(),
        after.table(),
        (System.nanoTime() - began) / 1_000_000);
    applied.add(after);
  }

  /** Fails the caller if applying has failed. */
  public void rethrow() throws IOException {
    workers.rethrow();
  }

  /** Waits until every batch that is in a completed checkpoint has been applied. */
  public void drain() throws IOException, InterruptedException {
    while (!batches.isDrained()) {
      rethrow();
      Thread.sleep(10);
    }
  }

  /** Cuts the connections. A statement that still lands is one that the next run repeats. */
  public void close() throws SQLException {
    workers.interrupt();
    clickhouse.close();
  }
}
