package io.millrace.sandbox.bench.method;

import io.millrace.sandbox.servers.Usage;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What one contender did on one workload.
 *
 * @param rows how many rows or changes it was given in a run
 * @param seconds each run's time: start-up included for a rate, and the delay itself otherwise
 * @param startUpSeconds the median time on an empty input, if this is a rate
 * @param rowsPerSecond absent for a delay, and for runs that took no longer than the start-up
 * @param usage what each process used in the middle run, if this is a rate
 */
public record Result(
    String workload,
    Contender tool,
    long rows,
    List<Double> seconds,
    double medianSeconds,
    @Nullable Double startUpSeconds,
    @Nullable Double rowsPerSecond,
    Map<String, Usage> usage,
    List<String> notes) {

  public static Result ofDelay(
      String workload, Contender tool, long rows, List<Double> seconds, List<String> notes) {
    return new Result(workload, tool, rows, seconds, median(seconds), null, null, Map.of(), notes);
  }

  public static double median(List<Double> values) {
    List<Double> sorted = values.stream().sorted().toList();
    return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
  }
}
