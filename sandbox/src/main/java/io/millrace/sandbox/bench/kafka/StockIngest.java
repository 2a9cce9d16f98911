package io.millrace.sandbox.bench.kafka;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.stock.StockJob;
import io.millrace.sandbox.bench.stock.StockLauncher;
import io.millrace.sandbox.servers.ChildProcess;
import java.nio.file.Path;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** {@link StockJob}, in a JVM of its own. */
final class StockIngest extends Ingest {
  private final Path dir;
  private @Nullable ChildProcess job;

  StockIngest(Bench bench, Topic topic, Mode mode) {
    super("stock", bench, topic, mode);
    dir = bench.newFolder(target.name());
  }

  @Override
  void prepare() {
    createClicks();
  }

  @Override
  void run() {
    Path log = bench.logs().resolve(target.name() + ".log");
    job = StockLauncher.start(StockJob.valueOf(mode.name()), topic.env(), target, dir, log);
    job.await("storing every click", Bench.PATIENCE, POLL, this::isTailReadable);
  }

  @Override
  void end() {
    if (job != null) {
      job.close();
    }
    FileUtils.deleteDirectoryQuietly(dir.toFile());
  }
}
