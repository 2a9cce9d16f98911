package io.millrace.job.streams.source;

import io.millrace.connectors.kafka.decode.EventDecoder;
import io.millrace.connectors.kafka.event.EventField;
import io.millrace.connectors.kafka.server.Partitions;
import io.millrace.connectors.kafka.source.BatchEmitter;
import io.millrace.connectors.kafka.source.Fetched;
import io.millrace.connectors.row.DeadLetters;
import io.millrace.connectors.row.Element;
import io.millrace.job.streams.catalog.EventStream;
import io.millrace.job.streams.completeness.Canaries;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.metrics.MetricGroup;
import org.apache.kafka.common.TopicPartition;

/**
 * Turns one stream's records into elements. If they need a newer definition of its table, it asks
 * the enumerator and holds them, so that no subtask ever defines a column by itself.
 */
final class Intake {
  /** After this, the fields that a newer schema would have added are stored without a column. */
  static final Duration SCHEMA_PATIENCE = Duration.ofSeconds(3);

  private static final Duration BETWEEN_SCHEMA_WAITS = Duration.ofMinutes(1);

  private final String pipeline;
  private final Consumer<SourceEvent> enumerator;
  private final BatchEmitter emitter;
  private final Set<String> awaitedVersions = new HashSet<>();
  private EventStream stream;
  private EventDecoder decoder;
  private boolean announced;
  private boolean awaitsColumns;
  private long schemaAwaitedUntil = System.nanoTime() - BETWEEN_SCHEMA_WAITS.toNanos();

  Intake(
      String pipeline, EventStream stream, MetricGroup metrics, Consumer<SourceEvent> enumerator) {
    this.pipeline = pipeline;
    this.enumerator = enumerator;
    this.stream = stream;
    this.decoder = stream.decoder();
    this.emitter = new BatchEmitter(pipeline, decoder, metrics);
  }

  void redefine(EventStream next) {
    boolean same =
        next.table().equals(stream.table()) && next.datacenters().equals(stream.datacenters());
    stream = next;
    if (!same) {
      decoder = next.decoder();
      emitter.use(decoder);
      announced = false;
      awaitsColumns = false;
      schemaAwaitedUntil = System.nanoTime() - BETWEEN_SCHEMA_WAITS.toNanos();
    }
  }

  /** Tells the sink of a definition that it has not had. */
  void announce(Consumer<Element> out) {
    if (!announced) {
      announced = true;
      emitter.announce(out);
    }
  }

  /** Memory then follows the streams that are busy. */
  void releaseBuffers() {
    emitter.use(decoder);
  }

  /** Emits all that the stream's part of a poll gives, or else nothing, and returns which. */
  boolean take(Fetched poll, Set<TopicPartition> moved, Consumer<Element> out) {
    if (awaitsColumns || System.nanoTime() - schemaAwaitedUntil < 0) {
      return false;
    }
    Fetched part = poll.part(moved, stream.partitions().values().stream().mapToInt(it -> it).sum());
    List<Element> elements = new ArrayList<>();
    BatchEmitter.Tally tally = emitter.emit(part, elements::add);
    if (askForColumns() || askForSchema()) {
      return false;
    }
    elements.forEach(out);
    emitter.count(tally);
    Map<String, Long> canaries = Canaries.reached(pipeline, part);
    if (!canaries.isEmpty()) {
      out.accept(new Element.Mark(stream.tableName(), canaries));
      out.accept(
          new Element.Mark(
              DeadLetters.NAME, Partitions.forDeadLetters(stream.tableName(), canaries)));
    }
    return true;
  }

  /** An answer always comes: the enumerator's table either grows, or has changed already. */
  private boolean askForColumns() {
    List<EventField> fields = decoder.takeUnknownFields();
    awaitsColumns = !fields.isEmpty() && !stream.table().grown(fields).equals(stream.table());
    if (awaitsColumns) {
      enumerator.accept(new StreamEvents.Seen(stream.tableName(), fields));
    }
    return awaitsColumns;
  }

  private boolean askForSchema() {
    long now = System.nanoTime();
    if (now - schemaAwaitedUntil < BETWEEN_SCHEMA_WAITS.toNanos()
        || !awaitedVersions.addAll(
            decoder.versions().stream().filter(stream.table()::isOlderThan).toList())) {
      return false;
    }
    schemaAwaitedUntil = now + SCHEMA_PATIENCE.toNanos();
    enumerator.accept(new StreamEvents.Outdated());
    return true;
  }
}
