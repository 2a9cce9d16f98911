package io.millrace.connectors.kafka.source;

import io.millrace.connectors.kafka.server.KafkaClients;
import io.millrace.connectors.kafka.server.KafkaServer;
import java.time.Duration;
import java.util.Properties;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.connector.kafka.source.KafkaSourceOptions;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumState;
import org.apache.flink.connector.kafka.source.enumerator.KafkaSourceEnumerator;
import org.apache.flink.connector.kafka.source.enumerator.initializer.NoStoppingOffsetsInitializer;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;

/** Flink's enumerator, whose state also remembers that a table began before its topics. */
final class TableEnumerator extends KafkaSourceEnumerator {
  private static final Duration DISCOVERY_INTERVAL = Duration.ofSeconds(2);

  private final KafkaServer server;
  private final Discovery discovery;

  TableEnumerator(
      TableSource.Settings settings,
      Discovery discovery,
      SplitEnumeratorContext<KafkaPartitionSplit> context,
      KafkaSourceEnumState state) {
    super(
        discovery,
        discovery,
        new NoStoppingOffsetsInitializer(),
        properties(settings),
        context,
        Boundedness.CONTINUOUS_UNBOUNDED,
        state);
    this.server = settings.server();
    this.discovery = discovery;
  }

  private static Properties properties(TableSource.Settings settings) {
    Properties properties = KafkaClients.properties(settings.server());
    properties.putIfAbsent(
        KafkaSourceOptions.PARTITION_DISCOVERY_INTERVAL_MS.key(),
        Long.toString(DISCOVERY_INTERVAL.toMillis()));
    properties.putIfAbsent(
        KafkaSourceOptions.CLIENT_ID_PREFIX.key(),
        settings.pipeline() + "." + settings.feed().name());
    return properties;
  }

  @Override
  public void start() {
    KafkaClients.create(
        server,
        () -> {
          super.start();
          return this;
        });
  }

  @Override
  public KafkaSourceEnumState snapshotState(long checkpoint) throws Exception {
    KafkaSourceEnumState state = super.snapshotState(checkpoint);
    return new KafkaSourceEnumState(
        state.assignedSplits(),
        state.unassignedSplits(),
        state.initialDiscoveryFinished() || discovery.foundNone());
  }
}
