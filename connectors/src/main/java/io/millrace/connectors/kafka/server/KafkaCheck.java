package io.millrace.connectors.kafka.server;

import io.millrace.connectors.kafka.feed.Format;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.common.TopicPartition;

/** The preflight of Kafka tables. */
public final class KafkaCheck {
  private KafkaCheck() {}

  /**
   * Returns a warning for each topic that does not exist yet.
   *
   * @throws Refusal if the brokers or the registry cannot be reached, or refuse the credentials
   */
  public static List<String> run(KafkaServer server, List<KafkaFeed> feeds) {
    feeds.stream()
        .filter(feed -> feed.format() == Format.AVRO)
        .findFirst()
        .ifPresent(feed -> SchemaRegistry.of(server, feed.name()).check());
    Set<String> found =
        KafkaEnds.offsets(
                server,
                feeds.stream().flatMap(feed -> feed.topics().stream()).toList(),
                OffsetSpec.latest())
            .keySet()
            .stream()
            .map(TopicPartition::topic)
            .collect(Collectors.toSet());
    List<String> warnings = new ArrayList<>();
    for (KafkaFeed feed : feeds) {
      feed.topics().stream()
          .filter(topic -> !found.contains(topic))
          .forEach(topic ->
              warnings.add(
                  "table \"%s\": the topic \"%s\" does not exist. The table will wait for it."
                      .formatted(feed.name(), topic)));
    }
    return warnings;
  }
}
