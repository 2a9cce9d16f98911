package io.millrace.job.streams.source;

import io.millrace.connectors.kafka.event.EventField;
import io.millrace.job.streams.catalog.EventStream;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.SourceEvent;

/** What the enumerator and the readers tell each other. */
final class StreamEvents {
  private StreamEvents() {}

  /** To each reader: these streams are new, or have changed. */
  record Defined(List<EventStream> streams) implements SourceEvent {}

  /**
   * To the first reader, for its metrics.
   *
   * @param completeUntil by table, in seconds since 1970
   */
  record Standing(int streams, int problems, Map<String, Long> completeUntil)
      implements SourceEvent {}

  /** To the enumerator: a table's events have fields that should become columns. */
  record Seen(String table, List<EventField> fields) implements SourceEvent {}

  /** To the enumerator: an event names a newer schema than the one that is known. */
  record Outdated() implements SourceEvent {}
}
