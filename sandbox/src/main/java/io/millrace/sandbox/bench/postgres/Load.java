package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Run;
import io.millrace.sandbox.bench.method.Throughput;
import java.util.List;
import java.util.Map;

/** The first copy of a table that is at rest, with a project for every 200 events. */
final class Load extends Throughput {
  static final int EVENTS_IN_A_PROJECT = 200;

  private final Layout layout;
  private final Map<Long, Source> sources;

  /** A load changes nothing, so all loads share their sources, which are kept by size. */
  Load(
      String name,
      Layout layout,
      long rows,
      Map<Contender, Integer> percents,
      Map<Long, Source> sources) {
    super(name, rows, percents);
    this.layout = layout;
    this.sources = sources;
  }

  @Override
  protected List<Run> time(Contender contender, long rows, Bench bench) {
    Source source =
        sources.computeIfAbsent(rows, n -> new Source(bench, n / EVENTS_IN_A_PROJECT, n));
    return time(contender, bench, source, layout);
  }

  static List<Run> time(Contender contender, Bench bench, Source source, Layout layout) {
    // Reading it whole also gives the first tool as warm a cache as the last.
    layout.tables().forEach(source::checksum);
    try {
      return bench.repeat(() -> {
        try (Copy copy = copy(contender, bench, source, layout)) {
          return copy.timeAndCheck();
        } finally {
          source.forgetTools();
        }
      });
    } finally {
      source.dropReadyBlocks();
    }
  }

  private static Copy copy(Contender contender, Bench bench, Source source, Layout layout) {
    if (contender == Contender.LIMIT) {
      return new LoadLimit(bench, source, layout);
    }
    if (contender == Contender.PEER && layout == Layout.PATHS) {
      return new ViewsCopy(bench, source);
    }
    return Replicator.of(contender, bench, source, layout);
  }
}
