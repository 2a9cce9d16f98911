package io.millrace.sandbox.bench.stock;

import java.util.Map;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;

/** The jobs that are built from Flink's stock connectors. All deliver at least once. */
public enum StockJob {
  MIRROR,
  PATHS,
  APPEND,
  DEDUP,
  UPSERT;

  void addTo(StreamExecutionEnvironment flink, Map<String, String> env) {
    switch (this) {
      case MIRROR -> EventsJob.MIRROR.addTo(flink, env);
      case PATHS -> EventsJob.PATHS.addTo(flink, env);
      case APPEND -> ClicksJob.addTo(flink, env, clicks -> clicks);
      case DEDUP -> ClicksJob.addTo(flink, env, KeepWinners::first);
      case UPSERT -> ClicksJob.addTo(flink, env, KeepWinners::highestRevision);
    }
  }
}
