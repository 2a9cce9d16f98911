package io.millrace.sandbox.bench.kafka;

import io.millrace.sandbox.bench.method.Bench;
import io.millrace.sandbox.bench.stock.StockJob;

/** {@link StockJob}, in a JVM of its own. */
final class StockIngest extends Ingest {
  StockIngest(Bench bench, Topic topic, Mode mode) {
    super("stock", bench, topic, mode);
  }

  @Override
  protected void prepare() {
    createClicks(target, mode);
  }

  @Override
  protected void run() {
    startStock(StockJob.valueOf(mode.name()), topic.env())
        .await("storing every click", Bench.PATIENCE, POLL, this::isTailReadable);
  }
}
