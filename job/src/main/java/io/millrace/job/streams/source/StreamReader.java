package io.millrace.job.streams.source;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.kafka.server.KafkaClients;
import io.millrace.connectors.kafka.source.Fetched;
import io.millrace.connectors.kafka.source.Lane;
import io.millrace.connectors.row.Element;
import io.millrace.job.streams.catalog.EventStream;
import io.millrace.job.streams.catalog.StreamSettings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Reads a subtask's partitions of all streams, in two lanes that take turns. A table's rows, marks
 * and offsets move in one call, so a checkpoint has all or none of them.
 */
final class StreamReader implements SourceReader<Element, StreamSplit> {
  /** A lane, with the parts of its last poll that have yet to be taken, by table. */
  private static final class Turn {
    final Lane lane;
    final Predicate<EventStream> takes;
    final Map<String, Set<TopicPartition>> parts = new HashMap<>();
    @Nullable Fetched poll;

    Turn(Lane lane, Predicate<EventStream> takes) {
      this.lane = lane;
      this.takes = takes;
    }
  }

  private final StreamSettings settings;
  private final SourceReaderContext context;
  private final StreamGauges gauges;
  private final List<Turn> turns;
  private final Map<String, EventStream> streams = new HashMap<>();
  private final Map<String, Intake> intakes = new HashMap<>();

  /** The next offsets, by table. Those of a stream that has left stay, in case it comes back. */
  private final Map<String, Map<TopicPartition, Long>> positions = new HashMap<>();

  private volatile CompletableFuture<Void> available = new CompletableFuture<>();
  private boolean redefined;

  StreamReader(
      StreamSettings settings,
      Map<String, Map<String, Long>> acceptedGaps,
      SourceReaderContext context) {
    this.settings = settings;
    this.context = context;
    this.gauges = new StreamGauges(context.metricGroup(), settings.period());
    Function<String, Lane> lane =
        name ->
            new Lane(
                () ->
                    KafkaClients.consumer(
                        settings.kafka(), settings.pipeline(), name, context.getIndexOfSubtask()),
                acceptedGaps,
                this::wake);
    turns =
        List.of(
            new Turn(lane.apply(StreamSource.COMMON_GROUP), stream -> !stream.highVolume()),
            new Turn(lane.apply(StreamSource.HIGH_VOLUME_GROUP), EventStream::highVolume));
  }

  @Override
  public void start() {
    context
        .metricGroup()
        .setPendingRecordsGauge(
            () -> turns.stream().mapToLong(turn -> turn.lane.group().lag()).sum());
  }

  private void wake() {
    available.complete(null);
  }

  @Override
  public CompletableFuture<Void> isAvailable() {
    return available;
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Element> output) throws IOException {
    if (available.isDone()) {
      available = new CompletableFuture<>();
    }
    if (redefined) {
      redefined = false;
      intakes.values().forEach(intake -> intake.announce(output::collect));
      turns.forEach(this::assign);
    }
    boolean more = false;
    for (Turn turn : turns) {
      more |= take(turn, output::collect);
    }
    return more ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
  }

  private Map<TopicPartition, Long> positionsOf(String table) {
    return positions.computeIfAbsent(table, unused -> new HashMap<>());
  }

  private Map<TopicPartition, Long> positionsIn(Map<TopicPartition, String> tables) {
    Map<TopicPartition, Long> offsets = new HashMap<>();
    tables.forEach((partition, table) ->
        offsets.put(partition, requireNonNull(positionsOf(table).get(partition))));
    return offsets;
  }

  private void assign(Turn turn) {
    Map<TopicPartition, String> tables = new HashMap<>();
    for (EventStream stream : streams.values()) {
      for (TopicPartition partition : positionsOf(stream.tableName()).keySet()) {
        if (turn.takes.test(stream) && stream.partitions().containsKey(partition.topic())) {
          tables.put(partition, stream.tableName());
        }
      }
    }
    if (!tables.equals(turn.lane.tables())) {
      turn.parts.clear();
      turn.lane.assign(tables, positionsIn(tables));
    }
  }

  /** Returns whether the lane has been served, and may have more. */
  private boolean take(Turn turn, Consumer<Element> out) throws IOException {
    if (turn.parts.isEmpty()) {
      turn.poll = turn.lane.next();
      if (turn.poll == null) {
        return false;
      }
      for (TopicPartition partition : turn.poll.positions().keySet()) {
        turn.parts
            .computeIfAbsent(turn.lane.tables().get(partition), unused -> new HashSet<>())
            .add(partition);
      }
    }
    Fetched poll = requireNonNull(turn.poll);
    turn.parts.entrySet().removeIf(part -> take(part.getKey(), poll, part.getValue(), out));
    return turn.parts.isEmpty();
  }

  private boolean take(
      String table, Fetched poll, Set<TopicPartition> moved, Consumer<Element> out) {
    if (!requireNonNull(intakes.get(table)).take(poll, moved, out)) {
      return false;
    }
    for (TopicPartition partition : moved) {
      positionsOf(table).put(partition, poll.positions().get(partition));
      context
          .metricGroup()
          .getIOMetricGroup()
          .getNumRecordsInCounter()
          .inc(poll.records().records(partition).size());
    }
    return true;
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    if (event instanceof StreamEvents.Standing standing) {
      gauges.show(standing);
      return;
    }
    for (EventStream stream : ((StreamEvents.Defined) event).streams()) {
      streams.put(stream.tableName(), stream);
      if (stream.active()) {
        intakes
            .computeIfAbsent(
                stream.tableName(),
                unused -> new Intake(settings.pipeline(), stream, context.metricGroup(), this::ask))
            .redefine(stream);
      }
    }
    redefined = true;
    wake();
  }

  private void ask(SourceEvent event) {
    context.sendSourceEventToCoordinator(event);
    if (event instanceof StreamEvents.Outdated) {
      CompletableFuture.delayedExecutor(Intake.SCHEMA_PATIENCE.toMillis(), TimeUnit.MILLISECONDS)
          .execute(this::wake);
    }
  }

  @Override
  public void addSplits(List<StreamSplit> splits) {
    splits.forEach(
        split -> positionsOf(split.table()).putIfAbsent(split.topicPartition(), split.offset()));
    redefined = true;
    wake();
  }

  @Override
  public void notifyNoMoreSplits() {}

  @Override
  public List<StreamSplit> snapshotState(long checkpoint) {
    intakes.values().forEach(Intake::releaseBuffers);
    turns.forEach(turn -> turn.lane.group().snapshot(checkpoint, positionsIn(turn.lane.tables())));
    List<StreamSplit> splits = new ArrayList<>();
    positions.forEach((table, offsets) ->
        offsets.forEach(
            (partition, offset) -> splits.add(StreamSplit.of(table, partition, offset))));
    return splits;
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    turns.forEach(turn -> turn.lane.group().completed(checkpoint));
  }

  @Override
  public void notifyCheckpointAborted(long checkpoint) {
    turns.forEach(turn -> turn.lane.group().aborted(checkpoint));
  }

  @Override
  public void close() {
    turns.forEach(turn -> turn.lane.close());
  }
}
