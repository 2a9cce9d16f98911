package io.millrace.connectors.kafka.server;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;

/** Reads the newest records of a topic, and leaves no trace in any consumer group. */
public final class TopicSample {
  private static final int MOST_RECORDS = 1000;
  private static final long MOST_BYTES = 64 << 20;
  private static final Duration PATIENCE = Duration.ofSeconds(15);
  private static final Duration POLL = Duration.ofMillis(200);

  private TopicSample() {}

  /** Those with a value, from all partitions alike. A topic that does not exist has none. */
  public static List<ConsumerRecord<byte[], byte[]>> read(KafkaServer server, String topic) {
    try (KafkaConsumer<byte[], byte[]> consumer =
        KafkaClients.consumer(server, "millrace", "init", 0)) {
      List<TopicPartition> partitions =
          consumer
              .partitionsFor(
                  topic, Duration.ofMillis(Long.parseLong(KafkaClients.patience(server).strip())))
              .stream()
              .map(each -> new TopicPartition(topic, each.partition()))
              .toList();
      Map<TopicPartition, Long> ends = consumer.endOffsets(partitions);
      consumer.assign(partitions);
      consumer
          .beginningOffsets(partitions)
          .forEach((partition, first) ->
              consumer.seek(
                  partition,
                  Math.max(
                      first,
                      ends.getOrDefault(partition, 0L) - 2 - MOST_RECORDS / partitions.size())));
      return readUpTo(ends, consumer);
    } catch (KafkaException e) {
      throw server.explain(e);
    }
  }

  private static List<ConsumerRecord<byte[], byte[]>> readUpTo(
      Map<TopicPartition, Long> ends, KafkaConsumer<byte[], byte[]> consumer) {
    List<ConsumerRecord<byte[], byte[]>> sample = new ArrayList<>();
    long deadline = System.nanoTime() + PATIENCE.toNanos();
    long bytes = 0;
    while (bytes < MOST_BYTES
        && System.nanoTime() - deadline < 0
        && ends.entrySet().stream()
            .anyMatch(end -> consumer.position(end.getKey()) < end.getValue())) {
      for (ConsumerRecord<byte[], byte[]> record : consumer.poll(POLL)) {
        if (record.value() != null) {
          sample.add(record);
          bytes += record.value().length;
        }
      }
    }
    return sample;
  }
}
