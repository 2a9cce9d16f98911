package io.millrace.job.cli;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.LedgerRow;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.graph.Feeds;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Waits until the ledger shows that every table has all that its source held at the call. */
public final class Waiter {
  private static final Duration FIRST_POLL = Duration.ofMillis(50);
  private static final Duration LONGEST_POLL = Duration.ofMillis(250);

  private Waiter() {}

  public static void await(Pipeline pipeline, Duration timeout) throws InterruptedException {
    await(pipeline, Feeds.positionsNow(pipeline), timeout);
  }

  /** Waits until each of these tables has reached its positions. */
  static void await(Pipeline pipeline, Map<String, Map<String, Long>> positions, Duration timeout)
      throws InterruptedException {
    pipeline.clickhouse().run(clickhouse -> poll(pipeline, clickhouse, positions, timeout));
  }

  private static void poll(
      Pipeline pipeline,
      ClickHouse clickhouse,
      Map<String, Map<String, Long>> positions,
      Duration timeout)
      throws SQLException, InterruptedException {
    long began = System.nanoTime();
    Map<String, Map<String, Long>> behind = new TreeMap<>(positions);
    while (true) {
      Optional<SQLException> failure = dropArrived(behind, clickhouse, pipeline);
      if (behind.isEmpty()) {
        return;
      }
      long waited = System.nanoTime() - began;
      if (failure.isPresent()
          && (waited > timeout.toNanos() || !Failure.of(failure.get()).isPassing())) {
        throw failure.get();
      }
      if (waited > timeout.toNanos()) {
        throw new Refusal(
            "These tables have not caught up in time: %s. See that the job runs and what its log says, or give a longer --timeout."
                .formatted(String.join(", ", behind.keySet())));
      }
      TimeUnit.NANOSECONDS.sleep(
          Math.min(LONGEST_POLL.toNanos(), FIRST_POLL.toNanos() + waited / 50));
    }
  }

  private static Optional<SQLException> dropArrived(
      Map<String, Map<String, Long>> behind, ClickHouse clickhouse, Pipeline pipeline) {
    try {
      Map<String, LedgerRow> ledger = Ledger.read(clickhouse).of(pipeline.name());
      behind
          .entrySet()
          .removeIf(table ->
              ledger.containsKey(table.getKey())
                  && requireNonNull(ledger.get(table.getKey())).hasReached(table.getValue()));
      return Optional.empty();
    } catch (SQLException e) {
      return Optional.of(e);
    }
  }
}
