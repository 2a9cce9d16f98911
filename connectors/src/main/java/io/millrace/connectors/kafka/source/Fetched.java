package io.millrace.connectors.kafka.source;

import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.common.TopicPartition;

/**
 * What one poll gave.
 *
 * @param positions the next offset of each partition that moved, with records or without
 */
record Fetched(
    ConsumerRecords<byte[], byte[]> records,
    Map<TopicPartition, Long> positions,
    Idleness.Report idleness) {}
