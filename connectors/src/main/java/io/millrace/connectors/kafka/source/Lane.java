package io.millrace.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import com.google.common.util.concurrent.Uninterruptibles;
import io.millrace.connectors.kafka.server.Partitions;
import io.millrace.connectors.row.Refusal;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A consumer on a thread of its own, for the partitions of any number of tables, which may change.
 * A gap stops only its partition, so that the other tables go on.
 */
public final class Lane implements AutoCloseable {
  private static final Logger LOG = LoggerFactory.getLogger(Lane.class);

  /** Compared by identity: what was polled under another is stale. */
  private static final class Assignment {
    final Map<TopicPartition, String> tables;
    final Map<TopicPartition, Long> starts;

    Assignment(Map<TopicPartition, String> tables, Map<TopicPartition, Long> starts) {
      this.tables = Map.copyOf(tables);
      this.starts = Map.copyOf(starts);
    }
  }

  private record Polled(Assignment under, Fetched fetched) {}

  private final GroupOffsets group = new GroupOffsets();
  private final BlockingQueue<Polled> polls = new ArrayBlockingQueue<>(2);
  private final Map<String, Map<String, Long>> acceptedGaps;
  private final Runnable arrived;
  private final Thread thread;
  private volatile Assignment wanted = new Assignment(Map.of(), Map.of());
  private volatile @Nullable Throwable failure;
  private Assignment current = wanted;

  /** The consumer is made when there is first something to read. */
  public Lane(
      Supplier<KafkaConsumer<byte[], byte[]>> consumers,
      Map<String, Map<String, Long>> acceptedGaps,
      Runnable arrived) {
    this.acceptedGaps = acceptedGaps;
    this.arrived = arrived;
    this.thread = new Thread(() -> run(consumers), "millrace-lane");
    thread.setDaemon(true);
  }

  public GroupOffsets group() {
    return group;
  }

  /** The table of each partition that it reads. */
  public Map<TopicPartition, String> tables() {
    return wanted.tables;
  }

  /** Reads these partitions alone, from these offsets. What it has polled before is dropped. */
  public void assign(Map<TopicPartition, String> tables, Map<TopicPartition, Long> starts) {
    wanted = new Assignment(tables, starts);
    if (thread.getState() == Thread.State.NEW) {
      thread.start();
    }
  }

  /** The next poll, if one has arrived. */
  public @Nullable Fetched next() throws IOException {
    if (failure != null) {
      throw new IOException("Reading Kafka failed", failure);
    }
    Polled polled = polls.poll();
    while (polled != null && polled.under() != wanted) {
      polled = polls.poll();
    }
    return polled == null ? null : polled.fetched();
  }

  private void run(Supplier<KafkaConsumer<byte[], byte[]>> consumers) {
    try {
      KafkaConsumer<byte[], byte[]> consumer = consumers.get();
      try (Poller poller =
          new Poller(consumer, group, this::resume, new Idleness(consumer, List.of()))) {
        pollUntilInterrupted(poller);
      }
    } catch (Throwable e) {
      failure = e;
      arrived.run();
    }
  }

  private void pollUntilInterrupted(Poller poller) {
    try {
      while (!Thread.interrupted()) {
        if (current != wanted) {
          current = wanted;
          poller.replace(current.starts);
        }
        Fetched fetched = poller.poll();
        if (!fetched.positions().isEmpty()) {
          polls.put(new Polled(current, fetched));
          arrived.run();
        }
      }
    } catch (InterruptedException | InterruptException e) {
      // An interrupted thread could not close its consumer in good order.
      var unused = Thread.interrupted();
    }
  }

  private Map<TopicPartition, Long> resume(
      Map<TopicPartition, Long> needed, Map<TopicPartition, Long> beginnings) {
    Map<TopicPartition, Long> resumed = new HashMap<>();
    needed.forEach((partition, offset) -> {
      String table = requireNonNull(current.tables.get(partition));
      try {
        resumed.putAll(
            new Gaps(table, acceptedGaps.getOrDefault(table, Map.of()))
                .resume(
                    Map.of(partition, offset),
                    Map.of(partition, beginnings.getOrDefault(partition, 0L))));
      } catch (Refusal e) {
        LOG.error("{} is not read: {}", Partitions.nameOf(partition), e.getMessage());
      }
    });
    return resumed;
  }

  @Override
  public void close() {
    thread.interrupt();
    Uninterruptibles.joinUninterruptibly(thread);
  }
}
