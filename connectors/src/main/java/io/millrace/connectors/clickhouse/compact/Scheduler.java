package io.millrace.connectors.clickhouse.compact;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import io.millrace.connectors.clickhouse.server.ClickHouse;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.clickhouse.server.Failure;
import java.sql.SQLException;
import java.time.Duration;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Compacts tables on a thread of its own. A failure is logged, and never stops the job. */
public final class Scheduler implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Scheduler.class);

  /** So that a job that is restarted often still compacts. */
  private static final Duration LONGEST_FIRST_WAIT = Duration.ofMinutes(10);

  private final ClickHouse clickhouse;
  private final ScheduledExecutorService thread =
      Executors.newSingleThreadScheduledExecutor(
          new ThreadFactoryBuilder().setDaemon(true).setNameFormat("millrace-compact").build());

  public Scheduler(ClickHouseServer server, String pipeline, Schedule schedule)
      throws SQLException {
    clickhouse = server.connect();
    Compactor compactor = new Compactor(clickhouse, pipeline, schedule.coldAfter());
    long every = schedule.every().toMillis();
    var unused =
        thread.scheduleWithFixedDelay(
            () -> run(compactor),
            Math.min(every, LONGEST_FIRST_WAIT.toMillis()),
            every,
            TimeUnit.MILLISECONDS);
  }

  private void run(Compactor compactor) {
    try {
      for (Compactor.Outcome outcome : compactor.compact(table -> true)) {
        outcome
            .failures()
            .forEach(why -> LOG.warn("Could not compact {}. {}", outcome.table(), why));
        if (!outcome.after().equals(outcome.before())) {
          LOG.info(
              "Compacted {} from {} parts and {} bytes to {} and {}",
              outcome.table(),
              outcome.before().parts(),
              outcome.before().bytes(),
              outcome.after().parts(),
              outcome.after().bytes());
        }
      }
    } catch (SQLException e) {
      if (!thread.isShutdown()) {
        LOG.warn("Could not compact: {}. Trying again on schedule.", Failure.of(e).reason());
      }
    } catch (RuntimeException e) {
      LOG.warn("Could not compact. Trying again on schedule.", e);
    }
  }

  @Override
  public void close() throws SQLException {
    thread.shutdownNow();
    clickhouse.close();
  }
}
