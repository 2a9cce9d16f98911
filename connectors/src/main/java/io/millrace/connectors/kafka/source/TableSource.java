package io.millrace.connectors.kafka.source;

import io.millrace.connectors.kafka.feed.KafkaFeed;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.connectors.row.Element;
import java.io.Serializable;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumStateSerializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplitSerializer;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/**
 * The enumerator, the splits and the state are those of Flink's Kafka source, so its savepoints
 * have that format. The reader is ours: the stock one does not see its consumer pass aborted
 * records and transaction markers, and it hands on one record at a time.
 */
public final class TableSource
    implements Source<Element, KafkaPartitionSplit, KafkaSourceEnumState> {
  private static final long serialVersionUID = 1L;

  /** All that a reader needs to know. */
  record Settings(
      KafkaServer server, String pipeline, KafkaFeed feed, Map<String, Long> acceptedGaps)
      implements Serializable {}

  private final Settings settings;

  public TableSource(
      KafkaServer server, String pipeline, KafkaFeed feed, Map<String, Long> acceptedGaps) {
    this.settings = new Settings(server, pipeline, feed, Map.copyOf(acceptedGaps));
  }

  @Override
  public Boundedness getBoundedness() {
    return Boundedness.CONTINUOUS_UNBOUNDED;
  }

  @Override
  public SourceReader<Element, KafkaPartitionSplit> createReader(SourceReaderContext context) {
    return TableReader.create(settings, context);
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> createEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context) {
    return restoreEnumerator(context, new KafkaSourceEnumState(Set.of(), false));
  }

  @Override
  public SplitEnumerator<KafkaPartitionSplit, KafkaSourceEnumState> restoreEnumerator(
      SplitEnumeratorContext<KafkaPartitionSplit> context, KafkaSourceEnumState state) {
    return new TableEnumerator(settings, new Discovery(settings.feed()), context, state);
  }

  @Override
  public SimpleVersionedSerializer<KafkaPartitionSplit> getSplitSerializer() {
    return new KafkaPartitionSplitSerializer();
  }

  @Override
  public SimpleVersionedSerializer<KafkaSourceEnumState> getEnumeratorCheckpointSerializer() {
    return new KafkaSourceEnumStateSerializer();
  }
}
