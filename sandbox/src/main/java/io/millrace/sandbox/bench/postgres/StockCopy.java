package io.millrace.sandbox.bench.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.stock.StockJob;
import io.millrace.sandbox.bench.stock.StockLauncher;
import io.millrace.sandbox.servers.ChildProcess;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.function.BooleanSupplier;
import org.apache.flink.util.FileUtils;
import org.jspecify.annotations.Nullable;

/** {@link StockJob}, in a JVM of its own. */
final class StockCopy extends Replicator {
  private final Path dir;
  private @Nullable ChildProcess job;

  StockCopy(Bench bench, Source source, Layout layout) {
    super("stock", bench, source, layout);
    dir = bench.newFolder(target.name());
    createEvents();
    String tables = layout == Layout.PATHS ? "events, namespaces, projects" : "events";
    source.database().execute("create publication " + target.name() + " for table " + tables);
  }

  @Override
  void start() {
    Map<String, String> env = new HashMap<>(source.database().env());
    StockJob job = layout == Layout.PATHS ? StockJob.PATHS : StockJob.MIRROR;
    this.job =
        StockLauncher.start(job, env, target, dir, bench.logs().resolve(target.name() + ".log"));
  }

  @Override
  void await(String goal, BooleanSupplier reached) {
    requireNonNull(job).await(goal, Bench.PATIENCE, POLL, reached);
  }

  @Override
  void stop() {
    requireNonNull(job).feed(InputStream.nullInputStream());
    job.awaitSuccess();
  }

  @Override
  void end() {
    if (job != null) {
      job.close();
    }
    FileUtils.deleteDirectoryQuietly(dir.toFile());
  }
}
