package io.millrace.connectors.kafka.source;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.kafka.decode.RecordDecoder;
import io.millrace.connectors.row.Element;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.connector.base.source.reader.SingleThreadMultiplexSourceReaderBase;
import org.apache.flink.connector.kafka.source.split.KafkaPartitionSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.kafka.common.TopicPartition;

/**
 * Reads a subtask's partitions. A poll's rows, its marks and its offsets all move in one call, and
 * a barrier comes only between calls: nothing is ever held back that a barrier would have to flush.
 */
final class TableReader
    extends SingleThreadMultiplexSourceReaderBase<
        Fetched, Element, KafkaPartitionSplit, TopicPartition> {
  private final BatchEmitter emitter;
  private final GroupOffsets group;

  /** The next offset of each split, or the mark for "earliest" until that is known. */
  private final Map<TopicPartition, Long> positions;

  private boolean announced;

  private TableReader(
      TableSource.Settings settings,
      SourceReaderContext context,
      BatchEmitter emitter,
      GroupOffsets group,
      Map<TopicPartition, Long> positions) {
    super(
        () -> new PartitionFetcher(settings, context.getIndexOfSubtask(), group),
        (fetched, output, unused) -> {
          emitter.count(emitter.emit(fetched, output::collect));
          positions.putAll(fetched.positions());
          // Flink counts the poll as one record.
          context
              .metricGroup()
              .getIOMetricGroup()
              .getNumRecordsInCounter()
              .inc(fetched.records().count() - 1L);
        },
        context.getConfiguration(),
        context);
    this.emitter = emitter;
    this.group = group;
    this.positions = positions;
  }

  static TableReader create(TableSource.Settings settings, SourceReaderContext context) {
    GroupOffsets group = new GroupOffsets();
    context.metricGroup().setPendingRecordsGauge(group::lag);
    BatchEmitter emitter =
        new BatchEmitter(
            settings.pipeline(),
            new RecordDecoder(settings.server(), settings.feed()),
            context.metricGroup());
    return new TableReader(settings, context, emitter, group, new HashMap<>());
  }

  @Override
  public InputStatus pollNext(ReaderOutput<Element> output) throws Exception {
    if (!announced) {
      announced = true;
      emitter.announce(output::collect);
    }
    return super.pollNext(output);
  }

  /** The enumerator can find a partition twice, if one search overtakes the handling of another. */
  @Override
  public void addSplits(List<KafkaPartitionSplit> splits) {
    List<KafkaPartitionSplit> fresh = new ArrayList<>();
    for (KafkaPartitionSplit split : splits) {
      if (positions.putIfAbsent(split.getTopicPartition(), split.getStartingOffset()) == null) {
        fresh.add(split);
      }
    }
    if (!fresh.isEmpty()) {
      super.addSplits(fresh);
    }
  }

  @Override
  protected TopicPartition initializedState(KafkaPartitionSplit split) {
    return split.getTopicPartition();
  }

  @Override
  protected KafkaPartitionSplit toSplitType(String id, TopicPartition partition) {
    return new KafkaPartitionSplit(partition, requireNonNull(positions.get(partition)));
  }

  @Override
  protected void onSplitFinished(Map<String, TopicPartition> finished) {
    throw new IllegalStateException("A partition never ends");
  }

  @Override
  public List<KafkaPartitionSplit> snapshotState(long checkpoint) {
    group.snapshot(checkpoint, positions);
    return super.snapshotState(checkpoint);
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) {
    group.completed(checkpoint);
  }

  @Override
  public void notifyCheckpointAborted(long checkpoint) {
    group.aborted(checkpoint);
  }
}
