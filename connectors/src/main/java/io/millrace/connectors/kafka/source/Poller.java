package io.millrace.connectors.kafka.source;

import com.google.common.base.Throwables;
import com.google.common.collect.Sets;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.GroupAuthorizationException;
import org.apache.kafka.common.errors.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Owns a consumer, on a thread that does nothing else. */
final class Poller implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Poller.class);
  private static final Duration POLL = Duration.ofMillis(100);
  private static final Duration CLOSING = Duration.ofSeconds(2);

  private final KafkaConsumer<byte[], byte[]> consumer;
  private final GroupOffsets group;
  private final GapRule gaps;
  private final @Nullable Idleness idleness;

  /** Partitions whose position is yet to be reported, though they may never give a record. */
  private final Set<TopicPartition> unreported = new HashSet<>();

  private Map<TopicPartition, OffsetAndMetadata> committed = Map.of();
  private Idleness.Report report = Idleness.Report.NONE;
  private boolean groupDenied;

  /** Decides on partitions whose next offsets Kafka does not hold. */
  interface GapRule {
    /** Returns where they go on. One that is left out is read no further. */
    Map<TopicPartition, Long> resume(
        Map<TopicPartition, Long> needed, Map<TopicPartition, Long> beginnings);
  }

  Poller(
      KafkaConsumer<byte[], byte[]> consumer,
      GroupOffsets group,
      GapRule gaps,
      @Nullable Idleness idleness) {
    this.consumer = consumer;
    this.group = group;
    this.gaps = gaps;
    this.idleness = idleness;
  }

  /** Reads these partitions too, each from its offset. */
  void add(Map<TopicPartition, Long> starts) {
    consumer.assign(Set.copyOf(Sets.union(consumer.assignment(), starts.keySet())));
    starts.forEach((partition, offset) -> {
      if (offset == KafkaPartitionSplit.EARLIEST_OFFSET) {
        consumer.seekToBeginning(List.of(partition));
      } else {
        consumer.seek(partition, offset);
      }
    });
    unreported.addAll(starts.keySet());
  }

  /** Reads these partitions alone, each from its offset. */
  void replace(Map<TopicPartition, Long> starts) {
    consumer.assign(starts.keySet());
    consumer.resume(starts.keySet());
    unreported.clear();
    add(starts);
  }

  /** What it gives has no positions if nothing has happened. */
  Fetched poll() {
    commit();
    ConsumerRecords<byte[], byte[]> records = records();
    Map<TopicPartition, Long> positions = new HashMap<>();
    records.nextOffsets().forEach((partition, next) -> positions.put(partition, next.offset()));
    // An interceptor among the user's properties may hand on records without their next offsets.
    for (TopicPartition partition : records.partitions()) {
      positions.computeIfAbsent(partition, consumer::position);
    }
    findUnreported(positions);
    if (idleness != null) {
      Idleness.Report before = report;
      report = idleness.after(positions);
      unreported.addAll(
          report.partitions() == before.partitions()
              ? Sets.symmetricDifference(report.idle(), before.idle())
              : consumer.assignment());
      unreported.retainAll(consumer.assignment());
      findUnreported(positions);
    }
    group.setLag(
        consumer.assignment().stream().mapToLong(it -> consumer.currentLag(it).orElse(0)).sum());
    return new Fetched(records, positions, report);
  }

  private void findUnreported(Map<TopicPartition, Long> positions) {
    unreported.forEach(partition -> positions.computeIfAbsent(partition, this::positionIfKnown));
    unreported.removeAll(positions.keySet());
  }

  private ConsumerRecords<byte[], byte[]> records() {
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
      consumer.pause(Sets.difference(e.partitions(), resumed.keySet()));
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
    Map<TopicPartition, OffsetAndMetadata> offsets = group.takeCompleted();
    if (groupDenied || offsets.isEmpty() || offsets.equals(committed)) {
      return;
    }
    despiteDenial(
        () -> consumer.commitAsync(offsets, (unused, failure) -> answered(offsets, failure)));
  }

  private void answered(
      Map<TopicPartition, OffsetAndMetadata> offsets, @Nullable Exception failure) {
    if (failure == null) {
      committed = offsets;
    } else if (!noteDenial(failure)) {
      LOG.warn(
          "The consumer group {} could not be told its offsets: {}",
          consumer.groupMetadata().groupId(),
          failure.getMessage());
    }
  }

  /** The consumer throws a denial from whichever later call looks for the group. */
  private void despiteDenial(Runnable call) {
    try {
      call.run();
    } catch (KafkaException e) {
      if (!noteDenial(e)) {
        throw e;
      }
    }
  }

  /** Returns whether the failure is for want of the group's ACL. */
  private boolean noteDenial(Exception failure) {
    if (!(Throwables.getRootCause(failure) instanceof GroupAuthorizationException denial)) {
      return false;
    }
    if (!groupDenied) {
      LOG.warn(
          "Kafka denies the consumer group {}, so lag tools get no offsets. Grant Read on it, as `millrace plan` shows, and restart the job.",
          denial.groupId());
    }
    groupDenied = true;
    return true;
  }

  @Override
  public void close() {
    try {
      commit();
    } finally {
      despiteDenial(() -> consumer.close(CloseOptions.timeout(CLOSING)));
    }
  }
}
