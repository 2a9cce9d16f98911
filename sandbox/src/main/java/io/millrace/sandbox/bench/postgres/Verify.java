package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Run;
import io.millrace.sandbox.bench.method.Throughput;
import java.util.List;
import java.util.Map;

/**
 * {@code millrace verify} on the table of a load, just after that load and with the job running.
 */
final class Verify extends Throughput {
  private final Layout layout;
  private final Map<Long, Source> sources;

  /** The sources are those of the loads, by size. */
  Verify(String name, Layout layout, long rows, Map<Long, Source> sources) {
    super(name, rows, Map.of());
    this.layout = layout;
    this.sources = sources;
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.MILLRACE);
  }

  @Override
  protected List<Run> time(Contender contender, long rows, Bench bench) {
    Source source =
        sources.computeIfAbsent(rows, n -> new Source(bench, n / Load.EVENTS_IN_A_PROJECT, n));
    try (MillraceCopy copy = new MillraceCopy(bench, source, layout, "1s")) {
      copy.timeAndCheck();
      return bench.repeat(() -> Run.of(copy::verify));
    } finally {
      source.forgetTools();
    }
  }
}
