package io.millrace.sandbox.bench.method;

import io.millrace.sandbox.servers.Sandbox;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiPredicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/**
 * What all the workloads of one benchmark share.
 *
 * @param scratch holds the tools' files and state
 * @param logs holds what the tools print
 * @param chosen says whether a contender is to be timed on the workload of a name
 * @param measured holds the times taken so far, by what they were taken of
 */
public record Bench(
    Sandbox sandbox,
    Path scratch,
    Path logs,
    double scale,
    int runs,
    int parallelism,
    BiPredicate<String, Contender> chosen,
    Map<Record, List<Run>> measured) {
  /** How long a tool may take over one input. */
  public static final Duration PATIENCE = Duration.ofMinutes(30);

  public Bench(
      Sandbox sandbox,
      Path scratch,
      Path logs,
      double scale,
      int runs,
      BiPredicate<String, Contender> chosen) {
    this(sandbox, scratch, logs, scale, runs, 2, chosen, new HashMap<>());
  }

  public long scaled(long full) {
    return Math.max(1, Math.round(full * scale));
  }

  /** The values of as many runs as were asked for. */
  public <T> List<T> repeat(Supplier<T> run) {
    return Stream.generate(run).limit(runs).toList();
  }

  public Path newFolder(String name) {
    try {
      return Files.createDirectories(scratch.resolve(name));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
  }

  public static double secondsOf(Runnable work) {
    long start = System.nanoTime();
    work.run();
    return (System.nanoTime() - start) / 1e9;
  }
}
