package io.millrace.sandbox.bench.streams;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import io.millrace.sandbox.servers.ChildProcess;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.stream.LongStream;

/** The longest that a small stream's event takes to be visible, while a large one has a backlog. */
public final class Lanes implements Workload {
  private static final long BACKLOG = 5_000_000;
  private static final Duration BETWEEN_PROBES = Duration.ofMillis(200);

  @Override
  public String name() {
    return "streams-lanes";
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.MILLRACE);
  }

  @Override
  public Result measure(Contender contender, Bench bench) {
    long backlog = bench.scaled(BACKLOG);
    List<String> notes = new ArrayList<>();
    List<Double> seconds = bench.repeat(() -> longestDelay(bench, backlog, notes));
    return Result.ofDelay(name(), contender, backlog, seconds, notes);
  }

  /** The first event is there before the job, and the clock starts once it is visible. */
  private static double longestDelay(Bench bench, long backlog, List<String> notes) {
    try (StreamRun run = new StreamRun(bench)) {
      run.add("large", 4).put("volume", "high");
      run.add("small", 1);
      run.createTopics();
      LongStream.range(0, backlog).forEach(number -> run.send("large", number));
      run.send("small", 0);
      run.flush();
      ChildProcess job = run.start().process();
      job.await(
          "storing a first event", Bench.PATIENCE, BETWEEN_PROBES, () -> run.rows("small") > 0);
      long left = backlog - run.rows("large");
      long began = System.nanoTime();
      Probes probes = new Probes(run, backlog);
      job.await("working off the backlog", Bench.PATIENCE, BETWEEN_PROBES, probes::areDone);
      notes.add(
          "the longest of %d, while %,d records took %.0f s"
              .formatted(probes.sent - 1, left, (System.nanoTime() - began) / 1e9));
      run.check("large", backlog);
      run.check("small", probes.sent);
      return probes.longest / 1e9;
    }
  }

  /** The small stream's events. They share a partition, so they become visible in order. */
  private static final class Probes {
    final StreamRun run;
    final long backlog;
    final Deque<Long> unseen = new ArrayDeque<>();
    long sent = 1;
    long longest;

    Probes(StreamRun run, long backlog) {
      this.run = run;
      this.backlog = backlog;
    }

    /** Times those that have become visible, and sends another while there is a backlog. */
    boolean areDone() {
      long visible = run.rows("small");
      while (sent - unseen.size() < visible) {
        longest = Math.max(longest, System.nanoTime() - unseen.remove());
      }
      if (sent == 1 || run.rows("large") < backlog) {
        unseen.add(System.nanoTime());
        run.send("small", sent++);
        run.flush();
      }
      return unseen.isEmpty();
    }
  }
}
