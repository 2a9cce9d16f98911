package io.millrace.sandbox.bench.streams;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.servers.ChildProcess;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** The longest that a small stream's event takes to be visible, while a large one has a backlog. */
final class Lanes extends StreamTrial {
  private static final String LARGE = "large";
  private static final String SMALL = "small";
  private static final Duration BETWEEN_PROBES = Duration.ofMillis(200);

  private final long backlog;

  /** When the small stream's events were sent. They share a partition, so they arrive in order. */
  private final Deque<Long> unseen = new ArrayDeque<>();

  private int probes;

  Lanes(Bench bench, long backlog) {
    super(bench);
    this.backlog = backlog;
  }

  @Override
  protected void prepare() {
    add(LARGE, 4).put("volume", "high");
    add(SMALL, 1);
    send(List.of(LARGE), backlog);
    send(List.of(SMALL), 1);
  }

  /** The first event was there before the job, and the probes begin once it is visible. */
  @Override
  protected void run() {
    ChildProcess job = start().process();
    job.await("storing a first event", Bench.PATIENCE, BETWEEN_PROBES, () -> missing(SMALL) == 0);
    long left = missing(LARGE);
    double seconds =
        Bench.secondsOf(() ->
            job.await("working off the backlog", Bench.PATIENCE, BETWEEN_PROBES, this::probe));
    note = "the longest of %d, while %,d records took %.0f s".formatted(probes, left, seconds);
  }

  /**
   * Times those that have arrived, sends another if there is a backlog, and tells if all is done.
   */
  private boolean probe() {
    long missing = missing(SMALL);
    while (unseen.size() > missing) {
      delay = Duration.ofNanos(Math.max(delay.toNanos(), System.nanoTime() - unseen.remove()));
    }
    if (probes == 0 || missing(LARGE) > 0) {
      probes++;
      unseen.add(System.nanoTime());
      send(List.of(SMALL), 1);
    }
    return unseen.isEmpty();
  }
}
