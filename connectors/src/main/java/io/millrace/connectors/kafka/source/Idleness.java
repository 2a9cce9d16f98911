package io.millrace.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Tells which partitions need not hold back the expiry of keys: those that are read to their end,
 * and have never had a record or have had none for a long time. It runs on the fetcher's thread.
 */
public final class Idleness {
  private static final long QUIET_NANOS = TimeUnit.MINUTES.toNanos(10);
  private static final long RECOUNT_NANOS = TimeUnit.SECONDS.toNanos(5);
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  private final KafkaConsumer<?, ?> consumer;
  private final List<String> topics;
  private final Map<TopicPartition, Long> movedAt = new HashMap<>();
  private final Map<TopicPartition, Long> reached = new HashMap<>();
  private long countedAt = System.nanoTime() - RECOUNT_NANOS;
  private int partitions = Integer.MAX_VALUE;

  /**
   * What one reader knows.
   *
   * @param partitions how many the table's topics have, those of other readers included
   */
  public record Report(Set<TopicPartition> idle, int partitions) {
    public static final Report NONE = new Report(Set.of(), Integer.MAX_VALUE);
  }

  Idleness(KafkaConsumer<?, ?> consumer, List<String> topics) {
    this.consumer = consumer;
    this.topics = topics;
  }

  /** Takes the positions that a poll changed. */
  Report after(Map<TopicPartition, Long> positions) {
    long now = System.nanoTime();
    positions.forEach((partition, position) -> {
      if (!position.equals(reached.put(partition, position))) {
        movedAt.put(partition, now);
      }
    });
    if (now - countedAt >= RECOUNT_NANOS) {
      countedAt = now;
      recount();
    }
    reached.keySet().retainAll(consumer.assignment());
    Set<TopicPartition> idle = new HashSet<>();
    reached.forEach((partition, position) -> {
      boolean quiet = position == 0 || now - requireNonNull(movedAt.get(partition)) > QUIET_NANOS;
      if (quiet && consumer.currentLag(partition).orElse(1) == 0) {
        idle.add(partition);
      }
    });
    return new Report(idle, partitions);
  }

  private void recount() {
    try {
      partitions =
          topics.stream().mapToInt(it -> consumer.partitionsFor(it, PATIENCE).size()).sum();
    } catch (TimeoutException e) {
      partitions = Integer.MAX_VALUE;
    }
  }
}
