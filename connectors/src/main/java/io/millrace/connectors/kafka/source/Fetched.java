package io.millrace.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import java.util.Map;
import java.util.Set;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * What one poll gave.
 *
 * @param positions the next offset of each partition that moved, with records or without
 */
public record Fetched(
    ConsumerRecords<byte[], byte[]> records,
    Map<TopicPartition, Long> positions,
    Idleness.Report idleness) {

  /** The part of one table, whose topics have this many partitions in all. */
  public Fetched part(Set<TopicPartition> moved, int partitions) {
    return new Fetched(
        records,
        Maps.toMap(moved, it -> requireNonNull(positions.get(it))),
        new Idleness.Report(idleness.idle(), partitions));
  }

  public int count() {
    return positions.keySet().stream().mapToInt(it -> records.records(it).size()).sum();
  }
}
