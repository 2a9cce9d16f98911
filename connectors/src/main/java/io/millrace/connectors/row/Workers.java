package io.millrace.connectors.row;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.io.IOException;
import java.sql.SQLException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/** Daemon threads whose first failure is kept, for the task thread to throw. */
public final class Workers {
  private final String task;
  private final ExecutorService threads;
  private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();

  /** What a thread does. */
  public interface Work {
    void run() throws IOException, SQLException, InterruptedException;
  }

  /**
   * Starts no thread yet.
   *
   * @param most how many run at once; further work waits its turn
   * @param task what they do, as an error begins
   */
  public Workers(String name, int most, String task) {
    this.task = task;
    threads =
        Executors.newFixedThreadPool(
            most, new ThreadFactoryBuilder().setDaemon(true).setNameFormat(name + "-%d").build());
  }

  public void start(Work work) {
    threads.execute(() -> {
      try {
        work.run();
      } catch (Throwable e) {
        failure.compareAndSet(null, e);
      }
    });
  }

  /** Fails the caller if any work has failed. */
  public void rethrow() throws IOException {
    Throwable failed = failure.get();
    if (failed != null) {
      throw new IOException(task + " failed", failed);
    }
  }

  public void interrupt() {
    threads.shutdownNow();
  }

  /** After {@link #interrupt}, whether all have ended within this time. */
  public boolean awaitEnd(long millis) throws InterruptedException {
    return threads.awaitTermination(millis, TimeUnit.MILLISECONDS);
  }
}
