package io.millrace.job.streams.source;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.flink.metrics.MetricGroup;

/**
 * The metrics of the enumerator. A reader has them, since a new enumerator could not renew its own.
 */
final class StreamGauges {
  private final MetricGroup metrics;
  private final long period;
  private final Set<String> tables = new HashSet<>();
  private volatile StreamEvents.Standing standing = new StreamEvents.Standing(0, 0, Map.of());
  private boolean shown;

  StreamGauges(MetricGroup metrics, Duration period) {
    this.metrics = metrics;
    this.period = period.toSeconds();
  }

  void show(StreamEvents.Standing next) {
    standing = next;
    if (!shown) {
      shown = true;
      metrics.gauge("streams", () -> standing.streams());
      metrics.gauge("streamProblems", () -> standing.problems());
    }
    for (String table : next.completeUntil().keySet()) {
      if (tables.add(table)) {
        MetricGroup own = metrics.addGroup("table", table);
        own.gauge("completeUntil", () -> standing.completeUntil().getOrDefault(table, 0L));
        own.gauge("latePeriods", () -> latePeriods(table));
      }
    }
  }

  /** It follows the clock, and so rises also while ClickHouse is away. */
  private long latePeriods(String table) {
    long now = Instant.now().getEpochSecond();
    return Math.max(0, (now - standing.completeUntil().getOrDefault(table, now)) / period - 1);
  }
}
