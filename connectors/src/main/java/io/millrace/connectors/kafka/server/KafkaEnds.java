package io.millrace.connectors.kafka.server;

import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Refusal;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/**
 * Asks Kafka where the partitions of some feeds begin and end. Each call makes a connection, and
 * throws a {@link Refusal} if Kafka does not answer it.
 */
public final class KafkaEnds {

  private KafkaEnds() {}

  /**
   * The positions that each table's marks reach once all that Kafka now holds is stored. The result
   * has each table that is given with its topics, even if it has no position to reach, and the
   * dead-letter table.
   *
   * <p>An end counts the records of open transactions, so it is reached when they have ended. The
   * last stable offset would miss a transaction whose markers follow its commit by a moment.
   */
  public static Map<String, Map<String, Long>> toWaitFor(
      KafkaServer server, Map<String, List<String>> tables) {
    Map<String, Map<String, Long>> byTable = new HashMap<>();
    Map<TopicPartition, Long> ends =
        offsets(
            server, tables.values().stream().flatMap(List::stream).toList(), OffsetSpec.latest());
    tables.forEach((table, topics) -> {
      Map<String, Long> positions = positionsOf(topics, ends);
      byTable.put(table, positions);
      byTable
          .computeIfAbsent(DeadLetters.NAME, unused -> new HashMap<>())
          .putAll(Partitions.forDeadLetters(table, positions));
    });
    return byTable;
  }

  /** The oldest offset of each partition that has lost records. This is what accepts a gap. */
  public static Map<String, Long> beginnings(KafkaServer server, List<String> topics) {
    return positionsOf(topics, offsets(server, topics, OffsetSpec.earliest()));
  }

  private static Map<String, Long> positionsOf(
      List<String> topics, Map<TopicPartition, Long> offsets) {
    Map<String, Long> positions = new HashMap<>();
    offsets.forEach((partition, offset) -> {
      if (offset > 0 && topics.contains(partition.topic())) {
        positions.put(Partitions.nameOf(partition), offset);
      }
    });
    return positions;
  }

  static Map<TopicPartition, Long> offsets(
      KafkaServer server, List<String> topics, OffsetSpec which) {
    return server.ask(admin -> Partitions.offsets(admin, Partitions.of(admin, topics), which));
  }
}
