package io.millrace.connectors.postgres;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.postgres.feed.Selection;
import io.millrace.connectors.postgres.load.Load;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.apache.flink.api.connector.source.SourceEvent;
import org.apache.flink.cdc.connectors.base.config.JdbcSourceConfig;
import org.apache.flink.cdc.connectors.base.dialect.DataSourceDialect;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitBase;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitSerializer;
import org.apache.flink.cdc.connectors.base.source.meta.split.SourceSplitState;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplit;
import org.apache.flink.cdc.connectors.base.source.meta.split.StreamSplitState;
import org.apache.flink.cdc.connectors.base.source.reader.IncrementalSourceReader;
import org.apache.flink.cdc.connectors.base.source.reader.IncrementalSourceReaderContext;
import org.apache.flink.connector.base.source.reader.synchronization.FutureCompletingBlockingQueue;
import org.jspecify.annotations.Nullable;

/**
 * Flink CDC's reader, held to one rule: nothing outside a subtask hears of a fact before it is in a
 * completed checkpoint. A task's failover rolls back neither the enumerator nor the slot.
 */
final class PostgresReader extends IncrementalSourceReader<Element, JdbcSourceConfig> {
  /** One being read, and the next at hand. */
  private static final int CHUNKS_HELD = 2;

  private final PostgresEmitter emitter;
  private final Fetchers fetchers;
  private final Selection selection;
  private final Epochs epochs;
  private final List<SourceSplitBase> finished = new ArrayList<>();
  private final NavigableMap<Long, Facts> awaiting = new TreeMap<>();
  private @Nullable StreamSplitState stream;
  private long lastBarrier;
  private boolean toldOfLoads = true;

  /** What Flink CDC's reader is made from. */
  record Parts(
      IncrementalSourceReaderContext context,
      JdbcSourceConfig config,
      SourceSplitSerializer splits,
      DataSourceDialect<JdbcSourceConfig> dialect) {}

  /** What a checkpoint holds that others must hear of. */
  private record Facts(List<SourceSplitBase> finished, long lsn, List<Load> loads) {}

  PostgresReader(
      Parts parts, PostgresEmitter emitter, Fetchers fetchers, Selection selection, Epochs epochs) {
    super(
        new FutureCompletingBlockingQueue<>(),
        () -> new PostgresSplitReader(fetchers, parts.dialect(), parts.config(), parts.context()),
        emitter,
        parts.context().getSourceReaderContext().getConfiguration(),
        parts.context(),
        parts.config(),
        parts.splits(),
        parts.dialect());
    this.emitter = emitter;
    this.fetchers = fetchers;
    this.selection = selection;
    this.epochs = epochs;
  }

  @Override
  protected SourceSplitState initializedState(SourceSplitBase split) {
    SourceSplitState state = super.initializedState(split);
    if (split.isStreamSplit()) {
      stream = state.asStreamSplitState();
      StreamOffset restored = StreamOffset.of(split.asStreamSplit().getStartingOffset());
      emitter.stamper = new Stamper(selection, epochs, restored, lastBarrier);
    }
    return state;
  }

  @Override
  public void addSplits(List<SourceSplitBase> splits) {
    super.addSplits(
        splits.stream()
            .map(split -> split.isStreamSplit() ? underOurBase(split.asStreamSplit()) : split)
            .toList());
    askForChunks();
  }

  private SourceSplitBase underOurBase(StreamSplit split) {
    return StreamOffset.of(split.getStartingOffset()).under(epochs).toSplit();
  }

  @Override
  protected void onSplitFinished(Map<String, SourceSplitState> splits) {
    splits.values().forEach(split -> finished.add(split.toSourceSplit()));
    askForChunks();
  }

  private void askForChunks() {
    if (getNumberOfCurrentlyAssignedSplits() - (stream == null ? 0 : 1) < CHUNKS_HELD) {
      context.sendSplitRequest();
    }
  }

  @Override
  public void handleSourceEvents(SourceEvent event) {
    Stamper stamper = emitter.stamper;
    if (!(event instanceof LoadEvents.Outcomes outcomes)) {
      super.handleSourceEvents(event);
    } else if (stamper != null) {
      stamper.progressed(outcomes.progress());
      fetchers.wal().ended(outcomes.ended());
      fetchers.wal().load(stamper.abandon(outcomes.spoiled()));
    }
  }

  @Override
  public List<SourceSplitBase> snapshotState(long checkpointId) {
    lastBarrier = checkpointId;
    Stamper stamper = emitter.stamper;
    Facts facts = new Facts(List.copyOf(finished), 0, List.of());
    if (stamper != null) {
      StreamOffset offset = stamper.barrier(checkpointId);
      requireNonNull(stream).setStartingOffset(offset.toOffset());
      facts = new Facts(facts.finished(), offset.position().lsn(), stamper.loadsUnderWay());
    }
    awaiting.put(checkpointId, facts);
    List<SourceSplitBase> splits = new ArrayList<>(super.snapshotState(checkpointId));
    splits.addAll(finished);
    return splits;
  }

  @Override
  public void notifyCheckpointComplete(long checkpointId) {
    Facts facts = awaiting.get(checkpointId);
    awaiting.headMap(checkpointId, true).clear();
    if (facts == null) {
      return;
    }
    if (facts.lsn() > 0) {
      fetchers.wal().confirm(facts.lsn());
      if (toldOfLoads || !facts.loads().isEmpty()) {
        context.sendSourceEventToCoordinator(new LoadEvents.UnderWay(facts.loads()));
      }
      toldOfLoads = !facts.loads().isEmpty();
    }
    List<SourceSplitBase> safe = facts.finished().stream().filter(finished::remove).toList();
    if (!safe.isEmpty()) {
      // Flink CDC reports a split that is added as finished, and keeps it until it is answered.
      super.addSplits(safe);
    }
  }

  @Override
  public void close() throws Exception {
    try {
      super.close();
    } finally {
      fetchers.close();
    }
  }
}
