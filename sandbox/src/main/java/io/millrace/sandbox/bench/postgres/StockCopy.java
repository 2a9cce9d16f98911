package io.millrace.sandbox.bench.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.stock.StockJob;
import io.millrace.sandbox.servers.ChildProcess;
import java.io.InputStream;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** {@link StockJob}, in a JVM of its own. */
final class StockCopy extends Replicator {

  private @Nullable ChildProcess job;

  StockCopy(Bench bench, Source source, Layout layout) {
    super("stock", bench, source, layout);

    createEvents();
    String tables = layout == Layout.PATHS ? "events, namespaces, projects" : "events";
    source.database().execute("create publication " + target.name() + " for table " + tables);
  }

  @Override
  void start() {
    job =
        startStock(
            layout == Layout.PATHS ? StockJob.PATHS : StockJob.MIRROR, source.database().env());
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
}
