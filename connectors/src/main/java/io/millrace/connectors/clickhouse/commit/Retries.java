package io.millrace.connectors.clickhouse.commit;

import io.millrace.connectors.clickhouse.server.Failure;
import java.io.IOException;
import java.sql.SQLException;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Tries again, with longer and longer pauses. It never gives up quietly. */
final class Retries {
  private static final Logger LOG = LoggerFactory.getLogger(Retries.class);
  private static final Duration FIRST_PAUSE = Duration.ofMillis(100);
  private static final Duration LONGEST_PAUSE = Duration.ofSeconds(5);

  /** How long ClickHouse may be away or overloaded. */
  private static final Duration PATIENCE = Duration.ofHours(1);

  /** For an error that does not look as if it would pass. */
  private static final int FEW_ATTEMPTS = 4;

  private static final int ATTEMPTS_PER_WARNING = 12;

  interface Attempt<T> {
    T run(int failedBefore) throws SQLException, InterruptedException;
  }

  private Retries() {}

  static <T> T run(String what, Attempt<T> attempt) throws IOException, InterruptedException {
    long began = System.nanoTime();
    long pause = FIRST_PAUSE.toMillis();
    int unexpected = 0;
    for (int failed = 0; ; failed++) {
      try {
        return attempt.run(failed);
      } catch (SQLException e) {
        if (Thread.interrupted()) {
          throw new InterruptedException();
        }
        Failure failure = Failure.of(e);
        boolean givesUp =
            failure.isPassing()
                ? System.nanoTime() - began > PATIENCE.toNanos()
                : ++unexpected == FEW_ATTEMPTS;
        if (givesUp) {
          LOG.warn(
              "ClickHouse could not {}: {}. Nothing is lost; the job restarts. If a table's own definition is the cause, stop the job, drop the table, and mend the pipeline file.",
              what,
              failure.reason());
          throw new IOException("ClickHouse could not " + what + ": " + failure.reason(), e);
        }
        if (failed % ATTEMPTS_PER_WARNING == 0) {
          LOG.warn(
              "ClickHouse could not {}: {}. Nothing is lost; trying again.",
              what,
              failure.reason());
        }
      }
      Thread.sleep(pause);
      pause = Math.min(2 * pause, LONGEST_PAUSE.toMillis());
    }
  }
}
