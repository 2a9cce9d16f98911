package io.millrace.sandbox.bench.method;

import java.util.ArrayList;
import java.util.Comparator;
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

  /**
   * For each run, the seconds from starting a tool until all is readable. Every copy is checked.
   */
  protected abstract List<Run> time(Contender contender, long rows, Bench bench);

  /**
   * All that a time depends on. Workloads that give equal records here share one measurement, as
   * those do that differ only in what an empty input lacks.
   */
  protected Record conditions(Contender contender, long rows) {
    return new Conditions(name, contender, rows);
  }

  private record Conditions(String workload, Contender contender, long rows) {}

  /** The share of the data that a contender is given. */
  protected final int percent(Contender contender) {
    return percents.getOrDefault(contender, 100);
  }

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
    int percent = percent(contender);
    long rows = rowsPerStep() * bench.scaled(fullRows * percent / 100 / rowsPerStep());
    double startUp = Result.median(seconds(timeOnce(contender, 0, bench)));
    List<Run> runs = timeOnce(contender, rows, bench);
    List<Double> seconds = seconds(runs);
    double median = Result.median(seconds);
    List<String> notes = new ArrayList<>(notes(contender));
    if (percent != 100) {
      notes.add("given " + percent + "% of the data");
    }
    if (median - startUp < STEADY_SECONDS) {
      notes.add("under " + STEADY_SECONDS + " s: raise --scale");
    }
    Double rate = median > startUp ? rows / (median - startUp) : null;
    Run middle =
        runs.stream()
            .sorted(Comparator.comparingDouble(Run::seconds))
            .toList()
            .get(runs.size() / 2);
    return new Result(name, contender, rows, seconds, median, startUp, rate, middle.usage(), notes);
  }

  private static List<Double> seconds(List<Run> runs) {
    return runs.stream().map(Run::seconds).toList();
  }

  private List<Run> timeOnce(Contender contender, long rows, Bench bench) {
    return bench
        .measured()
        .computeIfAbsent(conditions(contender, rows), _ -> time(contender, rows, bench));
  }
}
