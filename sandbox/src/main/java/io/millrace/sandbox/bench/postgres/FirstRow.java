package io.millrace.sandbox.bench.postgres;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import java.util.List;

/** From a tool's first start until the rows of a tiny table are readable. */
final class FirstRow implements Workload {
  @Override
  public String name() {
    return "first-row";
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.MILLRACE, Contender.PEER, Contender.STOCK);
  }

  @Override
  public Result measure(Contender contender, Bench bench) {
    try (var source = new Source(bench, 0, 0)) {
      List<Double> seconds = bench.repeat(() -> time(contender, bench, source));
      return Result.ofDelay(name(), contender, source.events(), seconds, List.of());
    }
  }

  private static double time(Contender contender, Bench bench, Source source) {
    try (Replicator tool = Replicator.of(contender, bench, source, Layout.MIRROR)) {
      double seconds =
          Bench.secondsOf(() -> {
            tool.start();
            tool.awaitTail();
          });
      tool.check();
      return seconds;
    } finally {
      source.forgetTools();
    }
  }
}
