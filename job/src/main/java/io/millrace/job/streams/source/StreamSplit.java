package io.millrace.job.streams.source;

import io.millrace.connectors.kafka.server.Partitions;
import org.apache.flink.api.connector.source.SourceSplit;
import org.apache.kafka.common.TopicPartition;

/**
 * A partition, as one table reads it. A topic that passes to another stream is read again.
 *
 * @param offset the next one, or Flink's mark for the earliest
 */
record StreamSplit(String table, String topic, int partition, long offset) implements SourceSplit {
  static StreamSplit of(String table, TopicPartition partition, long offset) {
    return new StreamSplit(table, partition.topic(), partition.partition(), offset);
  }

  TopicPartition topicPartition() {
    return new TopicPartition(topic, partition);
  }

  @Override
  public String splitId() {
    return table + "/" + Partitions.nameOf(topicPartition());
  }
}
