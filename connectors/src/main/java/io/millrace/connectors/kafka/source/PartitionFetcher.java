package io.millrace.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaClients;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.connector.base.source.reader.RecordsBySplits;
import org.apache.flink.connector.base.source.reader.RecordsWithSplitIds;
import org.apache.flink.connector.base.source.reader.splitreader.SplitReader;
import org.apache.flink.connector.base.source.reader.splitreader.SplitsChange;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns a subtask's consumer, on the fetcher's thread. */
final class PartitionFetcher implements SplitReader<Fetched, KafkaPartitionSplit> {
  private static final Logger LOG = LoggerFactory.getLogger(PartitionFetcher.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration CLOSING = Duration.ofSeconds(2);

  /** What the task's thread and the fetcher's tell each other, beside the records. */
  record Shared(AtomicReference<Map<TopicPartition, OffsetAndMetadata>> toCommit, AtomicLong lag) {
    Shared() {
      this(new AtomicReference<>(Map.of()), new AtomicLong());
    }
  }

  private final KafkaFeed feed;
  private final Shared shared;
  private final KafkaConsumer<byte[], byte[]> consumer;
  private final Gaps gaps;
  private final Idleness idleness;

  /** Partitions whose position is yet to be reported, though they may never give a record. */
  private final Set<TopicPartition> unreported = new HashSet<>();

  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
  private Idleness.Report report = Idleness.Report.NONE;

  PartitionFetcher(TableSource.Settings settings, int subtask, Shared shared) {
    this.feed = settings.feed();
    this.shared = shared;
    this.consumer =
        KafkaClients.consumer(settings.server(), settings.pipeline(), feed.name(), subtask);
    this.gaps = new Gaps(feed.name(), settings.acceptedGaps());
    this.idleness = new Idleness(consumer, feed.topics());
  }

  /** A topic that the table no longer names keeps its offsets in state, in case it comes back. */
  @Override
  public void handleSplitsChanges(SplitsChange<KafkaPartitionSplit> change) {
    List<KafkaPartitionSplit> splits =
        change.splits().stream().filter(split -> feed.topics().contains(split.getTopic())).toList();
    Set<TopicPartition> assigned = new HashSet<>(consumer.assignment());
    splits.forEach(split -> assigned.add(split.getTopicPartition()));
    consumer.assign(assigned);
    for (KafkaPartitionSplit split : splits) {
      if (split.getStartingOffset() == KafkaPartitionSplit.EARLIEST_OFFSET) {
        consumer.seekToBeginning(List.of(split.getTopicPartition()));
      } else {
        consumer.seek(split.getTopicPartition(), split.getStartingOffset());
      }
      unreported.add(split.getTopicPartition());
    }
  }

  @Override
  public RecordsWithSplitIds<Fetched> fetch() {
    commit();
    ConsumerRecords<byte[], byte[]> records = poll();
    Map<TopicPartition, Long> positions = new HashMap<>();
    records.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
    // An interceptor among the user's properties may hand on records without their next offsets.
    for (TopicPartition partition : records.partitions()) {
      positions.computeIfAbsent(partition, consumer::position);
    }
    if (feed.layout().ruleOrPlain().ttlMillis() != null) {
      judgeIdleness(positions);
    }
    for (TopicPartition partition : unreported) {
      positions.computeIfAbsent(partition, this::positionIfKnown);
    }
    unreported.removeAll(positions.keySet());
    shared
        .lag()
        .set(
            consumer.assignment().stream()
                .mapToLong(it -> consumer.currentLag(it).orElse(0))
                .sum());

    // A poll travels whole, under any one of its splits, so that its rows share a batch.
    RecordsBySplits.Builder<Fetched> batch = new RecordsBySplits.Builder<>();
    positions.keySet().stream()
        .findAny()
        .ifPresent(
            any ->
                batch.add(
                    KafkaPartitionSplit.toSplitId(any), new Fetched(records, positions, report)));
    return batch.build();
  }

  /** A change is reported with the positions of all partitions. */
  private void judgeIdleness(Map<TopicPartition, Long> moved) {
    Map<TopicPartition, Long> positions = new HashMap<>(moved);
    unreported.forEach(partition -> positions.computeIfAbsent(partition, this::positionIfKnown));
    Idleness.Report before = report;
    report = idleness.after(positions);
    if (!report.equals(before)) {
      unreported.addAll(consumer.assignment());
    }
  }

  private ConsumerRecords<byte[], byte[]> poll() {
    if (consumer.assignment().isEmpty()) {
      LockSupport.parkNanos(POLL.toNanos());
      return ConsumerRecords.empty();
    }
    try {
      return consumer.poll(POLL);
    } catch (OffsetOutOfRangeException e) {
      Map<TopicPartition, Long> resumed =
          gaps.resume(e.offsetOutOfRangePartitions(), consumer.beginningOffsets(e.partitions()));
      resumed.forEach(consumer::seek);
      unreported.addAll(resumed.keySet());
      return ConsumerRecords.empty();
    }
  }

  private @Nullable Long positionIfKnown(TopicPartition partition) {
    try {
      return consumer.position(partition, Duration.ZERO);
    } catch (TimeoutException e) {
      return null;
    }
  }

  /** These offsets serve lag tools alone, so a failure only costs a later attempt. */
  private void commit() {
    Map<TopicPartition, OffsetAndMetadata> offsets =
        requireNonNull(shared.toCommit().getAndSet(Map.of()));
    if (offsets.isEmpty() || offsets.equals(committed)) {
      return;
    }
    consumer.commitAsync(
        offsets,
        (unused, failure) -> {
          if (failure == null) {
            committed = offsets;
          } else {
            LOG.warn(
                "Table {} could not tell its consumer group its offsets: {}",
                feed.name(),
                failure.getMessage());
          }
        });
  }

  /** A poll is short, and waking the consumer could make it drop what it has just returned. */
  @Override
  public void wakeUp() {}

  @Override
  public void close() {
    try {
      commit();
    } finally {
      consumer.close(CloseOptions.timeout(CLOSING));
    }
  }
}
