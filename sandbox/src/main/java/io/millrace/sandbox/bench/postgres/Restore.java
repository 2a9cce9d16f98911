package io.millrace.sandbox.bench.postgres;

import com.google.common.collect.Maps;
import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.method.Contender;
import io.millrace.sandbox.bench.method.Result;
import io.millrace.sandbox.bench.method.Workload;
import java.io.File;
import java.util.List;
import java.util.Map;

/** From a restart after a crash until the job is caught up, with a hierarchy of GitLab's size. */
final class Restore implements Workload {
  private static final int NODES = 66_780_000;

  @Override
  public String name() {
    return "restore";
  }

  @Override
  public boolean isOptional() {
    return true;
  }

  @Override
  public List<Contender> contenders() {
    return List.of(Contender.MILLRACE);
  }

  @Override
  public Result measure(Contender contender, Bench bench) {
    long nodes = bench.scaled(NODES);
    try (var source = new Source(bench, 1_000, 100_000);
        var tool = new MillraceCopy(bench, source, Layout.PATHS, "1s")) {
      source.write("call add_nodes(" + nodes + ")");
      double load = tool.timeAndCheck().seconds();
      List<Double> seconds =
          bench.repeat(() -> {
            tool.kill();
            return Bench.secondsOf(tool::run);
          });
      Map<File, Long> before = tool.checkpointFiles();
      source
          .database()
          .execute(
              "select transfer(id, 1) from namespaces where type = 'Project' order by id limit 1");
      source.changed();
      tool.awaitCaughtUp();
      Map<File, Long> after = tool.checkpointFiles();
      tool.check();
      String note =
          "loaded in %.0f s; the state is %,d kB, of which %,d kB are new after a transfer"
              .formatted(
                  load,
                  kilobytes(after),
                  kilobytes(Maps.difference(after, before).entriesOnlyOnLeft()));
      return Result.ofDelay(name(), contender, nodes, seconds, List.of(note));
    }
  }

  private static long kilobytes(Map<File, Long> files) {
    return files.values().stream().mapToLong(Long::longValue).sum() >> 10;
  }
}
