package io.millrace.job.streams.catalog;

import io.millrace.connectors.kafka.event.EventTable;
import io.millrace.job.streams.config.ConfiguredStream;
import io.millrace.job.streams.schema.EventSchema;
import io.millrace.job.streams.schema.Evolution;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * What the config, the schemas and Kafka said at one time.
 *
 * @param millis a time before Kafka was asked, so no partition that is older is missing
 * @param config the last good one, as JSON
 * @param streams those that may have a table
 */
public record Survey(long millis, String config, List<Found> streams, List<String> problems) {

  /**
   * One stream.
   *
   * @param schema null if it has none, or if it could not be read
   * @param canary null if no valid one could be made
   */
  record Found(
      ConfiguredStream stream,
      Map<String, Integer> partitions,
      @Nullable EventSchema schema,
      @Nullable String canary) {

    EventStream after(@Nullable EventStream before, long millis, StreamSettings settings) {
      long ttl = settings.dedupTtl().toMillis();
      EventTable table = before == null ? EventTable.named(stream.table(), ttl, 0) : before.table();
      if (schema != null) {
        table = Evolution.follow(table, schema);
      }
      table = table.limited(ttl, stream.schemaTitle() == null ? settings.mostColumns() : 0);
      String template = canary;
      if (before != null && (template == null || table.rejected().containsKey(table.version()))) {
        template = before.canary() == null ? template : before.canary();
      }
      long since = before == null || before.judgedSince() == 0 ? millis : before.judgedSince();
      return new EventStream(
          stream.name(),
          table,
          new TreeMap<>(stream.datacenters()),
          partitions,
          settings.highVolume().picks(stream),
          stream.canaries() ? template : null,
          stream.canaries() ? since : 0);
    }
  }
}
