package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Run;
import io.millrace.sandbox.bench.method.Throughput;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The first copy of data in another shape than the one that Millrace was tuned on. */
final class ShapedLoad extends Throughput {
  private final Layout layout;
  private final Map<Long, Source> sources = new HashMap<>();

  ShapedLoad(String name, Layout layout, long rows) {
    super(name, rows, Map.of());
    this.layout = layout;
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.MILLRACE, Contender.PEER);
  }

  @Override
  protected List<Run> time(Contender contender, long rows, Bench bench) {
    return Load.time(
        contender, bench, sources.computeIfAbsent(rows, _ -> fill(bench, rows)), layout);
  }

  private Source fill(Bench bench, long rows) {
    Source source =
        new Source(bench, layout == Layout.PATHS ? rows / Load.EVENTS_IN_A_PROJECT : 0, 0);
    source.write("call fill_%s(%s)".formatted(layout.name(), rows + Source.TAIL));
    return source;
  }
}
