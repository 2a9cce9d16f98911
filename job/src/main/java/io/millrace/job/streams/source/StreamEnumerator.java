package io.millrace.job.streams.source;

import com.google.common.collect.Lists;
import io.millrace.job.streams.catalog.Catalog;
import io.millrace.job.streams.catalog.EventStream;
import io.millrace.job.streams.catalog.StreamSettings;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.SplitsAssignment;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Hands the catalog to the readers, and gives each partition to one of them. Flink holds back what
 * it sends between its own snapshot and a reader's, so no checkpoint has rows of a definition that
 * its catalog lacks.
 */
final class StreamEnumerator implements SplitEnumerator<StreamSplit, StreamEnumerator.State> {
  /** Keeps a message well below the limit of Flink's RPC. */
  private static final int STREAMS_PER_EVENT = 25;

  /**
   * What a checkpoint holds.
   *
   * @param assigned the ids of the splits that readers have
   */
  record State(Catalog catalog, Set<String> assigned) {}

  private final SplitEnumeratorContext<StreamSplit> context;
  private final Watch watch;
  private final Set<String> assigned;

  /** For each reader, the streams as it has been sent them. */
  private final Map<Integer, Map<String, EventStream>> sent = new HashMap<>();

  StreamEnumerator(
      StreamSettings settings, SplitEnumeratorContext<StreamSplit> context, State state) {
    this.context = context;
    this.assigned = new HashSet<>(state.assigned());
    this.watch =
        new Watch(settings, state.catalog(), () -> context.runInCoordinatorThread(this::handOut));
  }

  @Override
  public void start() {
    watch.start();
  }

  @Override
  public void addReader(int subtask) {
    sent.remove(subtask);
    handOut();
  }

  /** They were assigned after the last checkpoint, so none of their records counts as read. */
  @Override
  public void addSplitsBack(List<StreamSplit> splits, int subtask) {
    splits.forEach(split -> assigned.remove(split.splitId()));
  }

  @Override
  public void handleSplitRequest(int subtask, @Nullable String host) {}

  @Override
  public void handleSourceEvent(int subtask, SourceEvent event) {
    if (event instanceof StreamEvents.Seen seen) {
      watch.grow(seen.table(), seen.fields());
      define(watch.catalog());
    } else {
      watch.hurry();
    }
  }

  private void handOut() {
    watch.rethrow();
    if (watch.hasSurveyed()) {
      Catalog catalog = watch.catalog();
      define(catalog);
      assign(catalog);
    }
    if (context.registeredReaders().containsKey(0)) {
      context.sendEventToSourceReader(0, watch.standing());
    }
  }

  private void define(Catalog catalog) {
    for (int reader : context.registeredReaders().keySet()) {
      Map<String, EventStream> known = sent.getOrDefault(reader, Map.of());
      List<EventStream> changed =
          catalog.streams().values().stream()
              .filter(it -> !it.equals(known.get(it.tableName())))
              .toList();
      for (List<EventStream> some : Lists.partition(changed, STREAMS_PER_EVENT)) {
        context.sendEventToSourceReader(reader, new StreamEvents.Defined(List.copyOf(some)));
      }
      sent.put(reader, catalog.streams());
    }
  }

  private void assign(Catalog catalog) {
    Set<Integer> readers = context.registeredReaders().keySet();
    Map<Integer, List<StreamSplit>> fresh = new HashMap<>();
    for (EventStream stream : catalog.active()) {
      for (TopicPartition partition : stream.topicPartitions()) {
        StreamSplit split =
            StreamSplit.of(stream.tableName(), partition, KafkaPartitionSplit.EARLIEST_OFFSET);
        int reader =
            Math.floorMod(
                (long) partition.topic().hashCode() + partition.partition(),
                context.currentParallelism());
        if (readers.contains(reader) && assigned.add(split.splitId())) {
          fresh.computeIfAbsent(reader, unused -> new ArrayList<>()).add(split);
        }
      }
    }
    if (!fresh.isEmpty()) {
      context.assignSplits(new SplitsAssignment<>(fresh));
    }
  }

  @Override
  public State snapshotState(long checkpoint) {
    return new State(watch.catalog(), Set.copyOf(assigned));
  }

  @Override
  public void close() {
    watch.stop();
  }
}
