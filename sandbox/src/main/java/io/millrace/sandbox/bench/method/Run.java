package io.millrace.sandbox.bench.method;

import com.google.common.collect.Maps;
import io.millrace.sandbox.servers.ChildProcess;
import io.millrace.sandbox.servers.Usage;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * One timed run.
 *
 * @param usage for each process that worked, its CPU time during the run and its peak of memory
 */
public record Run(double seconds, Map<String, Usage> usage) {
  private static final long SAMPLE_MILLIS = 250;
  private static final double IDLE_SECONDS = 0.05;

  /** Times some work, and watches every process that this JVM has started. */
  public static Run of(Runnable work) {
    Map<ChildProcess, Usage> before = new HashMap<>();
    ChildProcess.running().forEach(process -> before.put(process, process.usage()));
    Map<String, Usage> used = new ConcurrentSkipListMap<>();
    Runnable sample =
        () ->
            ChildProcess.running()
                .forEach(process -> {
                  Usage now = process.usage();
                  used.merge(
                      process.name(),
                      new Usage(
                          now.cpuSeconds() - before.getOrDefault(process, Usage.NONE).cpuSeconds(),
                          now.memoryBytes()),
                      Run::highest);
                });
    ScheduledExecutorService sampler = Executors.newSingleThreadScheduledExecutor();
    try {
      var _ =
          sampler.scheduleWithFixedDelay(
              sample, SAMPLE_MILLIS, SAMPLE_MILLIS, TimeUnit.MILLISECONDS);
      double seconds = Bench.secondsOf(work);
      sample.run();
      return new Run(
          seconds,
          new TreeMap<>(Maps.filterValues(used, each -> each.cpuSeconds() > IDLE_SECONDS)));
    } finally {
      sampler.shutdownNow();
    }
  }

  private static Usage highest(Usage one, Usage other) {
    return new Usage(
        Math.max(one.cpuSeconds(), other.cpuSeconds()),
        Math.max(one.memoryBytes(), other.memoryBytes()));
  }
}
