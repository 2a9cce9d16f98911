package io.millrace.job.streams.catalog;

import io.millrace.connectors.kafka.decode.EventDecoder;
import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.connectors.kafka.feed.KafkaFeed;
import java.io.Serializable;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * A stream that has a table. One that has left the config stays, with no topics, so that its
 * columns are known if it comes back.
 *
 * @param datacenters by topic
 * @param partitions how many each topic has; one that does not exist is left out
 * @param canary the template of its canaries, or null if none is sent
 * @param judgedSince when its canaries began, or 0 if they are not enabled
 */
public record EventStream(
    String name,
    EventTable table,
    Map<String, String> datacenters,
    Map<String, Integer> partitions,
    boolean highVolume,
    @Nullable String canary,
    long judgedSince)
    implements Serializable {

  public String tableName() {
    return table.name();
  }

  public boolean active() {
    return !datacenters.isEmpty();
  }

  public List<String> topics() {
    return datacenters.keySet().stream().sorted().toList();
  }

  public List<String> missingTopics() {
    return topics().stream().filter(topic -> !partitions.containsKey(topic)).toList();
  }

  public KafkaFeed feed() {
    return table.feed(topics());
  }

  public EventDecoder decoder() {
    return new EventDecoder(table, datacenters);
  }

  public List<TopicPartition> topicPartitions() {
    return topics().stream()
        .flatMap(topic ->
            IntStream.range(0, partitions.getOrDefault(topic, 0))
                .mapToObj(partition -> new TopicPartition(topic, partition)))
        .toList();
  }

  EventStream with(EventTable newTable) {
    return new EventStream(
        name, newTable, datacenters, partitions, highVolume, canary, judgedSince);
  }

  EventStream retired() {
    return new EventStream(name, table, Map.of(), Map.of(), false, null, 0);
  }
}
