package io.millrace.connectors.clickhouse;

import static java.util.Objects.requireNonNull;

import io.millrace.connectors.clickhouse.commit.Applier;
import io.millrace.connectors.clickhouse.commit.Batches;
import io.millrace.connectors.clickhouse.commit.TableLog;
import io.millrace.connectors.clickhouse.commit.TableLogs;
import io.millrace.connectors.clickhouse.compact.Schedule;
import io.millrace.connectors.clickhouse.compact.Scheduler;
import io.millrace.connectors.clickhouse.server.ClickHouseServer;
import io.millrace.connectors.row.Element;
import io.millrace.connectors.row.Epochs;
import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.flink.core.memory.DataInputViewStreamWrapper;
import org.apache.flink.core.memory.DataOutputViewStreamWrapper;
import org.apache.flink.runtime.checkpoint.CheckpointOptions;
import org.apache.flink.runtime.checkpoint.SavepointType;
import org.apache.flink.runtime.state.CheckpointStreamFactory;
import org.apache.flink.runtime.state.KeyGroupRangeAssignment;
import org.apache.flink.runtime.state.KeyGroupStatePartitionStreamProvider;
import org.apache.flink.runtime.state.KeyedStateCheckpointOutputStream;
import org.apache.flink.runtime.state.StateInitializationContext;
import org.apache.flink.runtime.state.StateSnapshotContext;
import org.apache.flink.streaming.api.operators.AbstractStreamOperator;
import org.apache.flink.streaming.api.operators.OneInputStreamOperator;
import org.apache.flink.streaming.api.operators.OperatorSnapshotFutures;
import org.apache.flink.streaming.runtime.streamrecord.StreamRecord;
import org.jspecify.annotations.Nullable;

/**
 * Seals what arrives into a batch for each table at each barrier, and has it applied once a
 * checkpoint holds it. This is right only if:
 *
 * <ul>
 *   <li>checkpoints are aligned, so that a batch holds whole epochs;
 *   <li>all elements of a table come to one subtask;
 *   <li>nothing else writes to the pipeline's rows of the ledger, or to the tables unless from
 *       behind a fence.
 * </ul>
 */
final class Committer extends AbstractStreamOperator<Element>
    implements OneInputStreamOperator<Element, Element> {
  private static final long serialVersionUID = 1L;
  private static final long MOST_HELD = 256L << 20;

  /**
   * Each epoch's moves take statements of their own, so a backlog of them gets no cheaper in bulk.
   * While the sources pause, the next changes gather into one epoch.
   */
  private static final int MOST_BATCHES_WITH_MOVES = 4;

  private final ClickHouseServer server;
  private final String pipeline;
  private final Epochs epochs;
  private final @Nullable Schedule compaction;

  private transient Batches batches;
  private transient @Nullable Applier applier;
  private transient @Nullable Scheduler compactions;
  private transient long lastBeforeStop;
  private transient boolean finished;
  private transient boolean full;

  Committer(
      ClickHouseServer server, String pipeline, Epochs epochs, @Nullable Schedule compaction) {
    this.server = server;
    this.pipeline = pipeline;
    this.epochs = epochs;
    this.compaction = compaction;
  }

  private int keyGroupOf(String table) {
    return KeyGroupRangeAssignment.assignToKeyGroup(
        table, getRuntimeContext().getTaskInfo().getMaxNumberOfParallelSubtasks());
  }

  private boolean owns(String table) {
    var task = getRuntimeContext().getTaskInfo();
    return task.getIndexOfThisSubtask()
        == KeyGroupRangeAssignment.computeOperatorIndexForKeyGroup(
            task.getMaxNumberOfParallelSubtasks(),
            task.getNumberOfParallelSubtasks(),
            keyGroupOf(table));
  }

  /**
   * Blocks live for a checkpoint or two, so they go straight into the checkpoint's file. RocksDB
   * would write each several times, and Flink writes operator state one byte at a time.
   */
  @Override
  protected boolean isUsingCustomRawKeyedState() {
    return true;
  }

  @Override
  public void initializeState(StateInitializationContext context) throws IOException {
    batches = new Batches(pipeline);
    for (KeyGroupStatePartitionStreamProvider group : context.getRawKeyedStateInputs()) {
      TableLogs.read(new DataInputViewStreamWrapper(group.getStream())).forEach(batches::restore);
    }
  }

  /** No checkpoint completes, and so no slot advances, before the ledger has been compared. */
  @Override
  public void open() throws SQLException, IOException, InterruptedException {
    applier = new Applier(server, pipeline, epochs.base(), batches);
    applier.start(this::owns);
    if (compaction != null && getRuntimeContext().getTaskInfo().getIndexOfThisSubtask() == 0) {
      compactions = new Scheduler(server, pipeline, compaction);
    }
    Valve.report(getRuntimeContext(), false);
    var unused =
        getProcessingTimeService()
            .scheduleWithFixedDelay(now -> lookIn(), Valve.PERIOD_MILLIS, Valve.PERIOD_MILLIS);
  }

  private void lookIn() throws IOException {
    requireNonNull(applier).rethrow();
    boolean nowFull =
        batches.heldBytes() > Math.min(MOST_HELD, Runtime.getRuntime().maxMemory() / 8)
            || batches.mostWithMoves() > MOST_BATCHES_WITH_MOVES;
    if (nowFull != full) {
      full = nowFull;
      Valve.report(getRuntimeContext(), full);
    }
  }

  @Override
  public void processElement(StreamRecord<Element> record) {
    batches.add(record.getValue());
  }

  @Override
  public OperatorSnapshotFutures snapshotState(
      long barrier, long time, CheckpointOptions options, CheckpointStreamFactory streams)
      throws Exception {
    if (finished
        || (options.getCheckpointType() instanceof SavepointType type && type.isSynchronous())) {
      lastBeforeStop = barrier;
    }
    return super.snapshotState(barrier, time, options, streams);
  }

  @Override
  public void snapshotState(StateSnapshotContext context) throws Exception {
    Map<Integer, List<TableLog.Snapshot>> byKeyGroup =
        batches.seal(epochs.endedBy(context.getCheckpointId())).stream()
            .collect(Collectors.groupingBy(log -> keyGroupOf(log.name())));
    for (Map.Entry<Integer, List<TableLog.Snapshot>> group : byKeyGroup.entrySet()) {
      KeyedStateCheckpointOutputStream out = context.getRawKeyedOperatorStateOutput();
      out.startNewKeyGroup(group.getKey());
      TableLogs.write(group.getValue(), new DataOutputViewStreamWrapper(out));
    }
  }

  @Override
  public void notifyCheckpointComplete(long checkpoint) throws Exception {
    super.notifyCheckpointComplete(checkpoint);

    batches.release(epochs.endedBy(checkpoint));
    requireNonNull(applier).wake();
    if (checkpoint == lastBeforeStop) {
      applier.drain();
    }
  }

  @Override
  public void finish() {
    finished = true;
  }

  @Override
  public void close() throws Exception {
    if (applier != null) {
      applier.close();
    }
    if (compactions != null) {
      compactions.close();
    }
    super.close();
  }
}
