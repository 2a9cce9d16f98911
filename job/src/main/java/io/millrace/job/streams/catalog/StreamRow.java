package io.millrace.job.streams.catalog;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/**
 * What ClickHouse is told of a stream. Times are seconds since 1970.
 *
 * @param vouched by topic, the time up to which canaries vouch for all its partitions
 */
public record StreamRow(EventStream stream, long period, Map<String, Long> vouched) {

  /** When the first judged period begins, or 0 if the stream is not judged. */
  public long firstPeriod() {
    return startOf(TimeUnit.MILLISECONDS.toSeconds(stream.judgedSince()));
  }

  /** When the first period begins that is not complete. */
  public long completeUntil() {
    long least = vouched.values().stream().min(Long::compare).orElse(0L);
    return Math.max(firstPeriod(), startOf(least));
  }

  private long startOf(long time) {
    return time - time % period;
  }

  StreamRow unvouched() {
    return new StreamRow(stream, period, Maps.toMap(stream.topics(), topic -> 0L));
  }

  /**
   * The row for the stream's next definition. With another period, all is judged and counted again.
   */
  public StreamRow redefined(EventStream next, long newPeriod) {
    Map<String, Long> kept = new TreeMap<>();
    for (String topic : next.topics()) {
      kept.put(topic, newPeriod == period ? vouched.getOrDefault(topic, 0L) : 0L);
    }
    return new StreamRow(next, newPeriod, kept);
  }
}
