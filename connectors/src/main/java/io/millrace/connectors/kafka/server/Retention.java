package io.millrace.connectors.kafka.server;

import com.google.common.collect.Sets;
import io.millrace.connectors.row.Refusal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.config.TopicConfig;
import org.apache.kafka.common.errors.AuthorizationException;

/** Asks Kafka whether records that were read once can be read again. */
public final class Retention {
  private Retention() {}

  /**
   * What Kafka no longer holds between two sets of a table's positions, in words. Positions that
   * are not a partition's are ignored, and one that is absent stands for 0.
   */
  public static List<String> losses(
      KafkaServer server, Map<String, Long> from, Map<String, Long> to) {
    return server.ask(admin -> losses(admin, from, to));
  }

  private static List<String> losses(Admin admin, Map<String, Long> from, Map<String, Long> to) {
    Set<TopicPartition> partitions = Partitions.of(admin, topics(to.keySet()));
    Map<String, Long> beginnings =
        named(Partitions.offsets(admin, partitions, OffsetSpec.earliest()));
    Map<String, Long> ends = named(Partitions.offsets(admin, partitions, OffsetSpec.latest()));
    List<String> losses = new ArrayList<>();
    for (String name : new TreeSet<>(Sets.filter(to.keySet(), Retention::isPartition))) {
      long beginning = beginnings.getOrDefault(name, 0L);
      if (ends.getOrDefault(name, 0L) < to.getOrDefault(name, 0L)) {
        losses.add(name + " was deleted or cut short");
      } else if (beginning > from.getOrDefault(name, 0L)) {
        losses.add(
            "%s offsets %d to %d".formatted(name, from.getOrDefault(name, 0L), beginning - 1));
      }
    }
    return losses;
  }

  /** Those topics of a table's positions that keep only the last record of each key. */
  public static List<String> compacted(KafkaServer server, Map<String, Long> positions) {
    return server.ask(admin -> compacted(admin, positions));
  }

  private static List<String> compacted(Admin admin, Map<String, Long> positions) {
    List<ConfigResource> topics =
        topics(positions.keySet()).stream()
            .map(topic -> new ConfigResource(ConfigResource.Type.TOPIC, topic))
            .toList();
    try {
      return Partitions.await(admin.describeConfigs(topics).all()).entrySet().stream()
          .filter(each ->
              each.getValue()
                  .get(TopicConfig.CLEANUP_POLICY_CONFIG)
                  .value()
                  .contains(TopicConfig.CLEANUP_POLICY_COMPACT))
          .map(each -> each.getKey().name())
          .sorted()
          .toList();
    } catch (AuthorizationException e) {
      throw new Refusal(
          "Kafka does not say whether a topic is compacted (%s). Grant DescribeConfigs on the topics."
              .formatted(e.getMessage()));
    }
  }

  private static boolean isPartition(String position) {
    return position.matches("[\\w.-]+/\\d+");
  }

  /** The topics in which one set of a table's positions is past another. */
  public static Set<String> advanced(Map<String, Long> from, Map<String, Long> to) {
    return topics(
        Sets.filter(to.keySet(), name -> to.getOrDefault(name, 0L) > from.getOrDefault(name, 0L)));
  }

  private static Set<String> topics(Set<String> positions) {
    return positions.stream()
        .filter(Retention::isPartition)
        .map(name -> name.substring(0, name.indexOf('/')))
        .collect(Collectors.toSet());
  }

  private static Map<String, Long> named(Map<TopicPartition, Long> offsets) {
    return offsets.entrySet().stream()
        .collect(Collectors.toMap(each -> Partitions.nameOf(each.getKey()), Map.Entry::getValue));
  }
}
