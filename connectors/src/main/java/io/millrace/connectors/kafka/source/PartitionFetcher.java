package io.millrace.connectors.kafka.source;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaClients;
import java.util.stream.Collectors;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.KafkaConsumer;

/** Polls a subtask's partitions of one table, on Flink's fetcher thread. */
final class PartitionFetcher implements SplitReader<Fetched, KafkaPartitionSplit> {
  private final KafkaFeed feed;
  private final Poller poller;

  PartitionFetcher(TableSource.Settings settings, int subtask, GroupOffsets group) {
    feed = settings.feed();
    KafkaConsumer<byte[], byte[]> consumer =
        KafkaClients.consumer(settings.server(), settings.pipeline(), feed.name(), subtask);
    boolean expires = feed.layout().ruleOrPlain().ttlMillis() != null;
    poller =
        new Poller(
            consumer,
            group,
            new Gaps(feed.name(), settings.acceptedGaps())::resume,
            expires ? new Idleness(consumer, feed.topics()) : null);
  }

  /** A topic that the table no longer names keeps its offsets in state, in case it comes back. */
  @Override
  public void handleSplitsChanges(SplitsChange<KafkaPartitionSplit> change) {
    poller.add(
        change.splits().stream()
            .filter(split -> feed.topics().contains(split.getTopic()))
            .collect(
                Collectors.toMap(
                    KafkaPartitionSplit::getTopicPartition,
                    KafkaPartitionSplit::getStartingOffset)));
  }

  @Override
  public RecordsWithSplitIds<Fetched> fetch() {
    Fetched fetched = poller.poll();
    // A poll travels whole, under any one of its splits, so that its rows share a batch.
    RecordsBySplits.Builder<Fetched> batch = new RecordsBySplits.Builder<>();
    fetched.positions().keySet().stream()
        .findAny()
        .ifPresent(any -> batch.add(KafkaPartitionSplit.toSplitId(any), fetched));
    return batch.build();
  }

  /** A poll is short, and waking the consumer could make it drop what it has just returned. */
  @Override
  public void wakeUp() {}

  @Override
  public void close() {
    poller.close();
  }
}
