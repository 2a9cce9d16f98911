package io.millrace.connectors.kafka.source;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.feed.Start;
import io.millrace.connectors.kafka.server.Partitions;
import java.util.Collection;
import java.util.Map;
import java.util.Set;
import org.apache.flink.connector.kafka.source.enumerator.initializer.OffsetsInitializer;
import org.apache.flink.connector.kafka.source.enumerator.subscriber.KafkaSubscriber;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.clients.consumer.OffsetResetStrategy;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RetriableException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Tells the enumerator which partitions there are, and where the first ones start.
 *
 * <p>The enumerator applies {@code start} to the first partitions that it ever finds. If it once
 * found none, they are newer than the table, and must be read whole.
 */
@SuppressWarnings("deprecation") // Flink's interface has Kafka's OffsetResetStrategy in it.
final class Discovery implements KafkaSubscriber, OffsetsInitializer {
  private static final long serialVersionUID = 1L;
  private static final Logger LOG = LoggerFactory.getLogger(Discovery.class);

  private final KafkaFeed feed;
  private volatile boolean foundNone;
  private Set<TopicPartition> known = Set.of();

  Discovery(KafkaFeed feed) {
    this.feed = feed;
  }

  boolean foundNone() {
    return foundNone;
  }

  /** An outage does not fail the job: its other tables go on. */
  @Override
  public Set<TopicPartition> getSubscribedTopicPartitions(AdminClient admin) {
    try {
      known = Partitions.of(admin, feed.topics());
      if (known.isEmpty() && !foundNone) {
        foundNone = true;
        LOG.warn(
            "Table {} waits for its topics {}, which do not exist.", feed.name(), feed.topics());
      }
    } catch (RetriableException e) {
      LOG.warn(
          "Table {} cannot list its partitions, and will try again: {}",
          feed.name(),
          e.getMessage());
    }
    return known;
  }

  @Override
  public Map<TopicPartition, Long> getPartitionOffsets(
      Collection<TopicPartition> partitions, PartitionOffsetsRetriever retriever) {
    return start().getPartitionOffsets(partitions, retriever);
  }

  private OffsetsInitializer start() {
    if (feed.start() instanceof Start.At at) {
      return OffsetsInitializer.timestamp(Math.max(0, at.time().toEpochMilli()));
    }
    return feed.start() instanceof Start.Latest && !foundNone
        ? OffsetsInitializer.latest()
        : OffsetsInitializer.earliest();
  }

  @Override
  public OffsetResetStrategy getAutoOffsetResetStrategy() {
    return OffsetResetStrategy.NONE;
  }
}
