package io.millrace.sandbox.bench.method;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** A workload whose result is a rate: rows over the median time, less that on an empty input. */
public abstract class Throughput implements Workload {
  private static final int STEADY_SECONDS = 10;

  private final String name;
  private final long fullRows;
  private final Map<Contender, Integer> percents;

  /**
   * @param fullRows the size of the input at scale 1
   * @param percents the share of it for each contender that would take too long over all of it
   */
  protected Throughput(String name, long fullRows, Map<Contender, Integer> percents) {
    this.name = name;
    this.fullRows = fullRows;
    this.percents = percents;
  }

  /** The seconds from starting a tool until all is readable, for a copy that proved right. */
  protected abstract double time(Contender contender, long rows, Bench bench);

  /** What a reader should know about a contender's figure. */
  protected List<String> notes(Contender contender) {
    return List.of();
  }

  /** An input is a whole number of these. */
  protected long rowsPerStep() {
    return 1;
  }

  @Override
  public final String name() {
    return name;
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.values());
  }

  @Override
  public final Result measure(Contender contender, Bench bench) {
    int percent = percents.getOrDefault(contender, 100);
    long rows = rowsPerStep() * bench.scaled(fullRows * percent / 100 / rowsPerStep());
    double startUp = Result.median(bench.repeat(() -> time(contender, 0, bench)));
    List<Double> seconds = bench.repeat(() -> time(contender, rows, bench));
    double median = Result.median(seconds);
    List<String> notes = new ArrayList<>(notes(contender));
    if (percent != 100) {
      notes.add("given " + percent + "% of the data");
    }
    if (median - startUp < STEADY_SECONDS) {
      notes.add("under " + STEADY_SECONDS + " s: raise --scale");
    }
    Double rate = median > startUp ? rows / (median - startUp) : null;
    return new Result(name, contender, rows, seconds, median, startUp, rate, notes);
  }
}
