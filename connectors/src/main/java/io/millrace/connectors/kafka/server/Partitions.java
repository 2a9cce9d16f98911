package io.millrace.connectors.kafka.server;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;

/** Finds partitions and their offsets, and names them as the ledger does. */
public final class Partitions {
  private Partitions() {}

  /** A partition's name in a table's marks. No topic has a slash in its name. */
  public static String nameOf(TopicPartition partition) {
    return partition.topic() + "/" + partition.partition();
  }

  /** A table's positions, as the dead-letter table's marks have them beside other tables'. */
  public static Map<String, Long> forDeadLetters(String table, Map<String, Long> positions) {
    Map<String, Long> renamed = new HashMap<>();
    positions.forEach((partition, offset) -> renamed.put(forDeadLetters(table, partition), offset));
    return renamed;
  }

  /** The name that one of them has there. */
  public static String forDeadLetters(String table, String position) {
    return table + "/" + position;
  }

  /** The names of all topics, but for Kafka's own. */
  public static Set<String> topics(Admin admin) {
    return await(admin.listTopics().names());
  }

  /** The partitions of those topics that exist. */
  public static Set<TopicPartition> of(Admin admin, Collection<String> topics) {
    Set<TopicPartition> partitions = new HashSet<>();
    for (KafkaFuture<TopicDescription> answer :
        admin.describeTopics(Set.copyOf(topics)).topicNameValues().values()) {
      partitions.addAll(partitionsIn(answer));
    }
    return partitions;
  }

  private static List<TopicPartition> partitionsIn(KafkaFuture<TopicDescription> answer) {
    try {
      TopicDescription topic = await(answer);
      return topic.partitions().stream()
          .map(it -> new TopicPartition(topic.name(), it.partition()))
          .toList();
    } catch (UnknownTopicOrPartitionException e) {
      return List.of();
    }
  }

  static Map<TopicPartition, Long> offsets(
      Admin admin, Set<TopicPartition> partitions, OffsetSpec which) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    await(
            admin
                .listOffsets(
                    partitions.stream().collect(Collectors.toMap(it -> it, unused -> which)))
                .all())
        .forEach((partition, info) -> offsets.put(partition, info.offset()));
    return offsets;
  }

  static <T> T await(KafkaFuture<T> answer) {
    try {
      return answer.get();
    } catch (InterruptedException e) {
      throw new InterruptException(e);
    } catch (ExecutionException e) {
      throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e);
    }
  }
}
