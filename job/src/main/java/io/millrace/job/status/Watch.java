package io.millrace.job.status;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.Failure;
import io.millrace.connectors.clickhouse.server.Ledger;
import io.millrace.connectors.clickhouse.server.Pulse;
import io.millrace.connectors.clickhouse.server.PulseTable;
import io.millrace.connectors.row.Refusal;
import io.millrace.job.pipeline.Pipeline;
import java.sql.SQLException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes a running job's pulse: measures its lags, stores how it stands, and passes that on. */
final class Watch {
  static final Duration PERIOD = Duration.ofSeconds(10);

  private static final Logger LOG = LoggerFactory.getLogger(Watch.class);
  private static final Duration POLL = Duration.ofMillis(200);

  private final Pipeline pipeline;
  private final Monitor.Ends ends;
  private final Consumer<Status> listener;
  private final Lags lags = new Lags();
  private boolean prepared;
  private boolean wasCaughtUp;
  private String lastFailure = "";
  private volatile boolean stopped;

  Watch(Pipeline pipeline, Monitor.Ends ends, Consumer<Status> listener) {
    this.pipeline = pipeline;
    this.ends = ends;
    this.listener = listener;
  }

  private static long now() {
    return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
  }

  /** An interrupt alone would not do, as a driver may swallow it. */
  void stop() {
    stopped = true;
  }

  /** Runs until it is stopped. No failure of its own reaches the job. */
  void run() throws InterruptedException {
    while (!stopped) {
      long next = now() + PERIOD.toMillis();
      try (ClickHouse clickhouse = pipeline.clickhouse().connect()) {
        beat(clickhouse, next);
        lastFailure = "";
      } catch (SQLException | RuntimeException e) {
        if (stopped) {
          return;
        }
        String reason =
            e instanceof SQLException failure ? Failure.of(failure).reason() : e.toString();
        if (!reason.equals(lastFailure)) {
          LOG.warn("Cannot report the status: {}", reason);
        }
        lastFailure = reason;
        prepared = false;
      }
      Thread.sleep(Math.max(0, next - now()));
    }
  }

  private void beat(ClickHouse clickhouse, long next) throws SQLException, InterruptedException {
    PulseTable pulses = new PulseTable(clickhouse, pipeline.name());
    boolean first = !prepared;
    if (first) {
      clickhouse.execute(pulses.creation());
      long offset = now() - pulses.now();
      pulses.lastMinute().stream()
          .filter(pulse -> pulse.lag() != null)
          .forEach(pulse ->
              lags.recall(
                  pulse.table(),
                  offset + pulse.at() - (long) (1000 * requireNonNull(pulse.lag()))));
      prepared = true;
    }
    String trouble = probe();
    if (first) {
      // This tells at once that the job runs, and gives rates their starting point.
      report(clickhouse, pulses, trouble);
    }
    boolean caughtUp = trouble.isEmpty() && await(clickhouse, next);
    Status status = report(clickhouse, pulses, trouble);
    if (caughtUp && !wasCaughtUp) {
      LOG.info("Every table has caught up");
    }
    wasCaughtUp =
        caughtUp
            || (wasCaughtUp
                && status.tables().stream()
                    .allMatch(table -> table.state() == TableStatus.State.STREAMING));
  }

  /** Returns why it failed, or nothing. */
  private String probe() {
    long began = now();
    try {
      Map<String, Map<String, Long>> positions = new HashMap<>(ends.of(pipeline));
      positions.keySet().removeIf(table -> table.startsWith("_millrace_"));
      lags.probe(began, positions);
      return "";
    } catch (Refusal e) {
      lags.probeFailed(began, Assessment.declaredTables(pipeline));
      return e.getMessage();
    }
  }

  private boolean await(ClickHouse clickhouse, long next)
      throws SQLException, InterruptedException {
    for (long pause = POLL.toMillis();
        !lags.observe(now(), Ledger.read(clickhouse).of(pipeline.name()));
        pause += pause / 8) {
      if (now() + 2 * pause > next) {
        return false;
      }
      Thread.sleep(pause);
    }
    return true;
  }

  private Status report(ClickHouse clickhouse, PulseTable pulses, String trouble)
      throws SQLException {
    Facts facts = Facts.gather(pipeline, clickhouse);
    Map<String, Double> current = lags.at(now());
    List<Pulse> newer = facts.pulsesNow(current.keySet(), current, trouble);
    Status status =
        new Assessment(facts.with(newer), Assessment.longestLag(pipeline))
            .status(pipeline.name(), List.of());
    listener.accept(status);
    if (!newer.isEmpty() && !stopped) {
      pulses.write(newer);
    }
    return status;
  }
}
