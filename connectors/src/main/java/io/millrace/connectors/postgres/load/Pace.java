package io.millrace.connectors.postgres.load;

import com.google.common.util.concurrent.RateLimiter;
import java.util.concurrent.CancellationException;

/**
 * Runs after each row of a load, and holds the rows to a rate. The server waits as its socket
 * fills.
 */
final class Pace implements Runnable {
  private static final int STEPS_A_SECOND = 20;

  private final RateLimiter limiter;
  private final int step;
  private int rows;

  Pace(double rowsPerSecond) {
    limiter = RateLimiter.create(rowsPerSecond);
    step = (int) Math.max(1, Math.min(1_000_000, rowsPerSecond / STEPS_A_SECOND));
  }

  @Override
  public void run() {
    if (++rows == step) {
      rows = 0;
      limiter.acquire(step);
      if (Thread.currentThread().isInterrupted()) {
        throw new CancellationException("The load was stopped");
      }
    }
  }
}
