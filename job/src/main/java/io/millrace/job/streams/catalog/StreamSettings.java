package io.millrace.job.streams.catalog;

import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.kafka.server.KafkaServer;
import io.millrace.job.streams.config.ConfiguredStream;
import io.millrace.job.streams.config.Selector;
import java.io.Serializable;
import java.net.URI;
import java.time.Duration;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the pipeline file says of streams, with the servers that they need.
 *
 * @param schemas ends in a slash
 * @param grace how long an event may take from its own time to Kafka
 * @param mostColumns of a table without a schema
 * @param otherTables the names that the file's own tables have
 */
public record StreamSettings(
    String pipeline,
    KafkaServer kafka,
    ClickHouseServer clickhouse,
    URI config,
    @Nullable URI schemas,
    Duration refresh,
    Duration period,
    Duration grace,
    Duration dedupTtl,
    int mostColumns,
    Selector include,
    Selector exclude,
    Selector highVolume,
    Set<String> otherTables)
    implements Serializable {

  boolean takes(ConfiguredStream stream) {
    return (include.isEmpty() || include.picks(stream)) && !exclude.picks(stream);
  }
}
