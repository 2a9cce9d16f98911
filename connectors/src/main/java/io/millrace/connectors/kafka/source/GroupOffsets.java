package io.millrace.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

/** What a reader and its consumer's thread tell each other for lag tools, beside the records. */
public final class GroupOffsets {
  private final NavigableMap<Long, Map<TopicPartition, OffsetAndMetadata>> uncommitted =
      new TreeMap<>();
  private final AtomicReference<Map<TopicPartition, OffsetAndMetadata>> toCommit =
      new AtomicReference<>(Map.of());
  private volatile long lag;

  public void snapshot(long checkpoint, Map<TopicPartition, Long> positions) {
    Map<TopicPartition, OffsetAndMetadata> offsets = new HashMap<>();
    positions.forEach((partition, offset) -> {
      if (offset >= 0) {
        offsets.put(partition, new OffsetAndMetadata(offset));
      }
    });
    uncommitted.put(checkpoint, offsets);
  }

  public void completed(long checkpoint) {
    Map<TopicPartition, OffsetAndMetadata> offsets = uncommitted.get(checkpoint);
    if (offsets != null) {
      toCommit.set(offsets);
    }
    uncommitted.headMap(checkpoint, true).clear();
  }

  public void aborted(long checkpoint) {
    uncommitted.remove(checkpoint);
  }

  /** How many records the consumer has yet to fetch. */
  public long lag() {
    return lag;
  }

  void setLag(long records) {
    lag = records;
  }

  Map<TopicPartition, OffsetAndMetadata> takeCompleted() {
    return requireNonNull(toCommit.getAndSet(Map.of()));
  }
}
